package workspace

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

const (
	contentDir    = "content"
	checklistsDir = "checklists"
)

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
		case entry.IsDir() || hidden(entry.Name()) || extension(file) != ".md":
			return nil
		}
		page, text, err := readMarkdown(r, file, frontMatter)
		if err != nil {
			return r.describe(file, err)
		}
		if page.Record != nil {
			page.Record.Name = strings.TrimPrefix(strings.TrimSuffix(file, path.Ext(file)), contentDir+"/")
			page.Record.Markdown = text
		}
		page.Path = file
		pages = append(pages, page)
		return nil
	}))
	return pages
}

// If a blank line follows the dashes, they are a horizontal rule, not front matter.
var frontMatterBlock = regexp.MustCompile(`(?ms)\A---[ \t]*\n(|[^\n].*?)^(?:---|\.\.\.)[ \t]*$\n?`)

// readMarkdown returns a file's front matter, which is optional, and the rest.
func readMarkdown[T any](r *reader, file string, decode decoder[T]) (head rules.File[T], rest string, err error) {
	content, err := r.content(file)
	if err != nil {
		return head, "", err
	}
	text, err := format.Text(content)
	if err != nil {
		return format.Unreadable[T](err), "", nil
	}
	block := frontMatterBlock.FindSubmatch(text)
	if block == nil {
		return rules.File[T]{Record: new(T)}, string(text), nil
	}
	head, err = decode(block[1], format.YAML, 2)
	return head, string(text[len(block[0]):]), err
}

// checklists returns checklists/*.md.
func (r *reader) checklists() (all []rules.File[rules.Checklist]) {
	for _, file := range r.filesIn(checklistsDir, ".md") {
		list, text, err := readMarkdown(r, file, checklistFrontMatter)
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
