package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"regexp"
	"strconv"
	"text/template"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

//go:embed *.tmpl
var templateFiles embed.FS

var yamlTemplates = template.Must(template.New("").
	Funcs(template.FuncMap{"text": yamlText, "json": jsonText}).ParseFS(templateFiles, "*.yaml.tmpl"))

// Files are the files of a workspace, by slash-separated path.
type Files map[string][]byte

// Files returns the plan as a workspace.
func (p *Plan) Files() (Files, error) {
	files := Files{}
	err := errors.Join(files.addCatalog(&p.Catalog), files.addYAML("schedule.yaml", p.Schedule), files.addYAML("rota.yaml", p.Config))
	return files, err
}

// addCatalog also saves a copy in pins/, so that the schedule still finds this version after an edit.
func (f Files) addCatalog(catalog *rules.Catalog) error {
	return errors.Join(f.addYAML("catalog.yaml", catalog), f.addJSON("pins/"+rules.Digest(catalog)+".json", catalog))
}

func (f Files) addYAML(name string, record any) error {
	var text bytes.Buffer
	err := yamlTemplates.ExecuteTemplate(&text, name+".tmpl", record)
	f[name] = text.Bytes()
	return err
}

func (f Files) addJSON(name string, record any) error {
	text, err := json.Marshal(record, jsontext.WithIndent("  "))
	f[name] = append(text, '\n')
	return err
}

var (
	plain   = regexp.MustCompile(`^[A-Za-z]([\w./+*~-]|[ :][\w.])*$`)
	keyword = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// yamlText quotes text unless it is certainly safe without. YAML reads all of Go's escapes.
func yamlText(text string) string {
	if plain.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// jsonText writes a number, a time or null, which YAML reads as JSON does.
func jsonText(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
