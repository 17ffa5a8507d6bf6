package format

import (
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonTypes has the kinds of token that start a value of each type, and its name in a message.
var jsonTypes = map[Type]struct{ kinds, words string }{
	Object: {"{", "an object of keys and values"}, Array: {"[", "a list"}, String: {`"`, "text"},
	Integer: {"0", "a whole number"}, Number: {"0", "a number"}, Boolean: {"tf", "true or false"},
}

var kindWords = map[jsontext.Kind]string{
	'{': "an object", '[': "a list", '"': "text", '0': "a number", 't': "true", 'f': "false", 'n': "null",
}

// scalar stores a token of the right type even if its value is invalid, because some
// rules also check records that break their schema.
func (w *walker) scalar(b *binding, v reflect.Value) error {
	text, err := w.unquoted()
	switch {
	case err != nil:
		return err
	case b.Type == String:
		w.str(b, w.scratch.intern(text), v)
	case b.Type == Boolean:
		v.SetBool(text[0] == 't')
		if b.Always != nil && v.Bool() != *b.Always {
			w.fault(w.here(), "must be %t", *b.Always)
		}
	default:
		w.num(b, w.scratch.intern(text), v)
	}
	return nil
}

func (w *walker) str(b *binding, s string, v reflect.Value) {
	if w.anyCase {
		if i := slices.IndexFunc(b.Enum, func(e string) bool { return strings.EqualFold(e, s) }); i >= 0 {
			s = b.Enum[i]
		}
	}
	var unparsed error
	if v.Kind() == reflect.String {
		v.SetString(s)
	} else {
		unparsed = v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(s))
	}
	switch at := w.here(); {
	case b.NonEmpty && s == "":
		w.fault(at, "must not be empty")
	case b.MaxLength > 0 && len(s) > b.MaxLength && utf8.RuneCountInString(s) > b.MaxLength:
		w.fault(at, "has %d characters; shorten it to %d", utf8.RuneCountInString(s), b.MaxLength)
	case b.Enum != nil && !slices.Contains(b.Enum, s):
		w.fault(at, "is %.80q, but must be %s", s, strings.Join(b.Enum, " or "))
	case slices.Contains(b.Reserved, s):
		w.fault(at, "is %q, which is reserved for a check's result; choose another name", s)
	case b.Pattern != nil && b.Pattern.Match != nil && !b.Pattern.Match(s):
		w.fault(at, "is %.80q, but must be %s", s, b.Pattern.Want)
	case unparsed != nil:
		w.fault(at, "%v", unparsed)
	}
}

func (w *walker) num(b *binding, text string, v reflect.Value) {
	n, _ := strconv.ParseFloat(text, 64) // Out of range is ±Inf, which is out of bounds below.
	switch at := w.here(); {
	case b.Type == Integer && n != math.Trunc(n):
		w.fault(at, "is %.40s, but must be a whole number", text)
	case b.Min == b.Max && n != b.Min:
		w.fault(at, "is %.40s, but this version of rota reads only %s", text, number(b.Min))
	case n < b.Min:
		w.fault(at, "is %.40s, but must be at least %s", text, number(b.Min))
	case n > b.Max:
		w.fault(at, "is %.40s, but must be at most %s", text, number(b.Max))
	case b.Type == Integer:
		v.SetInt(int64(n))
	default:
		v.SetFloat(n)
	}
	w.checkPackLimit(w.here(), b, n, "is")
}

func number(n float64) string { return strconv.FormatFloat(n, 'g', 15, 64) }
