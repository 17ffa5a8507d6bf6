package sample

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/rota/rota/rules"
)

// signer derives a key from a name. Anyone can do the same, so the key is not secret.
func signer(name string) ssh.Signer {
	seed := sha256.Sum256([]byte(name))
	s, _ := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(seed[:])) // It cannot fail for an Ed25519 key.
	return s
}

// Key returns the public key that someone signs with.
func Key(name string) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer(name).PublicKey())))
}

// Sign signs a digest as someone.
func Sign(name, digest string) rules.Signature {
	signature, _ := sshsig.Sign(strings.NewReader(digest), signer(name), sshsig.HashSHA512, rules.SignatureNamespace) // It cannot fail.
	return rules.Signature(sshsig.Armor(signature))
}

// Header returns the header of the next record. An email address means a person, and any other name a worker.
func (w *Workspace) Header(by string) rules.RecordHeader {
	w.Now = w.Now.Add(time.Second)
	if strings.Contains(by, "@") {
		return rules.RecordHeader{At: rules.At(w.Now), By: by, Role: rules.Person}
	}
	return rules.RecordHeader{At: rules.At(w.Now), By: by, Role: rules.Worker}
}

// Add gives a record its id, and adds it to a workspace.
func Add[T rules.Record](w *Workspace, record T) T {
	record.Head().ID = record.WantID()
	w.Records = append(w.Records, record)
	return record
}

// RecordsOf returns a workspace's records of one kind, oldest first.
func RecordsOf[T rules.Record](w *Workspace) (records []T) {
	for _, r := range w.Records {
		if record, ok := r.(T); ok {
			records = append(records, record)
		}
	}
	return records
}

// Survey returns a version of a change to some paths, in which the checks found nothing.
func (w *Workspace) Survey(version int, paths ...string) rules.Survey {
	s := rules.Survey{Scopes: w.Catalog.Touched(*w.Config, paths)}
	for _, path := range paths {
		s.Files = append(s.Files, rules.FileChange{Path: path, Old: "100644 " + blobID(path, 0), New: "100644 " + blobID(path, version)})
	}
	for _, scope := range w.Catalog.Scopes {
		if slices.Contains(s.Scopes, scope.ID) {
			s.Result.ChecksRun = slices.Compact(slices.Sorted(slices.Values(append(s.Result.ChecksRun, scope.Checks...))))
		}
	}
	s.Snapshot = rules.Snapshot(s.Files)
	s.Risk = rules.ChangeImpact{Paths: paths, Scopes: s.Scopes}.Risk(w.Config.Risk, rules.Dimensions{})
	return s
}

func blobID(path string, version int) string { return rules.Digest([]any{path, version})[:40] }

// OpenChange records the first submission of a change.
func (w *Workspace) OpenChange(by, branch, claim string, paths ...string) *rules.ChangeSubmission {
	return Add(w, &rules.ChangeSubmission{Act: w.Header(by), Branch: branch, Claims: []string{claim}, Survey: w.Survey(1, paths...)})
}

// Revise records the submission that follows an edit.
func (w *Workspace) Revise(last *rules.ChangeSubmission) *rules.ChangeSubmission {
	var paths []string
	for _, f := range last.Files {
		paths = append(paths, f.Path)
	}
	next := &rules.ChangeSubmission{Act: w.Header(last.By), Change: cmp.Or(last.Change, last.ID), Branch: last.Branch, Claims: last.Claims}
	next.Survey = w.Survey(len(w.Records)+1, paths...)
	return Add(w, next)
}

// ReviewChange fills in and records a review of a submission, and signs it if it is by a person.
func (w *Workspace) ReviewChange(p *rules.ChangeSubmission, by string, r rules.ChangeReview) *rules.ChangeReview {
	r.Act = w.Header(by)
	r.Change, r.Snapshot = cmp.Or(p.Change, p.ID), p.Snapshot
	if r.Role == rules.Person {
		r.Signature = Sign(by, r.Digest())
	}
	return Add(w, &r)
}

// SignOff fills in and records a sign-off of one file of a scope, and signs it with someone's key.
func (w *Workspace) SignOff(by, key, path string, s rules.Signoff) *rules.Signoff {
	s.Act = w.Header(by)
	s.Verdict = cmp.Or(s.Verdict, rules.Approve)
	s.Files = map[string]string{path: blobID(path, len(w.Log.Entries))}
	s.Signature = Sign(key, s.Digest())
	return Add(w, &s)
}

// Provenance returns what git would say. Each scope has the files of its last sign-off,
// and no reviewer wrote them.
func (w *Workspace) Provenance() map[string]rules.Provenance {
	known := map[string]rules.Provenance{}
	for _, s := range RecordsOf[*rules.Signoff](w) {
		revision := rules.Revision{Files: map[string]string{}}
		for path := range known[s.ScopeID].Files {
			revision.Files[path] = ""
		}
		maps.Copy(revision.Files, s.Files)
		known[s.ScopeID] = rules.Provenance{Files: s.Files, Revisions: append(known[s.ScopeID].Revisions, revision), Whole: true}
	}
	return known
}

func (w *Workspace) sampling() rules.Sampling {
	return rules.Sampling{Draws: RecordsOf[*rules.Draw](w), Assessments: RecordsOf[*rules.SampleJudgement](w)}
}

// Draw records a draw from the last days.
func (w *Workspace) Draw(minimum, days int) *rules.Draw {
	d := &rules.Draw{Act: w.Header("review job"), Seed: int64(len(w.Ledger)), Rate: 0.05, Min: minimum, Days: days}
	d.Stratify(w.lines, w.sampling())
	return Add(w, d)
}

// Judge records a person's judgement of a verification, given by id.
func (w *Workspace) Judge(by, id string, defect rules.Defect, note string) *rules.SampleJudgement {
	line := w.Ledger[slices.IndexFunc(w.Ledger, func(l *rules.Line) bool { return l.ID == id })]
	j := &rules.SampleJudgement{
		Act: w.Header(by), Fingerprint: line.Fingerprint, Verification: id, Verifier: line.By,
		Draw: w.sampling().DrawOf(id), Defect: defect, Note: note,
	}
	if defect.Invalidates() {
		j.Spends = []string{id}
		w.invalidated[line] = true
	}
	return Add(w, j)
}

// The people of [Workspace.WithGovernance].
const (
	Author   = "author@example.org"
	Reviewer = "reviewer@example.org"
)

// WithGovernance adds to [Story] every kind of record about changes, sign-offs, sampling and
// incidents. One change is redesigned and then complete, repo:api is signed off, the fix of
// "patched" is invalidated in RR-7, and an S1 incident in repo:web is closed with no guard.
func (w *Workspace) WithGovernance() *Workspace {
	w.Config.Risk = []rules.RiskRule{{Files: "api/auth/**", Trigger: "auth_trust", Lenses: []string{"security"}}}
	w.Config.Waivers = &rules.Waivers{MaxDays: 90, Never: []string{"S6*"}}
	w.Checklists = map[string]string{"api": "---\nversion: 2\n---\n- Errors are handled.\n"}
	w.Register = &rules.Register{Format: 1, Reviewers: []rules.Reviewer{{
		ID: Reviewer, Name: "A Reviewer", Scopes: []string{"repo:*"}, Keys: []string{Key(Reviewer)},
		Since: rules.At(Start), Until: rules.At(Start.AddDate(1, 0, 0)), Maintainer: true,
	}}}

	p := w.OpenChange(Author, "short-tokens", "Tokens expire.", "api/auth/token.go", "web/login.js")
	finding := rules.ReviewFinding{Severity: rules.P1, Path: "api/auth/token.go", Line: 4, Text: "The expiry is not read."}
	sendBack := rules.ChangeReview{Verdict: rules.AskForCorrection, Findings: []rules.ReviewFinding{finding}}
	w.ReviewChange(p, "review model", sendBack)
	w.ReviewChange(p, "review model", sendBack)
	Add(w, &rules.ChangeDecision{Act: w.Header(Reviewer), Change: p.ID, Route: rules.Redesign, Note: "Keep them on the server."})
	p = w.Revise(p)
	w.ReviewChange(p, "review model", rules.ChangeReview{Verdict: rules.Approve, Early: true, Unverified: []string{"The load."}})
	w.ReviewChange(p, Reviewer, rules.ChangeReview{Verdict: rules.Approve, Lenses: []string{"security"}})

	pin := rules.Checklist{Name: "api", Version: "2", Markdown: "- Errors are handled.\n"}.Pin()
	w.SignOff(Reviewer, Reviewer, "api/main.go", rules.Signoff{ScopeID: "repo:api", Checklist: &pin})
	w.SignOff(Reviewer, Reviewer, "web/login.js", rules.Signoff{ScopeID: "repo:web"})
	incident := Add(w, &rules.Incident{Act: w.Header("monitor"), ScopeID: "repo:web", Level: rules.S1, Note: "Anyone could log in."})
	Add(w, &rules.Postmortem{Act: w.Header(Reviewer), Incident: incident.ID, Cause: "No test logs in.", NoGuard: "It needs a browser."})

	w.Judge(Reviewer, w.Draw(10, 30).Strata[0].Drawn[0], rules.Critical, "It was only renamed.")
	Add(w, &rules.Resume{Act: w.Header(Reviewer), Verifier: "recheck worker"})
	w.Close("late", rules.WontFix, "After the release.", 30)
	w.Run("repo:api", Report{Manual: true, Seen: Lint("kept")})
	return w
}
