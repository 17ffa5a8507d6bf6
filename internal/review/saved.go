package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// savedName matches the files that Save writes, one for each scope.
const savedName = "rota-scope-*.json"

// Save writes an observation into dir, for another process to Load.
func (o *Observation) Save(dir string) (path string, err error) {
	content, err := json.Marshal(o, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "rota-scope-"+track.Hash(o.Scope.ID)+".json")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, append(content, '\n'), 0o666)
}

// Load reads the observations saved in dir, or in folders below it, as a CI
// service unpacks them.
func (l *Loop) Load(dir string) error {
	l.Loaded = map[string]*Observation{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if saved, _ := filepath.Match(savedName, entry.Name()); !saved || !entry.Type().IsRegular() {
			return nil
		}
		if err := l.load(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	if err == nil && len(l.Loaded) == 0 {
		return fmt.Errorf("%s holds nothing that rota run --save wrote", dir)
	}
	return err
}

func (l *Loop) load(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > check.MaxOutput {
		return fmt.Errorf("it is past the limit of %d MiB", check.MaxOutput>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	o := new(Observation)
	if err := json.Unmarshal(content, o, json.RejectUnknownMembers(true)); err != nil || !o.sound() {
		return errors.Join(errors.New("it is damaged, or from another release of rota; save it again"), err)
	}
	switch scope := l.Store.History.Scope(o.Scope.ID); {
	case o.Version.Commit() != l.Head:
		return fmt.Errorf("it was saved at another commit (%.12s), and HEAD is %.12s; run every job on the same commit", o.Version.Commit(), l.Head)
	case scope == nil || rules.Digest(scope.Scope) != rules.Digest(o.Scope):
		return fmt.Errorf("it was saved for %q as another catalog defined it; save it again", o.Scope.ID)
	case l.Loaded[o.Scope.ID] != nil:
		return fmt.Errorf("%s was saved twice; keep one", o.Scope.ID)
	}
	l.Loaded[o.Scope.ID] = o
	return nil
}

// sound reports whether an observation would make records that fit their formats.
func (o *Observation) sound() bool {
	badSighting := func(check string) func(track.Sighting) bool {
		return func(s track.Sighting) bool {
			return s.Check != check || s.Line < 0 || !slices.Contains([]rules.Severity{rules.P0, rules.P1, rules.P2, rules.P3}, s.Severity)
		}
	}
	badLook := func(look check.Result) bool {
		return look.Ran() && (!rules.IsDigest(look.Output) || slices.ContainsFunc(look.Sightings, badSighting(look.Check)))
	}
	for _, verdict := range o.Verdicts {
		if doubt := verdict.Unsettled; doubt == nil && (verdict.Commit == "" || verdict.Author == "") || doubt != nil && !slices.Contains(rules.Doubts(), doubt.Doubt) {
			return false
		}
	}
	return o.Version != "" && len(o.Version) <= longestName && !slices.ContainsFunc(o.Looks, badLook)
}
