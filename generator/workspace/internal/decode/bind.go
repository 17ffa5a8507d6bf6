package decode

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/rota/rota/generator/workspace/internal/schema"
)

// A binding ties a schema to the Go type that holds its values.
type binding struct {
	*schema.Schema
	items  *binding
	fields []boundField
	byName map[string]int // into fields
}

type boundField struct {
	*schema.Field
	value *binding
	index []int // in the struct
}

// bind panics if the type lacks a field of the schema: that is a mistake in
// rota, and the first test to read such a record meets it.
func bind(s *schema.Schema, t reflect.Type) *binding {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	b := &binding{Schema: s, byName: map[string]int{}}
	if s.Items != nil {
		b.items = bind(s.Items, t.Elem())
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		field := structField(t, f.Name)
		b.fields = append(b.fields, boundField{f, bind(&f.Schema, field.Type), field.Index})
		b.byName[f.Name] = i
	}
	return b
}

func structField(t reflect.Type, name string) reflect.StructField {
	for _, field := range reflect.VisibleFields(t) {
		if tagged, _, _ := strings.Cut(field.Tag.Get("json"), ","); tagged == name {
			return field
		}
	}
	panic(fmt.Sprintf("decode: %v has no field %q", t, name))
}
