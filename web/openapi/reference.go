package openapi

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const documentPath = "/openapi.json"

// Routes returns the document's and the reference's routes, which describe the table.
func Routes(table []door.Route, framer page.Framer) []door.Route {
	// Stale notes fail a test, and are no reason to withhold the rest.
	document := sync.OnceValue(func() *Document {
		d, _ := Describe(table)
		return d
	})
	text := sync.OnceValues(func() ([]byte, error) { return json.Marshal(document()) })
	return []door.Route{
		{Method: http.MethodGet, Path: documentPath, Access: door.Public, Handler: func(c echo.Context) error {
			body, err := text()
			if err != nil {
				return err
			}
			return c.JSONBlob(http.StatusOK, body)
		}},
		{Method: http.MethodGet, Path: "/reference", Access: door.Public, Handler: func(c echo.Context) error {
			var f page.Frame
			if door.Person(c).ID != 0 {
				var err error
				if f, err = framer.Frame(c, 0); err != nil {
					return err
				}
			}
			return page.Render(c, http.StatusOK, referencePage(f, document(), c.Scheme()+"://"+c.Request().Host))
		}},
	}
}

// row is a line of a table of fields.
type row struct {
	name, text string
	kind       kind
	remark     string
}

// kind words a schema as a prefix such as "list of", a name that may be a type's, and a suffix.
type kind struct {
	before, name, after string
	isType              bool
}

func kindOf(s *jsonschema.Schema) kind {
	name := s.Type
	if len(s.Types) > 0 {
		name = s.Types[0]
	}
	switch {
	case len(s.AnyOf) > 0:
		k := kindOf(s.AnyOf[0])
		k.after = " or null"
		return k
	case s.Ref != "":
		return kind{name: strings.TrimPrefix(s.Ref, schemaPrefix), isType: true}
	case s.Items != nil:
		k := kindOf(s.Items)
		k.before = "list of " + k.before
		return k
	case s.AdditionalProperties != nil:
		k := kindOf(s.AdditionalProperties)
		k.before = "map of " + k.before
		return k
	case s.ContentEncoding != "":
		return kind{name: s.ContentEncoding}
	case s.Format == "date-time":
		return kind{name: "time"}
	case name == "":
		return kind{name: "any"}
	case len(s.Types) > 1:
		return kind{name: name, after: " or null"}
	}
	return kind{name: name}
}

func fieldRows(s *jsonschema.Schema) (rows []row) {
	for _, name := range s.PropertyOrder {
		r := row{name: name, text: s.Properties[name].Description, kind: kindOf(s.Properties[name])}
		if len(s.Required) > 0 && !slices.Contains(s.Required, name) {
			r.remark = "may be absent"
		}
		rows = append(rows, r)
	}
	return rows
}

// requestRows has the parameters, and then the body's fields.
func (o *Operation) requestRows() (rows []row) {
	for _, p := range o.Parameters {
		r := row{p.Name, p.Description, kindOf(p.Schema), "in the " + p.In}
		if p.Required && p.In != "path" {
			r.remark += ", required"
		}
		rows = append(rows, r)
	}
	if o.Body != nil && o.Body.Content[jsonType].Schema != nil {
		rows = append(rows, fieldRows(o.Body.Content[jsonType].Schema)...)
	}
	return rows
}

func (o *Operation) answer() kind {
	switch s := o.Responses["200"].Content[jsonType].Schema; {
	case s == nil:
		return kind{name: "the file's bytes"}
	case s.Ref == "" && len(s.Properties) == 0 && s.Type == "object":
		return kind{name: "an empty object"}
	default:
		return kindOf(s)
	}
}

// command is a call with the examples' values, or empty where a value has no example.
func (o *Operation) command(server string) string {
	address := o.path
	for _, p := range o.Parameters {
		if value, ok := p.Example.(string); ok && p.In == "path" {
			address = strings.Replace(address, "{"+p.Name+"}", value, 1)
		} else if p.Required {
			return ""
		}
	}
	if o.Body == nil || len(o.Security) < 2 || o.Body.Content[jsonType].Example == nil {
		return ""
	}
	var sent strings.Builder
	encoder := json.NewEncoder(&sent)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(o.Body.Content[jsonType].Example) // It was read from YAML.
	quoted := strings.ReplaceAll(strings.TrimSpace(sent.String()), "'", `'\''`)
	return `curl -H "Authorization: Bearer $KEY" ` + server + address + " \\\n  -d '" + quoted + "'"
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func anchor(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "-")) }
