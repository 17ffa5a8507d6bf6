package format

import (
	"math"
	"regexp"
	"sync"

	"github.com/rota/rota/rules"
)

// Type is a JSON type, named as JSON Schema names it.
type Type string

// The types of a value.
const (
	Object  Type = "object"
	Array   Type = "array"
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
)

// A Schema describes the values that one place in a record allows.
type Schema struct {
	Type     Type
	Nullable bool

	NonEmpty  bool // of a string or an array
	MaxLength int  // in characters; 0 for any
	Pattern   *Pattern
	Enum      []string
	Reserved  []string // strings that are refused

	Always *bool // the one value of a boolean

	Min, Max float64
	PackMax  float64 // the original format's maximum or maxItems, where rota allows more

	Items *Schema  // of an array, or the values of an object with free keys
	Keys  []string // if set, the only keys that such an object may have

	Fields []Field
	Open   bool   // unknown fields are ignored
	Tag    string // the field whose value says which variant an object is
}

// A Field is a member of an object.
type Field struct {
	Name string
	Doc  string
	Schema
	Optional bool
	Variants []string // if set, the field belongs only to objects with one of these tags
	Unless   string   // if set, the field belongs only to objects that do not have the field of this name
}

// A Pattern constrains a string.
type Pattern struct {
	Expr  string            // for editors
	Match func(string) bool // for the reader; nil if the Go type checks the text itself
	Want  string            // completes "must be"
}

func matching(expr, want string) Schema {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	return checked(expr, func(s string) bool { return compiled().MatchString(s) }, want)
}

// checked is a string that match accepts. Only editors use expr.
func checked(expr string, match func(string) bool, want string) Schema {
	return Schema{Type: String, Pattern: &Pattern{expr, match, want}}
}

func text(maxLength int) Schema { return Schema{Type: String, NonEmpty: true, MaxLength: maxLength} }

func oneOf[T ~string](values ...T) Schema {
	s := Schema{Type: String}
	for _, v := range values {
		s.Enum = append(s.Enum, string(v))
	}
	return s
}

func always(value bool) Schema { return Schema{Type: Boolean, Always: &value} }

func between(low, high float64) Schema { return Schema{Type: Integer, Min: low, Max: high} }

// count is a whole number that fits an int on any platform.
func count(low, packMax float64) Schema {
	return Schema{Type: Integer, Min: low, Max: math.MaxInt32, PackMax: packMax}
}

func amount(packMax float64) Schema {
	return Schema{Type: Number, Max: math.MaxFloat64, PackMax: packMax}
}

func list(items Schema, packMax float64) Schema {
	return Schema{Type: Array, Items: &items, PackMax: packMax}
}

func keyed(values Schema) Schema { return Schema{Type: Object, Items: &values} }

// keyedBy is an object whose keys are among the values of an enum.
func keyedBy(keys, values Schema) Schema {
	return Schema{Type: Object, Items: &values, Keys: keys.Enum}
}

func object(fields ...Field) Schema { return Schema{Type: Object, Fields: fields} }

func openObject(fields ...Field) Schema { return Schema{Type: Object, Fields: fields, Open: true} }

func (s Schema) orNull() Schema {
	s.Nullable = true
	return s
}

func (s Schema) nonEmpty() Schema {
	s.NonEmpty = true
	return s
}

func (s Schema) upTo(maxLength int) Schema {
	s.MaxLength = maxLength
	return s
}

func (s Schema) taggedBy(field string) Schema {
	s.Tag = field
	return s
}

func field(name string, s Schema, doc string) Field { return Field{Name: name, Schema: s, Doc: doc} }

func optional(name string, s Schema, doc string) Field {
	return Field{Name: name, Schema: s, Doc: doc, Optional: true}
}

// only limits a field to a variant. Apply it again for each other variant that has the field.
func only[T ~string](variant T, f Field) Field {
	f.Variants = append(f.Variants, string(variant))
	return f
}

// A Format is the schema of a whole record.
type Format struct {
	Name string
	Doc  string
	Schema
	// Handwritten formats accept an enum value in any case.
	Handwritten bool
}

const datePattern = `[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])`

// The schemas that several formats share.
var (
	recordID = matching(`^[A-Za-z0-9][A-Za-z0-9._-]{0,40}$`,
		"at most 41 letters, digits, dots, hyphens and underscores, starting with a letter or a digit")
	digest  = checked(`^[0-9a-f]{64}$`, rules.IsDigest, "a SHA-256 digest: 64 lowercase hex digits")
	date    = matching(`^`+datePattern+`$`, "a date such as 2026-03-09")
	instant = Schema{Type: String, Pattern: &Pattern{
		Expr: `^` + datePattern + `([Tt ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?([Zz]|[+-][0-9]{2}:[0-9]{2}))?$`,
	}}

	boolean      = Schema{Type: Boolean}
	anyText      = Schema{Type: String}
	nonEmptyText = text(0)
	scopeID      = text(80)
	checkName    = text(120)
	verb         = text(120)
	reference    = text(200)
	fingerprint  = text(160)
	trigger      = oneOf(rules.Scheduled, rules.Manual)
	result       = oneOf(rules.Pass, rules.Fail)
	severity     = oneOf(rules.P0, rules.P1, rules.P2, rules.P3)

	pin = object(
		field("store", text(64), `Who keeps the pinned record; "rota" for this workspace.`),
		field("key", text(256), "Its name in that store."),
		field("version", between(1, 1e9), "Its version. For the log, one more than the number of entries."),
		field("value_sha256", digest, "The SHA-256 of its RFC 8785 form."),
	)
	checksNotRun = field("checks_not_run", list(object(
		field("check", checkName, ""),
		field("reason", text(300), ""),
	), 20), "The checks that did not run, and why.")
)
