package serve

import (
	"bytes"
	_ "embed"
	"html/template"
)

var (
	//go:embed reload.js
	reloadScript []byte
	//go:embed pieces.html
	piecesText string

	pieces = template.Must(template.New("").Parse(piecesText))
)

// Shown are the details that a page has room for.
func (f *Failure) Shown() []string { return f.Details[:min(len(f.Details), 100)] }

// More counts the rest.
func (f *Failure) More() int { return len(f.Details) - len(f.Shown()) }

// enliven adds to a page the script that reloads it, leave for that script to ask
// this server, and any failure. The files on disk stay as a build makes them.
func enliven(page []byte, latest *outcome) ([]byte, error) {
	var added bytes.Buffer
	if err := pieces.ExecuteTemplate(&added, "live", latest); err != nil {
		return nil, err
	}
	before := func(mark, text string) { page = bytes.Replace(page, []byte(mark), []byte(text+mark), 1) }
	before("default-src 'none'", "connect-src 'self'; ")
	before("</header>", added.String())
	return page, nil
}
