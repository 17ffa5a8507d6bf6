package format

import "github.com/rota/rota/internal/report"

// Config is the format of rota.yaml.
var Config = &Format{Name: "config", Doc: "rota.yaml: the site's settings, owners and check commands.", Handwritten: true, Schema: object(
	optional("format", between(1, 2), "The version of this format."),
	optional("title", anyText.orNull(), "The site's title."),
	optional("repo_url", webAddress.orNull(), "Where the repository is browsed."),
	optional("base_url", webAddress.orNull(), "Where the site is published. It makes the feed's links absolute."),
	optional("scopes", keyed(object(
		optional("owner", anyText.orNull(), "Who acts on the scope's findings, where CODEOWNERS names nobody."),
		optional("files", anyText.orNull(), "A glob of the scope's files, where its selector is not one."),
	)), "By scope id."),
	optional("checks", keyed(object(
		optional("use", nonEmptyText, "A preset that fills in the other keys."),
		optional("run", textList, "The command and its arguments."),
		optional("files", nonEmptyText, "A glob of the scope's files that it reads."),
		optional("format", oneOf(report.Formats()...), "Its report's format."),
		optional("stream", oneOf("stdout", "stderr"), "The stream that the report is written to."),
		optional("version", textList, "The command that prints its version."),
		optional("config", textList, "Globs of its configuration files."),
		optional("exit_codes", list(count(0, 0), 0), "The exit codes that mean that the tool worked."),
		optional("broken_rules", textList, "Rules whose findings mean that the tool failed."),
		optional("broken_output", textList, "Regular expressions for output that means that the tool failed."),
		optional("expect_output", textList, "Regular expressions for output that must appear, or else the tool failed."),
		optional("no_tests_ok", boolean, "Whether an empty JUnit report counts as a pass."),
		optional("setup", textList, "A command that prepares a fresh checkout."),
		optional("timeout", nonEmptyText, "Such as 10m."),
		optional("severity", keyed(severity), "The severity of findings, by rule glob."),
		optional("repeatable", boolean, "False for a person's or a model's review."),
		optional("paths_from", nonEmptyText, "The folder at which the paths in its report start."),
		optional("ignore_suppressions", textList, "Arguments that make the tool report what comments suppress."),
		optional("secret", boolean, "Whether its findings are secrets, of which only the rule and the place are recorded."),
		optional("secret_rules", textList, "Globs of the rules whose findings are secrets."),
		optional("per_file", boolean, "Whether what the tool reports for a file depends only on that file and its configuration."),
		optional("args", textList, "More arguments for the command, such as those that the project gives its tool."),
		optional("dir", nonEmptyText, "The folder in which the command starts. Only the files in it are checked."),
		optional("env", textList, "Environment variables for the check's commands, as NAME=value."),
		optional("exclude", textList, "Folders, or globs of files, that it does not read."),
	)), "By the name that the catalog gives the check."),
	optional("source_hosts", textList, "The hosts allowed in the URL of a standard's source."),
	optional("risk", riskRules, "How much review a change to some files needs."),
	optional("waivers", waivers, "Limits on closing a finding without a fix."),
	optional("deadlines", keyedBy(severity, between(1, 36500)).orNull(), "By severity, the days after which an open finding is late."),
	optional("snippets", boolean, "Whether a finding's page shows its code, which the build reads from git."),
)}

// FrontMatter is the format of the front matter of a Markdown page.
var FrontMatter = &Format{Name: "front matter", Handwritten: true, Schema: openObject(
	optional("title", anyText.orNull(), ""),
)}

// Churn is the format of the file that --churn names.
var Churn = &Format{Name: "churn", Schema: keyed(amount(0))}

var (
	webAddress = matching(`^(https?://[^/\s]+(/\S*)?)?$`, "an address that starts with https:// or http://")
	textList   = list(anyText, 0)
)
