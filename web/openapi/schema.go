package openapi

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"sparkler/classroom/draft"
)

const schemaPrefix = "#/components/schemas/"

// direction says who writes a value. The server reads a missing field as its zero, and writes a nil list as null.
type direction bool

const sent, received direction = true, false

// schemaOf describes a Go type as package json treats it.
func (b *builder) schemaOf(t reflect.Type, way direction) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[draft.Text]():
		return &jsonschema.Schema{Type: "string"}
	case reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{}
	case reflect.TypeFor[[]byte]():
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		b.fail("%s writes its own JSON, so schemaOf needs a case for it", t)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return b.schemaOf(t.Elem(), way)
	case reflect.Slice, reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: b.valueOf(t.Elem(), way)}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: b.valueOf(t.Elem(), way)}
	case reflect.Struct:
		return b.named(t, way)
	}
	s, err := jsonschema.ForType(t, nil)
	if err != nil {
		b.fail("%v", err)
		return &jsonschema.Schema{}
	}
	if s.Type == "integer" && t.Size() == 8 && s.Minimum == nil && way == received {
		s.Minimum, s.Maximum = new(float64(-maxExact)), new(float64(maxExact))
	}
	return s
}

// maxExact is the largest whole number that every reader of JSON keeps.
const maxExact = 1<<53 - 1

// valueOf is schemaOf for a place where nil is written as null.
func (b *builder) valueOf(t reflect.Type, way direction) *jsonschema.Schema {
	s := b.schemaOf(t, way)
	switch kind := t.Kind(); {
	case way == received, kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map, t == reflect.TypeFor[draft.Text]():
	case s.Ref != "":
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s, {Type: "null"}}}
	case s.Type != "":
		s.Type, s.Types = "", []string{s.Type, "null"}
	}
	return s
}

// named refers to a struct's schema, which it adds to the document once.
func (b *builder) named(t reflect.Type, way direction) *jsonschema.Schema {
	if t.Name() == "" {
		return b.object(t, way)
	}
	name := title(t.Name())
	if pkg := path.Base(t.PkgPath()); !slices.Contains([]string{"api", "grader", "pages", "exercises", "door"}, pkg) {
		name = title(pkg) + name
	}
	if way == received {
		name += "Input"
	}
	if other, ok := b.types[name]; !ok {
		b.types[name] = t
		b.doc.Components.Schemas[name] = b.object(t, way)
	} else if other != t {
		b.fail("%s and %s are both named %s", t, other, name)
	}
	return &jsonschema.Schema{Ref: schemaPrefix + name}
}

func title(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func (b *builder) object(t reflect.Type, way direction) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	b.addFields(s, t, way, true)
	return s
}

// addFields adds a struct's fields, with those that it embeds.
func (b *builder) addFields(s *jsonschema.Schema, t reflect.Type, way direction, present bool) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			inner, isPointer := field.Type, field.Type.Kind() == reflect.Pointer
			if isPointer {
				inner = inner.Elem()
			}
			b.addFields(s, inner, way, present && !isPointer)
			continue
		case !field.IsExported() || name == "-":
			continue
		case name == "":
			name = field.Name
		}
		optional := strings.Contains(options, "omit")
		if _, hidden := s.Properties[name]; !hidden {
			s.PropertyOrder = append(s.PropertyOrder, name)
			if way == sent && present && !optional {
				s.Required = append(s.Required, name)
			}
		}
		if optional {
			s.Properties[name] = b.schemaOf(field.Type, way)
		} else {
			s.Properties[name] = b.valueOf(field.Type, way)
		}
		s.Properties[name].Description = b.notes.Fields[t.String()][name]
		b.used[t.String()+"."+name] = true
	}
}
