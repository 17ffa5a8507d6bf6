package generator_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A member is a project of a test's portfolio. One with no history has failed.
type member struct {
	generator.Project
	history *audit.History
}

// memberOf audits a workspace as of the end of [sample.Story]. The name may be followed by a slash and a group.
func memberOf(t *testing.T, name string, w *sample.Workspace) (m member) {
	t.Helper()
	m.Name, m.Group, _ = strings.Cut(name, "/")
	if w != nil {
		m.history = audited(t, testenv.Dir(t, w.Files()), audit.Options{AsOf: sample.Start.AddDate(0, 0, 21).Add(12 * time.Hour)})
	}
	return m
}

func portfolioOf(t *testing.T, options generator.PortfolioOptions, members ...member) *site {
	t.Helper()
	s := &site{t: t, dir: path.Join(t.TempDir(), "site"), history: members[0].history}
	s.republish(options, members...)
	return s
}

func (s *site) republish(options generator.PortfolioOptions, members ...member) generator.Result {
	s.t.Helper()
	must := func(err error) {
		s.t.Helper()
		if err != nil {
			s.t.Fatal(err)
		}
	}
	p, err := generator.NewPortfolio(s.t.Context(), s.dir, options)
	must(err)
	for _, m := range members {
		if m.history == nil {
			must(p.Fail(m.Project, "it could not be fetched"))
		} else {
			must(p.Add(m.Project, m.history, generator.Options{}))
		}
	}
	result, err := p.Publish()
	must(err)
	must(p.Close())
	s.files = testenv.Files(s.t, s.dir)
	return result
}

var acme = generator.PortfolioOptions{Title: "Acme"}

// oneRun returns a workspace whose only run is so many days after the start of [sample.Story].
func oneRun(days int, owner string, seen ...sample.Finding) *sample.Workspace {
	w := sample.New(sample.Start.AddDate(0, 0, days), 1, sample.Catalog(sample.Folder("api", "lint", "scan")))
	w.Config = &rules.Config{Format: 1, Scopes: map[string]rules.ScopeConfig{"repo:api": {Owner: owner}}}
	w.Config.Deadlines = map[rules.Severity]int{rules.P0: 3}
	w.Approve(100)
	w.Pick(nil)
	w.Run("repo:api", sample.Report{Seen: seen})
	return w
}

func scanned(rule, title string) sample.Finding {
	return sample.Finding{Check: "scan", Fingerprint: title, Details: rules.Details{Severity: rules.P0, Rule: rule, Title: title, Path: "api/go.mod"}}
}

func usualMembers(t *testing.T) []member {
	t.Helper()
	return []member{
		memberOf(t, "story/shop", sample.Story()),
		memberOf(t, "clean/shop", oneRun(20, "")),
		memberOf(t, "halted/tools", oneRun(0, "@API team", append(sample.Lint("one"), scanned("CVE-2026-1", "A hole"))...)),
		memberOf(t, "deps", oneRun(20, "", scanned("audit", "left-pad has CVE-2026-1 and GHSA-aaaa-bbbb-cccc"), scanned("audit", "Another"))),
		memberOf(t, "new", sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))),
	}
}

func TestThePortfolioSaysWhereToLookFirst(t *testing.T) {
	s := portfolioOf(t, acme, usualMembers(t)...)
	s.requireValid()
	s.has("index.html", "h1", "Serious findings are open in 3 projects. Reviews have stopped in 1 project")
	s.equal("the projects", s.texts("index.html", "#projects tbody .name > a"), "halted", "deps", "story", "new", "clean")
	s.has("index.html", "#projects tr[data-state=Stopped][data-group=tools]", "No run for over two windows 0% 0 of 1 2026-03-02 21 days ago", "2 1 1 – 1 – –")
	s.has("index.html", "#projects tr[data-state='Needs action']", "story shop", "Reviews are behind 66% 2 of 3 2026-03-23 today")
	s.has("index.html", "#states", "Stopped 1", "Needs action 1", "Not reviewed 1", "Up to date 2")
	s.has("index.html", "#open, #severities, #coverage", "12", "Present 8", "Gone, unconfirmed 4", "P0 3", "P1 1", "P2 8", "Late 1", "57% Fresh 4 Fresh, but partial 0 Not fresh 3")
	s.has("index.html", "#findings-over-time tbody tr:first-child", "2026-03-02 10 0 0")
	s.has("index.html", "#findings-over-time tbody tr:last-child", "2026-03-23 8 4 0")
	s.has("index.html", "#coverage-over-time tbody tr:last-child", "2026-03-23 4 0 2 0 0")
	s.equal("the worst", s.texts("index.html", "#serious td.short"), "halted", "deps", "deps", "story", "halted")
	s.count("index.html", "#left-out, #differs", 0)
	s.has("index.html", "#first", "Look first at halted (stopped), deps (2 serious findings), story (1 serious finding).")
	s.count("findings.html", "tbody tr", 12)

	s.equal("the way back", s.attributes("story/runs/RR-4.html", ".masthead > div > a", "href"), "../../index.html", "../index.html")
	for file := range s.files {
		if strings.Contains(file, "/assets/") {
			t.Error(file, "is not shared")
		}
	}
}

func TestALateFindingComesBeforeAnotherProjectsTurn(t *testing.T) {
	s := portfolioOf(t, acme,
		memberOf(t, "fresh", oneRun(20, "", scanned("a", "One"), scanned("b", "Two"))),
		memberOf(t, "late", oneRun(0, "", scanned("a", "One"), scanned("b", "Two"))),
		memberOf(t, "young", oneRun(21, "", scanned("a", "One"))))
	s.equal("the worst", s.texts("index.html", "#serious td.short"), "late", "late", "fresh", "young", "fresh")
}

func TestSlowACountOfAPortfolioLeadsOnlyToAllItsRows(t *testing.T) {
	t.Parallel()
	var names []string
	for i := range 10_001 {
		names = append(names, strconv.Itoa(i))
	}
	first := memberOf(t, "one", oneRun(20, "", append(sample.Lint(names...), scanned("a", "One"))...))
	s := portfolioOf(t, acme, first, member{generator.Project{Name: "two"}, first.history})
	s.has("findings.html", ".notice", "the worst 20000 of 20004")
	s.equal("the counts that lead on", s.texts("index.html", "#open a.count, #severities a.count"), "2")
}

func TestThePortfolioReassuresOnlyIfEveryProjectDoes(t *testing.T) {
	clean := memberOf(t, "clean", oneRun(20, ""))
	s := portfolioOf(t, acme, clean)
	s.has("index.html", "h1", "Nothing serious is open. Reviews are up to date")
	if !strings.Contains(s.files["badges/findings.json"], `"green"`) {
		t.Error(s.files["badges/findings.json"])
	}

	// As of its own log, this project looks well.
	halted := member{generator.Project{Name: "halted"}, audited(t, testenv.Dir(t, oneRun(0, "").Files()), audit.Options{})}
	s.republish(acme, clean, halted)
	s.has("index.html", "h1, .kicker", "cannot be ruled out. Reviews have stopped in 1 project", "as of its own log")

	s.republish(acme, clean, memberOf(t, "halted", nil))
	s.requireValid()
	s.has("index.html", "h1", "Serious findings cannot be ruled out. 1 project failed")
	s.has("index.html", "#projects tbody tr:first-child", "halted Failed It could not be fetched")
	s.count("index.html", "#projects tbody tr:first-child td", s.page("index.html").Find("#projects th").Length())
	for _, page := range []string{"index.html", "findings.html", "rules.html", "owners.html"} {
		s.has(page, "#left-out", "leave out 1 project that failed: halted")
	}
	for _, badge := range []string{"badges/findings.json", "badges/coverage.json", "halted/badges/findings.json"} {
		if !strings.Contains(s.files[badge], "failed") || !strings.Contains(s.files[badge], `"red"`) {
			t.Error(badge, s.files[badge])
		}
	}
	if s.files["halted/status.json"] != "" || s.files["halted/runs/RR-1.html"] != "" {
		t.Error("the old site of the failed project is still there")
	}
}

func TestRulesOwnersAndTheFeedGoAcrossProjects(t *testing.T) {
	s := portfolioOf(t, generator.PortfolioOptions{Title: "Acme", BaseURL: "https://example.org/all/"}, usualMembers(t)...)
	s.has("rules.html", "tr[data-kind=Advisory]", "CVE-2026-1 Such as: A hole P0 2 2 depshalted", "GHSA-aaaa-bbbb-cccc P0 1 1 deps")
	s.has("rules.html", "tbody tr:first-child", "L1", "P2 8 2")
	advisory := permalink.SharedRule("CVE-2026-1")
	s.equal("its rows", s.texts(advisory, "tbody tr"), "deps audit scan P0 1", "halted CVE-2026-1 scan P0 1")
	s.equal("its counts", s.attributes(advisory, "a.count", "href"),
		"../deps/findings.html?check=scan&q=CVE-2026-1&rule=audit&state=open", "../halted/"+permalink.Rule("scan", "CVE-2026-1")+"#findings")

	s.equal("the owners", s.texts("owners.html", "tbody tr"), "@API team 2 9 2 1", "No owner 2 3 2 –")
	s.equal("an owner's projects", s.texts(permalink.Owner("api team"), "#projects tbody tr"), "story 7 1 –", "halted 2 1 1")
	s.count(permalink.Owner("api team"), "#findings tbody tr", 9)

	var feed struct {
		Entries []struct {
			ID   string `xml:"id"`
			Link struct {
				Href string `xml:"href,attr"`
			} `xml:"link"`
		} `xml:"entry"`
	}
	if err := xml.Unmarshal([]byte(s.files[permalink.Feed]), &feed); err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, entry := range feed.Entries {
		ids[entry.ID] = true
		if file, ok := strings.CutPrefix(entry.Link.Href, "https://example.org/all/"); !ok || s.files[file] == "" {
			t.Error("the feed leads to", entry.Link.Href)
		}
	}
	if len(ids) != 9 || !strings.HasSuffix(feed.Entries[0].Link.Href, "story/runs/RR-6.html") {
		t.Errorf("the feed has %+v", feed.Entries)
	}
	s.equal("a page's own address", s.attributes("story/runs.html", "[property='og:url']", "content"), "https://example.org/all/story/runs.html")
}

// figures are those of status.json that add up.
type figures struct {
	OpenFindings int `json:"open_findings"`
	Retired      int `json:"retired_open_findings"`
	Late         int `json:"late_findings"`
	Open         map[string]int
	Marks        map[string]int `json:"since_last_run"`
	Coverage     struct {
		Total int `json:"scopes_total"`
		Fresh int `json:"reviewed_within_interval"`
	}
}

func (f figures) addTo(sums map[string]int) map[string]int {
	own := map[string]int{"open": f.OpenFindings, "retired": f.Retired, "late": f.Late, "scopes": f.Coverage.Total, "fresh": f.Coverage.Fresh}
	maps.Copy(own, f.Open)
	maps.Copy(own, f.Marks)
	for key, n := range own {
		sums[key] += n
	}
	return sums
}

type statusOfSite struct {
	figures
	Owners []struct {
		figures
		Owner string
	}
	Projects []struct {
		figures
		Name   string
		Failed bool
	}
}

func (s *site) status(file string) (status statusOfSite) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.files[file]), &status); err != nil {
		s.t.Fatal(file, err)
	}
	return status
}

func (s *site) csv(file string) [][]string {
	s.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(s.files[file])).ReadAll()
	if err != nil {
		s.t.Fatal(file, err)
	}
	return rows
}

func TestEveryTotalIsTheSumOfTheProjects(t *testing.T) {
	waived := sample.Story()
	waived.Close("kept", rules.WontFix, "Not worth it.", 30)
	members := append(usualMembers(t), memberOf(t, "waived", waived), memberOf(t, "broken", nil))
	workspaces := []*sample.Workspace{sample.Reorganized(), sample.Replayed(1, 12), storyWithProblems()}
	for seed := range uint64(3) {
		workspaces = append(workspaces, sample.Large(seed, 4, 2, 30).Workspace)
	}
	for i, w := range workspaces {
		members = append(members, member{generator.Project{Name: fmt.Sprint("p", i)}, audited(t, testenv.Dir(t, w.Files()), audit.Options{})})
	}
	s := portfolioOf(t, acme, members...)
	s.requireValid()

	top, sums, owned, rows := s.status(permalink.Status), map[string]int{}, map[string]int{}, [][]string{}
	for _, project := range top.Projects {
		if project.Failed != (project.Name == "broken") || project.Failed && project.Open != nil {
			t.Errorf("status.json has %+v", project)
		}
		if project.Failed {
			continue
		}
		own := s.status(project.Name + "/" + permalink.Status)
		if diff := cmp.Diff(own.figures, project.figures); diff != "" {
			t.Error(project.Name, diff)
		}
		own.addTo(sums)
		for _, owner := range own.Owners {
			owner.addTo(owned)
		}
		for _, row := range s.csv(project.Name + "/" + permalink.CSV)[1:] {
			row[15] = project.Name + "/" + row[15]
			rows = append(rows, append([]string{project.Name}, row...))
		}
	}
	ownedAtTop := map[string]int{}
	for _, owner := range top.Owners {
		owner.addTo(ownedAtTop)
	}
	if diff := cmp.Diff(sums, top.addTo(map[string]int{})) + cmp.Diff(owned, ownedAtTop) + cmp.Diff(rows, s.csv(permalink.CSV)[1:]); diff != "" {
		t.Error(diff)
	}
	if len(top.Projects) != len(members) || sums["late"] == 0 || sums["waived"] == 0 || sums["gone_unconfirmed"] == 0 {
		t.Errorf("%d projects, and the sums %v", len(top.Projects), sums)
	}
	s.equal("the page's total", s.texts("index.html", "#open .big"), strconv.Itoa(sums["open"]))
	s.has("index.html", "#findings-over-time tbody tr:last-child", fmt.Sprint(" ", sums["present"], sums["gone_unconfirmed"], sums["not_checked"]))
}

func TestAPublicPortfolioSaysNothingOfAFinding(t *testing.T) {
	members := []member{memberOf(t, "one/shop", secretStory()), memberOf(t, "two", secretStory()), memberOf(t, "broken", nil)}
	s := portfolioOf(t, acme, append(members, memberOf(t, "dropped", secretStory()))...)
	private := regexp.MustCompile(`secret|F-[0-9a-f]{12}`)
	for _, file := range []string{"index.html", "rules.html", permalink.CSV, "search/findings-1.js"} {
		if !private.MatchString(s.files[file]) {
			t.Error("even the full site has no secret in", file)
		}
	}

	public := generator.PortfolioOptions{Title: "Acme", Public: true, Snippets: true}
	s.republish(public, members...)
	s.requireValid()
	for file, text := range s.files {
		if private.MatchString(file + text) {
			t.Error(file, "has a secret, or a finding's id")
		}
	}
	s.equal("the columns", s.texts("index.html", "#projects th"), "Project", "Reviews", "Coverage", "Last run", "Trend", "Open", "Late", "Serious")
	s.count("index.html", "#projects td", 3*8)
	s.count("index.html", ".k-P1, #serious", 0)
	if s.status(permalink.Status).Owners != nil {
		t.Error("status.json has owners")
	}
	if !maps.Equal(s.files, portfolioOf(t, public, members...).files) {
		t.Error("building over the full site differs from building into an empty folder")
	}

	alone := &site{t: t, dir: t.TempDir(), history: s.history}
	if !maps.Equal(s.rebuild(generator.Options{}).files, alone.rebuild(generator.Options{}).files) {
		t.Error("one project's site, built over a portfolio, leaves some of that")
	}
}

func TestAProjectsTextStaysTextInAPortfolio(t *testing.T) {
	const text = `</script><x-y a="'>=1+1`
	first := memberOf(t, "one", storyOf(text))
	first.Group = text
	s := portfolioOf(t, generator.PortfolioOptions{Title: text}, first, memberOf(t, "two", oneRun(20, text, scanned(text, text))))
	s.requireValid()
	for file, content := range s.files {
		if extension := path.Ext(file); extension != ".csv" && strings.Contains(content, "<x-y") {
			t.Error(file, "has the text as markup")
		}
	}
	s.has("index.html", ".site, #projects .name small", text+" | "+text)
}

func TestAPortfolioRefusesANameThatCannotHaveAFolder(t *testing.T) {
	members := usualMembers(t)
	names := []string{"", "..", "../x", "a/b", `a\b`, ".rota-stage", "STORY", "x.html", "nul", "end."}
	// Whatever a portfolio has at its top is taken.
	for file := range portfolioOf(t, acme, members...).files {
		name, _, _ := strings.Cut(file, "/")
		if !slices.ContainsFunc(members, func(m member) bool { return m.Name == name }) {
			names = append(names, name)
		}
	}
	p, err := generator.NewPortfolio(t.Context(), t.TempDir(), acme)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close() //nolint:errcheck // The folder is temporary.
	if _, err := p.Publish(); err == nil {
		t.Error("a portfolio of no project is published")
	}
	for _, name := range []string{"story", "vue.js", "runs"} {
		if err := p.Add(generator.Project{Name: name}, members[1].history, generator.Options{}); err != nil {
			t.Error(err)
		}
	}
	for _, name := range names {
		if project := (generator.Project{Name: name}); p.Add(project, members[1].history, generator.Options{}) == nil || p.Fail(project, "no") == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}
