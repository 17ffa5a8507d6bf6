package format

import (
	"fmt"
	"reflect"
	"strings"
)

// A binding ties a schema to the Go type that holds its values.
type binding struct {
	*Schema
	kinds     string // from jsonTypes
	items     *binding
	fields    []boundField
	byName    map[string]int // into fields
	required  fieldSet
	replacing fieldSet      // the fields that others name in Unless
	empty     reflect.Value // of a list
}

// field returns the index of a field. Most records have them in order, so it tries a guess first.
func (b *binding) field(name []byte, guess int) (int, bool) {
	if guess < len(b.fields) && b.fields[guess].Name == string(name) {
		return guess, true
	}
	i, known := b.byName[string(name)]
	return i, known
}

type boundField struct {
	*Field
	value *binding
	index []int // in the struct
}

// bind panics if the type is missing a field of the schema. That is a bug in rota,
// and any test that reads such a record finds it.
func bind(s *Schema, t reflect.Type) *binding {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	b := &binding{Schema: s, kinds: jsonTypes[s.Type].kinds, byName: map[string]int{}}
	if s.Type == Array {
		b.empty = reflect.MakeSlice(t, 0, 0)
	}
	if s.Items != nil {
		b.items = bind(s.Items, t.Elem())
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		field := structField(t, f.Name)
		b.fields = append(b.fields, boundField{f, bind(&f.Schema, field.Type), field.Index})
		b.byName[f.Name] = i
		if !f.Optional {
			b.required |= 1 << i
		}
	}
	for _, f := range s.Fields {
		if f.Unless != "" {
			b.replacing |= 1 << b.byName[f.Unless]
		}
	}
	return b
}

func structField(t reflect.Type, name string) reflect.StructField {
	for _, field := range reflect.VisibleFields(t) {
		if tagged, _, _ := strings.Cut(field.Tag.Get("json"), ","); tagged == name {
			return field
		}
	}
	panic(fmt.Sprintf("format: %v has no field %q", t, name))
}
