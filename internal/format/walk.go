package format

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// A walker fills a record from JSON tokens. Its methods return only errors that
// end the reading; a value that breaks its schema becomes a fault.
type walker struct {
	scanner
	scratch   *scratch
	firstLine int
	anyCase   bool // enum values may be in any case
	path      fieldPath

	faults, excess []rules.Fault
}

// A fieldPath leads from a record to one of its values.
type fieldPath []step

type step struct {
	name  string
	index int // into a list; -1 for a name
}

func (p fieldPath) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.index >= 0:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		case i > 0:
			b.WriteString("." + s.name)
		default:
			b.WriteString(s.name)
		}
	}
	return b.String()
}

func (w *walker) enter(name string, index int) { w.path = append(w.path, step{name, index}) }
func (w *walker) leave()                       { w.path = w.path[:len(w.path)-1] }

func (w *walker) faultAt(offset int, format string, args ...any) rules.Fault {
	return rules.Fault{Field: w.path.String(), Line: w.lineAt(offset) + w.firstLine - 1, Message: fmt.Sprintf(format, args...)}
}

func (w *walker) fault(offset int, format string, args ...any) {
	w.faults = append(w.faults, w.faultAt(offset, format, args...))
}

const tooMany = "%s %s, but the original format allows only %s"

func (w *walker) checkPackLimit(offset int, b *binding, n float64, verb string) {
	if b.PackMax > 0 && n > b.PackMax {
		w.excess = append(w.excess, w.faultAt(offset, tooMany, verb, number(n), number(b.PackMax)))
	}
}

func (w *walker) value(b *binding, v reflect.Value) error {
	kind := w.PeekKind()
	if kind == 'n' && b.Nullable {
		return w.SkipValue()
	}
	if strings.IndexByte(b.kinds, byte(kind)) < 0 {
		return w.discard(fmt.Sprintf("must be %s, not %s", jsonTypes[b.Type].words, kindWords[kind]))
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if b.Type != Array && b.Type != Object {
		return w.scalar(b, v)
	}
	switch _, err := w.ReadToken(); {
	case err != nil:
		return err
	case b.Type == Array:
		return w.array(b, v)
	case b.items != nil:
		return w.keyed(b, v)
	}
	return w.object(b, v)
}

func (w *walker) array(b *binding, v reflect.Value) error {
	start := w.here()
	v.Set(b.empty)
	if w.PeekKind() != ']' {
		items := w.scratch.list(b, v.Type())
		for n := 0; w.PeekKind() != ']'; n++ {
			items.Grow(1)
			items.SetLen(n + 1)
			w.enter("", n)
			if err := w.value(b.items, items.Index(n)); err != nil {
				return err
			}
			w.leave()
		}
		v.Grow(items.Len())
		v.SetLen(items.Len())
		reflect.Copy(v, items)
	}
	if b.NonEmpty && v.Len() == 0 {
		w.fault(start, "must have at least one item")
	}
	w.checkPackLimit(start, b, float64(v.Len()), "has a length of")
	_, err := w.ReadToken()
	return err
}

// keyed reads an object with free keys into a map.
func (w *walker) keyed(b *binding, v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for w.PeekKind() != '}' {
		name, err := w.unquoted()
		if err != nil {
			return err
		}
		key.SetString(w.scratch.intern(name))
		w.enter(key.String(), -1)
		switch {
		case b.Keys != nil && !slices.Contains(b.Keys, key.String()):
			err = w.discard("is an unknown key; the keys here are " + strings.Join(b.Keys, ", "))
		case v.MapIndex(key).IsValid():
			err = w.discard(repeated)
		default:
			item.SetZero()
			err = w.value(b.items, item)
			v.SetMapIndex(key, item)
		}
		if err != nil {
			return err
		}
		w.leave()
	}
	_, err := w.ReadToken()
	return err
}

const repeated = "is given twice; keep one"

// A fieldSet holds indexes into a binding's fields.
type fieldSet uint64

func (s fieldSet) has(i int) bool { return s&(1<<i) != 0 }

func (w *walker) object(b *binding, v reflect.Value) error {
	start := w.here()
	var given fieldSet
	for i, known := -1, false; w.PeekKind() != '}'; {
		name, err := w.unquoted()
		if err != nil {
			return err
		}
		i, known = b.field(name, i+1)
		switch {
		case !known:
			w.enter(string(name), -1)
			err = w.unknown(b)
		case given.has(i):
			w.enter(b.fields[i].Name, -1)
			err = w.discard(repeated)
		default:
			w.enter(b.fields[i].Name, -1)
			given |= 1 << i
			err = w.value(b.fields[i].value, v.FieldByIndex(b.fields[i].index))
		}
		if err != nil {
			return err
		}
		w.leave()
	}
	w.complete(b, v, given, start)
	_, err := w.ReadToken()
	return err
}

// unquoted reads a name or a scalar and copies it only if it has escapes.
func (w *walker) unquoted() ([]byte, error) {
	quoted, err := w.ReadValue()
	if err != nil || quoted[0] != '"' {
		return quoted, err
	}
	if text := quoted[1 : len(quoted)-1]; bytes.IndexByte(text, '\\') < 0 {
		return text, nil
	}
	return jsontext.AppendUnquote(nil, quoted)
}

func (w *walker) unknown(b *binding) error {
	if b.Open || len(w.path) == 1 && w.path[0].name == "$schema" {
		_, err := w.skip()
		return err
	}
	names := make([]string, len(b.fields))
	for i, f := range b.fields {
		names[i] = f.Name
	}
	return w.discard("is an unknown field; the fields here are " + strings.Join(names, ", "))
}

// complete reports the fields that are missing from an object, and those of another variant.
func (w *walker) complete(b *binding, v reflect.Value, given fieldSet, start int) {
	if b.Tag == "" && given&(b.required|b.replacing) == b.required {
		return
	}
	variant, known := "", false // An unknown variant is reported at its tag.
	if b.Tag != "" {
		tag := b.fields[b.byName[b.Tag]]
		variant = v.FieldByIndex(tag.index).String()
		known = slices.Contains(tag.Enum, variant)
	}
	for i, f := range b.fields {
		belongs := f.Variants == nil || slices.Contains(f.Variants, variant)
		w.enter(f.Name, -1)
		switch {
		case f.Unless != "" && given.has(b.byName[f.Unless]):
			if given.has(i) {
				w.fault(start, "cannot be given together with %s", f.Unless)
			}
		case belongs && !f.Optional && !given.has(i):
			w.fault(start, "is missing; add it")
		case !belongs && given.has(i) && known:
			w.fault(start, "belongs only where %s is %s", b.Tag, strings.Join(f.Variants, " or "))
		}
		w.leave()
	}
}

// discard reports a fault in the next value and skips it.
func (w *walker) discard(message string) error {
	start := len(w.text) - len(bytes.TrimLeft(w.text[w.here():], ", \t\r\n"))
	strays, err := w.skip()
	fault := w.faultAt(start, "%s", message)
	fault.Strays = strays
	w.faults = append(w.faults, fault)
	return err
}

// skip skips the next value and returns the strings in it, except field names.
func (w *walker) skip() (strays []string, err error) {
	for depth := w.StackDepth(); ; {
		token, err := w.ReadToken()
		if err != nil {
			return nil, err
		}
		if w.StackDepth() > maxDepth {
			return nil, tooDeep(w.lineAt(w.here()) + w.firstLine - 1)
		}
		if inside, n := w.StackIndex(w.StackDepth()); token.Kind() == '"' && (inside != '{' || n%2 == 0) {
			strays = append(strays, token.String())
		}
		if w.StackDepth() <= depth {
			return strays, nil
		}
	}
}
