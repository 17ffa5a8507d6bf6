package format

import (
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONSchema returns the format as a self-contained JSON Schema, draft 2020-12.
func (f *Format) JSONSchema() ([]byte, error) {
	doc := describe(f.Schema, f.Doc)
	doc.Properties = slices.Insert(doc.Properties, 0, property{"$schema", &document{Description: "For editors; rota ignores it."}})
	doc.Dialect, doc.Title = "https://json-schema.org/draft/2020-12/schema", "rota "+f.Name
	text, err := json.Marshal(doc, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

// A document is the part of JSON Schema that the formats need.
type document struct {
	Dialect     string     `json:"$schema,omitzero"`
	Title       string     `json:"title,omitzero"`
	Description string     `json:"description,omitzero"`
	Type        any        `json:"type,omitzero"` // a Type, or a list of them
	Const       *bool      `json:"const,omitzero"`
	Enum        []*string  `json:"enum,omitzero"`
	Not         *document  `json:"not,omitzero"`
	MinLength   int        `json:"minLength,omitzero"`
	MaxLength   int        `json:"maxLength,omitzero"`
	Pattern     string     `json:"pattern,omitzero"`
	Minimum     *float64   `json:"minimum,omitzero"`
	Maximum     *float64   `json:"maximum,omitzero"`
	MinItems    int        `json:"minItems,omitzero"`
	Items       *document  `json:"items,omitzero"`
	Required    []string   `json:"required,omitzero"`
	Properties  properties `json:"properties,omitzero"`
	Additional  *document  `json:"additionalProperties,omitzero"`
	Keys        *document  `json:"propertyNames,omitzero"`
	AllOf       []document `json:"allOf,omitzero"`
	If          *document  `json:"if,omitzero"`
	Then        *document  `json:"then,omitzero"`
	Else        *document  `json:"else,omitzero"`
}

// nothing is the schema that matches no value.
var nothing = new(document)

func (d *document) MarshalJSONTo(enc *jsontext.Encoder) error {
	if d == nothing {
		return enc.WriteToken(jsontext.False)
	}
	type plain document
	return json.MarshalEncode(enc, (*plain)(d))
}

// properties keep the order of the record's fields, because editors suggest them in that order.
type properties []property

type property struct {
	name   string
	schema *document
}

func (ps properties) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, p := range ps {
		if err := enc.WriteToken(jsontext.String(p.name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, p.schema); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

func describe(s Schema, doc string) *document {
	d := &document{Description: doc, Type: s.Type, Const: s.Always, MaxLength: s.MaxLength, Enum: enum(s.Enum...)}
	if s.Nullable {
		d.Type = []Type{s.Type, "null"}
		if d.Enum != nil {
			d.Enum = append(d.Enum, nil)
		}
	}
	switch s.Type {
	case String:
		if s.NonEmpty {
			d.MinLength = 1
		}
		if s.Pattern != nil {
			d.Pattern = s.Pattern.Expr
		}
		if s.Reserved != nil {
			d.Not = &document{Enum: enum(s.Reserved...)}
		}
	case Integer, Number:
		if s.Min > -math.MaxFloat64 {
			d.Minimum = &s.Min
		}
		if s.Max < math.MaxFloat64 {
			d.Maximum = &s.Max
		}
	case Array:
		d.Items = describe(*s.Items, "")
		if s.NonEmpty {
			d.MinItems = 1
		}
	case Object:
		d.describeFields(s)
	case Boolean:
	}
	return d
}

func (d *document) describeFields(s Schema) {
	switch {
	case s.Items != nil:
		d.Additional = describe(*s.Items, "")
		if s.Keys != nil {
			d.Keys = &document{Enum: enum(s.Keys...)}
		}
	case !s.Open:
		d.Additional = nothing
	}
	for _, f := range s.Fields {
		d.Properties = append(d.Properties, property{f.Name, describe(f.Schema, f.Doc)})
		switch {
		case f.Variants != nil:
			clause := document{
				If:   &document{Properties: properties{{s.Tag, &document{Enum: enum(f.Variants...)}}}},
				Else: &document{Properties: properties{{f.Name, nothing}}},
			}
			if !f.Optional {
				clause.Then = &document{Required: []string{f.Name}}
			}
			d.AllOf = append(d.AllOf, clause)
		case f.Unless != "":
			clause := document{If: &document{Required: []string{f.Unless}}, Then: &document{Properties: properties{{f.Name, nothing}}}}
			if !f.Optional {
				clause.Else = &document{Required: []string{f.Name}}
			}
			d.AllOf = append(d.AllOf, clause)
		case !f.Optional:
			d.Required = append(d.Required, f.Name)
		}
	}
}

func enum(values ...string) (pointers []*string) {
	for _, v := range values {
		pointers = append(pointers, &v)
	}
	return pointers
}
