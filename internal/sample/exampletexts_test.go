package sample_test

import "github.com/rota/rota/rules"

// exampleRules are what the example's invented checks say of their rules.
var exampleRules = map[string]rules.RuleText{
	"ignored-error": {
		Summary: "An error that a function returns is not checked.", URL: "https://lint.example.org/rules/ignored-error",
		Description: "A file that was written may report a full disk only when it is closed. Return the error, or say why it cannot matter.",
	},
	"local-time": {
		Summary: "A time is built in the machine's own zone.", URL: "https://lint.example.org/rules/local-time",
		Description: "The result then depends on where the program runs.\n\nUse `time.UTC`, or the zone of the station:\n\n" +
			"```go\ntime.Date(year, month, day, 0, 0, 0, 0, station.Zone)\n```",
	},
	"unused":     {Summary: "A parameter is never read.", URL: "https://lint.example.org/rules/unused"},
	"complexity": {Summary: "A function has too many branches to test them all.", URL: "https://lint.example.org/rules/complexity"},
	"sql-concat": {
		Summary: "A query is put together from text that a user controls.", URL: "https://security.example.org/rules/sql-concat",
		Description: "Whoever chooses that text can change what the query does. Pass it as a parameter instead.",
	},
	"no-timeout": {
		Summary: "An HTTP client can wait for ever.", URL: "https://security.example.org/rules/no-timeout",
		Description: "A server that never answers holds the connection and its goroutine. Set `Timeout`, or pass a context with a deadline.",
	},
	"unbounded-read": {Summary: "Input of any size is read into memory.", URL: "https://security.example.org/rules/unbounded-read"},
	"file-mode":      {Summary: "A file is created with more permissions than it needs.", URL: "https://security.example.org/rules/file-mode"},
	"dead-link":      {Summary: "A link leads to a page that does not exist."},
	"dead-anchor":    {Summary: "A link names a heading that its page does not have."},
	"keyboard":       {Summary: "The keyboard's focus cannot leave a control.", URL: "https://access.example.org/rules/keyboard"},
	"contrast":       {Summary: "Text has too little contrast with its background.", URL: "https://access.example.org/rules/contrast"},
	"image-alt":      {Summary: "An image has no text for those who cannot see it.", URL: "https://access.example.org/rules/image-alt"},
	"heading-order":  {Summary: "Headings must go down one level at a time.", URL: "https://access.example.org/rules/heading-order"},
}

// exampleTexts are what its tests and its design review say of their findings, by title.
var exampleTexts = map[string]rules.FindingTexts{
	"High water is an hour out when the clocks change": {
		Message: "High water is an hour out when the clocks change\n    on 29 March: got 05:12, want 06:12\n    on 25 October: got 19:40, want 18:40",
	},
	"Heights below chart datum lose their sign": {
		Message: "Heights below chart datum lose their sign\n    at the lowest spring tide: got 0.20 m, want -0.20 m",
	},
	"Saving an alert shows no confirmation": {
		Description: "After Save the form stays as it was, so there is no way to tell that it worked. A second click saves the alert twice.",
		Suggestion:  "Show \"Alert saved\" beside the button, and disable the button until the form changes.",
	},
	"Metres and feet appear in one form": {
		Description: "The threshold is typed in metres, but the preview below it gives the next tide in feet.",
		Suggestion:  "Use the unit from the reader's settings in both places.",
	},
}
