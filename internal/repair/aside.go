package repair

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// original is the folder, within a key's own, for a run that was recorded again in part. It is only for people to read:
// what says that the run is dealt with is its new record, which git may still throw away.
const original = "original"

// asidePath returns where a record is kept aside. The key in it stops a later repair from bringing the record back.
func asidePath(k key, file ...string) string {
	return path.Join(store.Aside, string(k), path.Join(file...))
}

// splitAside is the reverse of asidePath. It is not ok for a file that is not aside.
func splitAside(file string) (k key, rest string, ok bool) {
	parts := strings.SplitN(file, "/", 3)
	if len(parts) < 3 || parts[0] != store.Aside {
		return "", "", false
	}
	return key(parts[1]), parts[2], true
}

func isOriginal(rest string) bool { return strings.HasPrefix(rest, original+"/") }

// keysAside returns the keys of the records in a file that is kept aside, and nothing for any other file.
func (r *repairer) keysAside(file string, content []byte) []key {
	k, rest, ok := splitAside(file)
	if !ok || isOriginal(rest) {
		return nil
	}
	keys := []key{k}
	for _, kept := range r.parse(rest, content) {
		keys = append(keys, kept.key())
	}
	return keys
}

// dealtWith returns the records that some files have aside, and nowhere else. One that is in both places
// was put aside by a repair that git then undid, as git merge --abort does, which leaves new files alone.
func (r *repairer) dealtWith(files store.Files) keySet {
	keys := keySet{}
	for file, content := range files {
		for _, k := range r.keysAside(file, content) {
			keys[k] = true
		}
	}
	for file, content := range files {
		for _, record := range r.parse(file, content) {
			delete(keys, record.key())
		}
	}
	return keys
}

// needlessAside returns the files that are aside although the history has their record.
func (r *repairer) needlessAside(files store.Files) (needless []string) {
	own, earlier := keySet{}, keySet{}
	for file, content := range files {
		for _, record := range r.parse(file, content) {
			own[record.key()] = true
			for _, k := range record.earlierKeys() {
				earlier[k] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		k, rest, ok := splitAside(file)
		if ok && (own[k] || earlier[k] && !isOriginal(rest)) {
			needless = append(needless, file)
		}
	}
	return needless
}

const leftByUndoneRepair = "a repair left it when its merge was undone"

// tidyAside removes the copies of records that the draft has.
func (d *draft) tidyAside() error {
	var last key
	for _, file := range d.needlessAside(d.Files) {
		if k, _, _ := splitAside(file); k != last {
			last = k
			d.step(Step{Action: Removed, Record: asidePath(k), Why: "the history has that record"})
		}
		if err := d.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

// keepAside takes a record out of the history, with any files that go with it.
func (d *draft) keepAside(k key, files store.Files, step Step) error {
	d.placed[k], step.Action, step.File = "", KeptAside, asidePath(k)
	d.step(step)
	for file, content := range files {
		if err := d.Put(asidePath(k, file), content); err != nil {
			return err
		}
	}
	return nil
}

// keepRunAside also says how to get back what the run saw.
func (d *draft) keepRunAside(run run, files store.Files, why string) error {
	if run.evidence != nil && run.evidence.value != nil {
		config := cmp.Or(d.Records.Config.Valid(), new(rules.Config))
		for _, check := range review.WithNoCommand(run.evidence.value.(*rules.Evidence).ChecksRun, *config) {
			command := escape.Command("run", run.ScopeID, "--from", escape.Word(check+"=FILE"))
			why += fmt.Sprintf(". Its report of %s is in the evidence there, and must be supplied again with %s", check, command)
		}
	}
	d.toRun[run.ScopeID] = true
	return d.keepAside(run.key(), files, run.step(KeptAside, why))
}
