package format

import "github.com/rota/rota/internal/permalink"

// Portfolio is the format of portfolio.yaml. That is in no workspace, and so is not one of the [Kinds].
var Portfolio = &Format{Name: "portfolio", Doc: "portfolio.yaml: the projects of one site.", Handwritten: true, Schema: object(
	optional("title", anyText.upTo(200).orNull(), "The site's title."),
	optional("base_url", webAddress.orNull(), "Where the site is published. It makes the links of feeds and exports absolute."),
	optional("snippets", boolean, "Whether the projects that have snippets: true show their code here too."),
	field("projects", list(object(
		field("name", matching(permalink.ProjectPattern, permalink.ProjectRule), "Its name on the site, and its folder there."),
		optional("group", anyText.upTo(100).orNull(), "What the table of projects can be filtered by, such as a team."),
		optional("path", nonEmptyText, "Its workspace or its repository on this machine, from the folder of this file. Give this or git."),
		optional("git", nonEmptyText, "The address of its repository, as git clone takes it."),
		optional("branch", nonEmptyText, "With git, the branch that has the records. By default, the repository's default branch."),
		optional("dir", nonEmptyText, `With git, the workspace's folder in that branch: by default .review, and "." for a records branch.`),
		optional("checkout_at", nonEmptyText, `With dir ".", where the project checks its records branch out. By default, .review.`),
	), 0).nonEmpty(), ""),
)}
