package audit

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/rota/rota/rules"
)

// A History is an audited workspace as of one time: each scope and
// each finding, run by run. It is safe for concurrent use. What its methods
// return is shared, and must not be changed.
type History struct {
	asOf        time.Time
	catalog     *rules.Catalog
	schedule    *rules.Schedule
	config      rules.Config
	division    *rules.Division
	log         *rules.Log
	logged      map[string]bool    // run ids
	pins        map[string]*pinned // by digest
	ledger      rules.Ledger
	invalidated map[*rules.Line]*Review // the run that invalidated each line

	approvals       []*rules.Approval
	picks           []*Audited[rules.Pick]
	selfReviews     []*Audited[rules.SelfReview]
	coverageReviews []*Audited[rules.CoverageReview]
	pages           []*rules.Page
	provenance      map[string]rules.Provenance
	settlements     map[string][]*rules.Settlement // by fingerprint, oldest first
	proving
	governance

	scopes    []*Scope
	scopeByID map[string]*Scope
	reviews   []*Review
	findings  []*Finding
	truncated bool // the log has later runs
	spansOnly bool

	firstOrdinary *Review // the first that is known not to be replayed

	ruleTexts   map[ruleKey][]recordedRuleText // oldest first
	secretRules map[ruleKey]bool
	secretFiles map[string]string // see [History.SecretFiles]

	ledgerChanges, invalidations []ledgerChange // in order; the first are listed when first needed
	stepBuffer                   []Step         // for each entry in turn

	tallies  []Tally
	problems []Problem
}

// Audited is a record with its warnings and unproven problems.
type Audited[T any] struct {
	Record   *T
	File     string
	Problems []Problem
}

// pinned is a version of the catalog.
type pinned struct {
	*rules.Catalog
	scopes   map[string]*rules.Scope
	division func() *rules.Division // without rota.yaml
}

// AsOf returns the time that the history is evaluated as of.
func (h *History) AsOf() time.Time { return h.asOf }

// Catalog returns the current catalog.
func (h *History) Catalog() *rules.Catalog { return h.catalog }

// Division returns which files the scopes of the current catalog have.
func (h *History) Division() *rules.Division { return h.division }

// Pinned returns the catalog that a pin resolves to, or nil.
func (h *History) Pinned(pin rules.Pin) *rules.Catalog {
	if p := h.pins[pin.SHA256]; p != nil {
		return p.Catalog
	}
	return nil
}

// Schedule returns the schedule, or nil.
func (h *History) Schedule() *rules.Schedule { return h.schedule }

// Config returns rota.yaml, which is zero if there is none.
func (h *History) Config() rules.Config { return h.config }

// Pages returns the team's own pages.
func (h *History) Pages() []*rules.Page { return h.pages }

// Approvals returns the approvals, oldest first.
func (h *History) Approvals() []*rules.Approval { return h.approvals }

// ApprovalsNamed returns the approvals that a reference names.
func (h *History) ApprovalsNamed(reference string) []*rules.Approval {
	return slices.DeleteFunc(slices.Clone(h.approvals), func(a *rules.Approval) bool { return !rules.Names(reference, a.ID) })
}

// Picks returns the picks, oldest first.
func (h *History) Picks() []*Audited[rules.Pick] { return h.picks }

// SelfReviews returns the self-reviews in the order of their files' names.
func (h *History) SelfReviews() []*Audited[rules.SelfReview] { return h.selfReviews }

// CoverageReviews returns the saved coverage reviews, by the end of their windows.
func (h *History) CoverageReviews() []*Audited[rules.CoverageReview] { return h.coverageReviews }

// Scopes returns the catalog's scopes in its order, then the retired ones.
func (h *History) Scopes() []*Scope { return h.scopes }

// CatalogScopes returns the scopes that are not retired, in the catalog's order.
func (h *History) CatalogScopes() []*Scope { return slices.Clip(h.scopes[:len(h.catalog.Scopes)]) }

// Scope returns the scope with this id, or nil.
func (h *History) Scope(id string) *Scope { return h.scopeByID[id] }

// State returns whether a scope was reviewed within its interval, or "" if it is retired. A replayed run is no review.
func (h *History) State(s *Scope) rules.State {
	switch {
	case s.Retired:
		return ""
	case s.Last() == nil || s.Last().Replayed():
		return rules.NeverReviewed
	}
	return s.State(s.Last().Entry, h.asOf)
}

// Lapsed returns the decision that had closed a finding and has since lapsed, or
// nil. The scope's next run counts such a finding as open again.
func (h *History) Lapsed(f *Finding) *rules.Line {
	if f.Last().Row.DecisionRef == "" {
		return nil
	}
	return h.ledger[f.Fingerprint].Lapsed(h.asOf)
}

// Reviews returns the logged runs in log order.
func (h *History) Reviews() []*Review { return h.reviews }

// Findings returns the findings in the order that runs first listed them. A
// fingerprint that several scopes report is a finding of each.
func (h *History) Findings() []*Finding { return h.findings }

// Coverage returns the coverage of the catalog. A replayed run is no review.
func (h *History) Coverage() rules.Coverage {
	return h.catalog.Coverage(h.latestOrdinary(len(h.reviews), h.catalog), h.asOf)
}

// Open counts what is open in the catalog's scopes.
// A finding counts once, whereas the log counts one that was handed over until its old scope runs again.
func (h *History) Open() (open rules.Open) {
	for _, scope := range h.CatalogScopes() {
		open = open.Plus(scope.Open())
	}
	return open
}

// Ledger returns a finding's ledger lines.
func (h *History) Ledger(fingerprint string) rules.Lines { return h.ledger[fingerprint].By(h.asOf) }

// InvalidatedBy returns the run that invalidated a fix, a verification or a rule_retired
// decision by seeing its finding again, or nil.
func (h *History) InvalidatedBy(line *rules.Line) *Review {
	if review := h.invalidated[line]; review != nil && review.index < len(h.reviews) {
		return review
	}
	return nil
}

// Tallies returns the counts for each rule. They cover all the
// records, even those later than the history.
func (h *History) Tallies() []Tally { return h.tallies }

// Problems returns the audit's warnings and unproven problems.
func (h *History) Problems() []Problem { return h.problems }

// entriesBy returns how many entries were reviewed by t.
func (h *History) entriesBy(t time.Time) int {
	return sort.Search(len(h.reviews), func(i int) bool { return h.reviews[i].ReviewedAt.UTC().After(t) })
}

// entriesNamed returns how many entries a log_ref covers, in a record made at t.
func (h *History) entriesNamed(pin rules.Pin, t time.Time) int {
	if pin.Store == rules.OwnStore {
		return min(pin.Version-1, len(h.reviews))
	}
	return h.entriesBy(t)
}

func (h *History) latest() rules.Latest { return h.latestAmong(len(h.reviews), h.catalog) }

// latestOrdinary is [History.latestAmong] without the replayed runs.
func (h *History) latestOrdinary(n int, catalog *rules.Catalog) rules.Latest {
	latest, replayed := h.latestAmong(n, catalog), replayedAmong(h.reviews)
	if replayed > 0 {
		before := h.latestAmong(min(n, replayed), catalog)
		maps.DeleteFunc(latest, func(id string, last *rules.Entry) bool { return last == before[id] })
	}
	return latest
}

// latestAmong returns each scope's last entry among the log's first n. It
// searches, so that no record costs a scan of the log.
func (h *History) latestAmong(n int, catalog *rules.Catalog) rules.Latest {
	latest := make(rules.Latest, len(catalog.Scopes))
	for _, s := range catalog.Scopes {
		if scope := h.scopeByID[s.ID]; scope != nil {
			i, _ := slices.BinarySearchFunc(scope.Reviews, n, func(r *Review, n int) int { return cmp.Compare(r.index, n) })
			if i > 0 {
				latest[s.ID] = scope.Reviews[i-1].Entry
			}
		}
	}
	return latest
}
