// Package openapi makes the OpenAPI document of Sparkler's own JSON API, and the reference page
// that shows it. Routes, rights, limits and schemas come from the route table and the handlers'
// types. The words, examples and parameters come from notes.yaml, which must match them.
package openapi

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"sparkler/web/door"
)

//go:embed notes.yaml
var notesText []byte

// notes are what the code cannot say.
type notes struct {
	Introduction string
	Groups       []struct {
		Name, Text string
		Routes     []routeNote
	}
	Parameters map[string]parameterNote
	Errors     map[int]string
	// Fields describes fields by their Go type and their name in JSON.
	Fields map[string]map[string]string
}

type routeNote struct {
	Route, ID, Summary, Text string
	Parameters               []string
	Example                  any
	// Statuses are further ones that come with the usual answer.
	Statuses map[int]string
}

type parameterNote struct {
	Name, In, Type, Text string
	Required             bool
	Example              any
}

// Document is an OpenAPI 3.1 document.
type Document struct {
	OpenAPI string `json:"openapi"`
	Info    struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	} `json:"info"`
	Tags       []*tag                           `json:"tags"`
	Paths      map[string]map[string]*Operation `json:"paths"`
	Components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		Responses       map[string]response           `json:"responses"`
		SecuritySchemes map[string]map[string]string  `json:"securitySchemes"`
	} `json:"components"`
}

type tag struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	operations  []*Operation
}

// Operation is one route.
type Operation struct {
	ID          string                `json:"operationId"`
	Summary     string                `json:"summary"`
	Description string                `json:"description,omitempty"`
	Tags        []string              `json:"tags"`
	Security    []map[string][]string `json:"security"`
	Parameters  []parameter           `json:"parameters,omitempty"`
	Body        *body                 `json:"requestBody,omitempty"`
	Responses   map[string]response   `json:"responses"`
	// Callers says in words who may call it.
	Callers      string `json:"x-callers"`
	method, path string
}

type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description"`
	Required    bool               `json:"required,omitempty"`
	Schema      *jsonschema.Schema `json:"schema"`
	Example     any                `json:"example,omitempty"`
}

type body struct {
	Description string           `json:"description"`
	Required    bool             `json:"required"`
	Content     map[string]media `json:"content"`
}

type response struct {
	Ref         string           `json:"$ref,omitempty"`
	Description string           `json:"description,omitempty"`
	Content     map[string]media `json:"content,omitempty"`
}

type media struct {
	Schema  *jsonschema.Schema `json:"schema"`
	Example any                `json:"example,omitempty"`
}

const jsonType, bytesType = "application/json", "application/octet-stream"

func anyBytes() map[string]media {
	return map[string]media{bytesType: {Schema: &jsonschema.Schema{Type: "string", Format: "binary"}}}
}

type builder struct {
	doc    *Document
	notes  notes
	types  map[string]reflect.Type
	used   map[string]bool
	faults []error
}

func (b *builder) fail(format string, args ...any) {
	b.faults = append(b.faults, fmt.Errorf(format, args...))
}

// Describe makes the document of a route table. Its error lists where the notes and the code
// differ, and the document then has the rest.
func Describe(table []door.Route) (*Document, error) {
	d := &Document{OpenAPI: "3.1.0", Paths: map[string]map[string]*Operation{}}
	b := &builder{doc: d, types: map[string]reflect.Type{}, used: map[string]bool{}}
	decoder := yaml.NewDecoder(bytes.NewReader(notesText))
	decoder.KnownFields(true)
	if err := decoder.Decode(&b.notes); err != nil {
		return d, err
	}
	d.Info.Title, d.Info.Version, d.Info.Description = "Sparkler", "1", b.notes.Introduction
	d.Components.Schemas, d.Components.Responses = map[string]*jsonschema.Schema{}, map[string]response{}
	d.Components.SecuritySchemes = map[string]map[string]string{
		"key":    {"type": "http", "scheme": "bearer"},
		"cookie": {"type": "apiKey", "in": "cookie", "name": door.CookieName},
	}
	for status, text := range b.notes.Errors {
		schema := b.schemaOf(reflect.TypeFor[door.Refusal](), sent)
		d.Components.Responses[strconv.Itoa(status)] = response{Description: text, Content: map[string]media{jsonType: {Schema: schema}}}
	}
	for _, group := range b.notes.Groups {
		t := &tag{Name: group.Name, Description: group.Text}
		d.Tags = append(d.Tags, t)
		for _, note := range group.Routes {
			if at := slices.IndexFunc(table, func(r door.Route) bool { return r.String() == note.Route }); at >= 0 {
				t.operations = append(t.operations, b.add(table[at], note, t.Name))
			} else {
				b.fail("notes.yaml has %s, which is no route", note.Route)
			}
		}
	}
	b.checkWhole(table)
	return d, errors.Join(b.faults...)
}

func (b *builder) checkWhole(table []door.Route) {
	for _, route := range table {
		own := route.JSON != nil || route.Protocol == nil && strings.HasPrefix(route.Path, "/api/")
		if own && route.Method != http.MethodHead && b.doc.Of(route) == nil {
			b.fail("%s is not in web/openapi/notes.yaml", route)
		}
	}
	for goType, fields := range b.notes.Fields {
		for name := range fields {
			if !b.used[goType+"."+name] {
				b.fail("notes.yaml describes %s of %s, which no route has", name, goType)
			}
		}
	}
}

var pathParameter = regexp.MustCompile(`:(\w+)`)

func pathOf(route door.Route) string { return pathParameter.ReplaceAllString(route.Path, "{$1}") }

// Of returns a route's operation, or nil.
func (d *Document) Of(route door.Route) *Operation {
	return d.Paths[pathOf(route)][strings.ToLower(route.Method)]
}

func (b *builder) add(route door.Route, note routeNote, group string) *Operation {
	o := &Operation{
		ID: note.ID, Summary: note.Summary, Description: note.Text, Tags: []string{group}, Responses: map[string]response{},
		method: route.Method, path: pathOf(route),
	}
	o.Security, o.Callers = callers(route)
	var inPath []string
	for _, key := range note.Parameters {
		p, ok := b.notes.Parameters[key]
		if !ok {
			b.fail("%s has the unknown parameter %s", route, key)
		}
		if p.Name, p.In = cmp.Or(p.Name, key), cmp.Or(p.In, "query"); p.In == "path" {
			inPath = append(inPath, ":"+p.Name)
		}
		o.Parameters = append(o.Parameters, parameter{p.Name, p.In, p.Text, p.Required || p.In == "path", &jsonschema.Schema{Type: cmp.Or(p.Type, "string")}, p.Example})
	}
	if want := pathParameter.FindAllString(route.Path, -1); !slices.Equal(inPath, want) {
		b.fail("%s is noted with the path parameters %v", route, inPath)
	}

	answer := anyBytes()
	if e := route.JSON; e != nil {
		answer = map[string]media{jsonType: {Schema: b.schemaOf(e.Answer, sent)}}
		if e.Request != nil {
			o.Body = &body{Description: "The request can have " + size(cmp.Or(route.MaxBody, door.DefaultBody)), Required: true, Content: anyBytes()}
		}
		if e.Request != nil && e.Request.Kind() == reflect.Struct {
			o.Body.Content = map[string]media{jsonType: {b.object(e.Request, received), note.Example}}
		}
	}
	for status := range b.notes.Errors {
		o.Responses[strconv.Itoa(status)] = response{Ref: "#/components/responses/" + strconv.Itoa(status)}
	}
	o.Responses["200"] = response{Description: "Done.", Content: answer}
	for status, text := range note.Statuses {
		o.Responses[strconv.Itoa(status)] = response{Description: text, Content: answer}
	}
	if b.doc.Paths[o.path] == nil {
		b.doc.Paths[o.path] = map[string]*Operation{}
	}
	b.doc.Paths[o.path][strings.ToLower(o.method)] = o
	return o
}

func callers(route door.Route) (security []map[string][]string, words string) {
	cookie, key := map[string][]string{"cookie": {}}, map[string][]string{"key": {}}
	switch {
	case route.Access == door.Public:
		return []map[string][]string{}, "Needs no key"
	case route.Keys == door.NoKeys:
		return []map[string][]string{cookie}, "A signed-in browser alone"
	case route.Access == door.Admin:
		return []map[string][]string{key, cookie}, "An administrator's or an operator's key"
	}
	return []map[string][]string{key, cookie}, "Scope: " + strings.Join(route.Keys.Scopes(), ", ")
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MB", bytes>>20)
	}
	return fmt.Sprintf("%d KB", bytes>>10)
}
