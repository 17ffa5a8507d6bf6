package format

// Config is the format of rota.yaml.
var Config = &Format{Name: "config", Doc: "rota.yaml: the site's settings, owners and check commands.", Handwritten: true, Schema: object(
	optional("format", between(1, 1), "The version of this format."),
	optional("title", anyText.orNull(), "The site's title."),
	optional("repo_url", webAddress.orNull(), "Where the repository is browsed."),
	optional("base_url", webAddress.orNull(), "Where the site is published. It makes the feed's links absolute."),
	optional("scopes", keyed(object(
		optional("owner", anyText.orNull(), "Who acts on the scope's findings."),
		optional("files", anyText.orNull(), "A glob of the scope's files, where its selector is not one."),
	)), "By scope id."),
	optional("checks", keyed(object(
		optional("use", someText, "A preset that fills in the other keys."),
		optional("run", words, "The command, as an argv."),
		optional("files", someText, "A glob of the scope's files that it reads."),
		optional("format", oneOf("sarif", "junit", "checkstyle", "codeclimate", "lines", "json", "result", "exit"), "The format of its report."),
		optional("stream", oneOf("stdout", "stderr"), "Where the report comes."),
		optional("version", words, "The command that prints its version."),
		optional("config", words, "Globs of its configuration files."),
		optional("exit_codes", list(count(0, 0), 0), "The exit codes of a real run."),
		optional("broken_rules", words, "Rules whose findings mean that the tool failed."),
		optional("broken_output", words, "Regular expressions for output that means the same."),
		optional("expect_output", words, "Regular expressions for output whose absence means the same."),
		optional("no_tests_ok", boolean, "Whether an empty JUnit report is a clean one."),
		optional("setup", words, "A command that prepares a fresh checkout."),
		optional("timeout", someText, "Such as 10m."),
		optional("severity", keyed(severity), "By rule glob."),
		optional("repeatable", boolean, "False for a person's or a model's review."),
	)), "By the name that the catalog gives the check."),
	optional("source_hosts", words, "The hosts that a standard's source may be on."),
	optional("risk", riskRules, "What a change to some files needs of its review."),
	optional("waivers", waivers, "Limits on closing a finding without a fix."),
)}

// FrontMatter is the format of the head of a Markdown page.
var FrontMatter = &Format{Name: "front matter", Handwritten: true, Schema: openObject(
	optional("title", anyText.orNull(), ""),
)}

// Churn is the format of the file that --churn names.
var Churn = &Format{Name: "churn", Schema: keyed(amount(0))}

var (
	webAddress = matching(`^(https?://[^/\s]+(/\S*)?)?$`, "an address that starts with https:// or http://")
	words      = list(anyText, 0)
)
