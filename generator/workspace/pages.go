package workspace

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/rota/rota/generator/workspace/internal/decode"
	"github.com/rota/rota/rules"
)

const contentDir = "content"

// pages returns content/**/*.md.
func (r *reader) pages() []rules.File[rules.Page] {
	var pages []rules.File[rules.Page]
	r.fail(fs.WalkDir(r.root.FS(), contentDir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case file == contentDir && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return r.describe(file, err)
		case entry.IsDir() && hidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || hidden(entry.Name()) || ending(file) != ".md":
			return nil
		}
		page, err := r.page(file)
		if err != nil {
			return r.describe(file, err)
		}
		page.Path = file
		pages = append(pages, page)
		return nil
	}))
	return pages
}

// A blank line after the dashes makes them a rule across the page instead.
var frontMatterBlock = regexp.MustCompile(`(?ms)\A---[ \t]*\n(|[^\n].*?)^(?:---|\.\.\.)[ \t]*$\n?`)

func (r *reader) page(file string) (rules.File[rules.Page], error) {
	page := rules.File[rules.Page]{Record: new(rules.Page)}
	content, err := r.content(file)
	if err != nil {
		return page, err
	}
	text, err := decode.Text(content)
	if err != nil {
		return decode.Unreadable[rules.Page](err), nil
	}
	if block := frontMatterBlock.FindSubmatch(text); block != nil {
		if page, err = frontMatter.Decode(block[1], decode.YAML, 2); err != nil || page.Record == nil {
			return page, err
		}
		text = text[len(block[0]):]
	}
	page.Record.Name = strings.TrimPrefix(strings.TrimSuffix(file, path.Ext(file)), contentDir+"/")
	page.Record.Markdown = string(text)
	return page, nil
}
