package compact_test

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A shelf holds files in memory, and counts how often they are read.
type shelf struct {
	files map[string]rules.RunFiles
	reads int
}

func (s *shelf) put(run *rules.Run, e *rules.Evidence) {
	if s.files == nil {
		s.files = map[string]rules.RunFiles{}
	}
	s.files[run.ID] = rules.RunFiles{
		Run:      rules.File[rules.Run]{Path: "runs/" + run.ID + ".json", Record: run},
		Evidence: rules.File[rules.Evidence]{Path: "evidence/" + run.ID + ".json", Record: e},
	}
}

func (s *shelf) read(names []string) iter.Seq2[rules.RunFiles, error] {
	return func(yield func(rules.RunFiles, error) bool) {
		for _, name := range names {
			s.reads++
			if !yield(s.files[name], nil) {
				return
			}
		}
	}
}

func id(n int) string { return fmt.Sprint("RR-", n) }

// after returns a run with no rows, and its evidence, that follow another.
func after(name, previous string) (*rules.Run, *rules.Evidence) {
	return &rules.Run{ID: name, ScopeID: "s", PreviousRunRef: &previous}, &rules.Evidence{ScopeID: "s", PreviousRun: &previous}
}

// arbitrary returns a run whose lists have any items in any order. It need not make sense.
func arbitrary(random *rand.Rand, n int) (*rules.Run, *rules.Evidence) {
	some := func() (fingerprints []string) {
		for i := range 12 {
			if random.IntN(5) > 0 {
				fingerprints = append(fingerprints, fmt.Sprint("f", i))
			}
		}
		for range random.IntN(3) {
			if len(fingerprints) > 0 {
				i, j := random.IntN(len(fingerprints)), random.IntN(len(fingerprints))
				fingerprints[i], fingerprints[j] = fingerprints[j], fingerprints[i]
			}
		}
		return fingerprints[:len(fingerprints)*min(random.IntN(8), 1)]
	}
	word := func() string { return fmt.Sprint("w", random.IntN(6)/5) }
	run, e := after(id(n), id(n-1))
	classes := rules.Classes()
	for _, class := range append(classes[:], rules.DecidedSeen) {
		for _, f := range some() {
			*run.List(class) = append(*run.List(class), rules.Row{Fingerprint: f, FixRef: word()})
		}
	}
	e.SeenNow = map[string][]string{word(): some(), "lint": some()}
	e.Details, e.Unsettled = map[string]rules.Details{}, map[string]rules.Unsettled{}
	for _, add := range []func(f string){
		func(f string) {
			e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: f, Check: word()})
		},
		func(f string) {
			e.ClosedBefore = append(e.ClosedBefore, rules.Closure{Fingerprint: f, ClosedRef: word()})
		},
		func(f string) { e.Fixes = append(e.Fixes, rules.FixClaim{Fingerprint: f, FixRef: word()}) },
		func(f string) {
			e.Verifications = append(e.Verifications, rules.VerificationClaim{Fingerprint: f, VerificationRef: word()})
		},
		func(f string) { e.Details[f] = rules.Details{Title: word(), Line: random.IntN(3)} },
		func(f string) { e.Unsettled[f] = rules.Unsettled{Detail: word()} },
	} {
		for _, f := range some() {
			add(f)
		}
	}
	return run, e
}

var sameRecords = cmp.Options{cmpopts.EquateEmpty(), cmpopts.EquateComparable(rules.Time{})}

func TestAnyListsReadBackInAnyOrder(t *testing.T) {
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 0))
		var whole, stored shelf
		var names []string
		for n := 1; n <= 8; n++ {
			run, e := arbitrary(random, n)
			whole.put(run, e)
			run, e, err := compact.NewReader(stored.read).Compact(id(n-1), run, e)
			if err != nil || (run.Changes != nil) != (n > 1) || (e.Changes != nil) != (n > 1) {
				t.Fatalf("seed %d, run %d: %v %+v", seed, n, err, run)
			}
			stored.put(run, e)
			names = append(names, run.ID, run.ID)
		}
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		i := 0
		for files, err := range compact.Whole(stored.read)(names) {
			want := whole.files[names[i]]
			diff := cmp.Diff(want.Run.Record, files.Run.Record, sameRecords) + cmp.Diff(want.Evidence.Record, files.Evidence.Record, sameRecords)
			if err != nil || diff != "" {
				t.Fatalf("seed %d, %s: %v (-want +got):\n%s", seed, names[i], err, diff)
			}
			i++
		}
	}
}

func TestAListWithARepeatIsWrittenInFull(t *testing.T) {
	var s shelf
	s.put(after(id(1), id(0)))
	run, e := after(id(2), id(1))
	e.SeenNow = map[string][]string{"lint": {"x", "x"}}
	if storedRun, storedEvidence, err := compact.NewReader(s.read).Compact(id(1), run, e); err != nil || storedRun != run || storedEvidence != e {
		t.Errorf("got %+v, %+v, %v", storedRun, storedEvidence, err)
	}
}

func (s *shelf) putOn(name, base string) {
	run, e := after(name, base)
	run.Changes, e.Changes = &rules.RunChanges{Base: rules.Base{RunID: base}}, &rules.EvidenceChanges{Base: rules.Base{RunID: base}}
	s.put(run, e)
}

func TestALoopIsRefusedAfterOnePassOverIt(t *testing.T) {
	for _, length := range []int{1, 2, 2000} {
		for _, direction := range []int{1, -1} {
			var s shelf
			var names []string
			for n := range length {
				s.putOn(id(n), id((n+length+direction)%length))
				names = append(names, id(n))
			}
			refused := 0
			for files, err := range compact.Whole(s.read)(names) {
				if err != nil || files.Run.Record != nil || files.Evidence.Record != nil {
					t.Fatalf("a loop of %d gives %+v, %v", length, files, err)
				}
				if why := files.Run.Unresolved; !why.Missing && strings.Contains(why.Message, "loop") {
					refused++
				}
			}
			if refused == 0 || s.reads > 3*length {
				t.Errorf("a loop of %d was refused %d times, after %d reads", length, refused, s.reads)
			}
		}
	}
}

func TestAChainThatGrowsPastTheLimitOnInputIsRefused(t *testing.T) {
	var s shelf
	s.put(after(id(0), ""))
	const share = 8 // each file has this part of the limit
	title := strings.Repeat("x", format.MaxJSONBytes/share)
	var names []string
	for n := 1; n <= 1000; n++ {
		s.putOn(id(n), id(n-1))
		names = append(names, id(n))
		if base, files := s.files[id(n-1)], s.files[id(n)]; n <= share {
			files.Run.Record.Changes.Base.SHA256 = compact.Digest(base.Run.Record)
			files.Evidence.Record.Changes.Base.SHA256 = compact.Digest(base.Evidence.Record)
			files.Evidence.Record.Changes.Details.Set = map[string]rules.Details{id(n): {Title: title}}
		}
	}
	var last error
	for _, err := range compact.Whole(s.read)(names) {
		last = err
	}
	if _, ok := errors.AsType[*format.LimitError](last); !ok || !strings.Contains(last.Error(), "evidence/RR-8.json") || s.reads > share+2 {
		t.Errorf("after %d reads: %v", s.reads, last)
	}
}

func large(format, findings int) *sample.Workspace {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.Config = &rules.Config{Format: format}
	var fingerprints []string
	for i := range findings {
		fingerprints = append(fingerprints, fmt.Sprint("f", i))
	}
	for range 3 {
		w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(fingerprints...)})
	}
	return w
}

func TestOnlyALargeRunOfFormat2IsStoredAsChanges(t *testing.T) {
	for _, c := range []struct {
		format, findings int
		want             bool
	}{{2, 81, true}, {2, 80, false}, {1, 81, false}, {0, 81, false}} {
		w := large(c.format, c.findings)
		if got := compact.Wanted(*w.Config, w.Runs["RR-2"]); got != c.want || compact.Wanted(*w.Config, w.Runs["RR-1"]) {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestARunInWhichNothingChangedIsSmallEvenAfterTheFirst(t *testing.T) {
	files := large(2, 2000).Files()
	for _, name := range []string{"RR-2", "RR-3"} {
		if size := len(files["runs/"+name+".json"]) + len(files["evidence/"+name+".json"]); size > 2000 {
			t.Errorf("%s takes %d bytes", name, size)
		}
	}
}

func TestASingleRunFileIsJudgedWhole(t *testing.T) {
	judge := func(files map[string][]byte, options audit.Options) (messages []string) {
		file, locate, err := workspace.ReadRun(filepath.Join(testenv.Dir(t, files), "runs", "RR-3.json"))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range audit.RunFile(file, locate, options) {
			messages = append(messages, fmt.Sprint(p.Severity, " ", p.Message))
		}
		return messages
	}
	expect := func(got []string, want string) {
		t.Helper()
		if !slices.ContainsFunc(got, func(m string) bool { return strings.HasPrefix(m, want) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	w := large(2, 100)
	if got := judge(w.Files(), audit.Options{}); got != nil {
		t.Errorf("a true run has the problems %q", got)
	}
	expect(judge(w.Files(), audit.Options{StrictPack: true}), "block diff.still_open has a length of 100")

	files := w.Files()
	delete(files, "runs/RR-1.json")
	expect(judge(files, audit.Options{}), "unproven changes.base rests on runs/RR-1.json, which is missing")

	w.Runs["RR-3"].Carried++
	expect(judge(w.Files(), audit.Options{}), "block carried is 101, but 100 rows are not new")
}
