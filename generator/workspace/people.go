package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/format/decode"
	"github.com/rota/rota/internal/format/schema"
	"github.com/rota/rota/rules"
)

const checklistsDir = "checklists"

var (
	registers       = decode.For[rules.Register](schema.Register)
	checklistHeads  = decode.For[rules.Checklist](schema.Checklist)
	packages        = decode.For[rules.ChangeSubmission](schema.ChangeSubmission)
	changeReviews   = decode.For[rules.ChangeReview](schema.ChangeReview)
	changeDecisions = decode.For[rules.ChangeDecision](schema.ChangeDecision)
	signoffs        = decode.For[rules.Signoff](schema.Signoff)
	draws           = decode.For[rules.Draw](schema.Draw)
	assessments     = decode.For[rules.SampleJudgement](schema.SampleJudgement)
	resumes         = decode.For[rules.Resume](schema.Resume)
	incidents       = decode.For[rules.Incident](schema.Incident)
	postmortems     = decode.For[rules.Postmortem](schema.Postmortem)
)

var actFolders = []string{
	rules.ChangeSubmission{}.Folder(), rules.ChangeReview{}.Folder(), rules.ChangeDecision{}.Folder(), rules.Signoff{}.Folder(),
	rules.Draw{}.Folder(), rules.SampleJudgement{}.Folder(), rules.Resume{}.Folder(), rules.Incident{}.Folder(), rules.Postmortem{}.Folder(),
}

// acts reads each kind before those that it names.
func (r *reader) acts() rules.GovernanceRecords {
	return rules.GovernanceRecords{
		ChangeDecisions: readActs(r, changeDecisions), ChangeReviews: readActs(r, changeReviews), Packages: readActs(r, packages),
		Postmortems: readActs(r, postmortems), Incidents: readActs(r, incidents), Signoffs: readActs(r, signoffs),
		Resumes: readActs(r, resumes), Assessments: readActs(r, assessments), Draws: readActs(r, draws),
	}
}

func readActs[T interface{ Folder() string }](r *reader, decoder decode.Decoder[T]) []rules.File[T] {
	var kind T
	return readAll(r, kind.Folder(), decoder)
}

// checklists returns checklists/*.md.
func (r *reader) checklists() (all []rules.File[rules.Checklist]) {
	for _, file := range r.filesIn(checklistsDir, ".md") {
		list, text, err := readMarkdown(r, file, checklistHeads)
		if err != nil {
			r.fail(r.describe(file, err))
		} else if list.Record != nil {
			list.Record.Name, list.Record.Markdown = stem(file), text
		}
		list.Path = file
		all = append(all, list)
	}
	return all
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var recordEndings = []string{".json", ".jsonl", ".yaml", ".yml"}

// IsRecord reports whether a slash-separated path in a workspace is that of a
// record, which a command writes, and not of a file that people edit.
func IsRecord(file string) bool {
	switch dir := path.Dir(file); {
	case !slices.Contains(recordEndings, ending(file)):
		return false
	case dir == ".":
		return stem(file) == "log" || file == "ledger.jsonl"
	default:
		return slices.Contains(recordFolders, dir)
	}
}

// IsPolicy reports whether such a path is that of rota.yaml, the catalog or the
// register, which say how a change is reviewed.
func IsPolicy(file string) bool {
	return path.Dir(file) == "." && slices.Contains(recordEndings, ending(file)) && slices.Contains([]string{"rota", "catalog", "reviewers"}, strings.ToLower(stem(file)))
}
