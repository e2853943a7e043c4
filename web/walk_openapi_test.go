package web_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"sparkler/web"
	"sparkler/web/door"
	"sparkler/web/openapi"
	"sparkler/web/webtest"
)

func init() {
	rules["GET /openapi.json"] = []rule{{path: "/openapi.json", admits: everybody}}
	rules["GET /reference"] = []rule{{path: "/reference", admits: everybody}}
}

// notOwnJSON matches the routes whose answers somebody else has specified.
var notOwnJSON = regexp.MustCompile(`^/(jobe|lti|v1|static)/|^/(openapi\.json|health|metrics|execute/stream|terminal|files/watch)$`)

type documentedAnswer struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema *jsonschema.Schema }
}

type document struct {
	Paths      map[string]map[string]struct{ Responses map[string]documentedAnswer }
	Components struct {
		Schemas   map[string]*jsonschema.Schema
		Responses map[string]documentedAnswer
	}
	resolved map[*jsonschema.Schema]*jsonschema.Resolved
}

func TestTheOpenAPINotesMatchTheCode(t *testing.T) {
	table := web.Table(webtest.Start(t).Config)
	if _, err := openapi.Describe(table); err != nil {
		t.Error(err)
	}
	added := door.Route{Method: http.MethodGet, Path: "/api/added"}
	if _, err := openapi.Describe(append(table, added)); err == nil || !strings.Contains(err.Error(), added.String()) {
		t.Errorf("got %v, want a new route to be missed", err)
	}
}

// conform holds each JSON answer of the walk against the document. So no JSON route is left out of it, wherever it lies.
func (w *walk) conform(t *testing.T, route door.Route, asked string, got webtest.Response) {
	t.Helper()
	mediaType, _, _ := strings.Cut(got.Header.Get("Content-Type"), ";")
	if mediaType != "application/json" || route.Protocol != nil || route.Method == http.MethodHead || notOwnJSON.MatchString(route.Path) ||
		strings.HasPrefix(route.Path, "/ws/") || got.Header.Get("Content-Disposition") != "" {
		return
	}
	if w.document == nil {
		sent := w.Stranger().Get("/openapi.json")
		sent.Body = strings.ReplaceAll(sent.Body, "#/components/schemas/", "#/$defs/")
		w.document = &document{resolved: map[*jsonschema.Schema]*jsonschema.Resolved{}}
		sent.Decode(w.document)
	}
	d, status := w.document, strconv.Itoa(got.Status)
	answer := d.Paths[regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.Path, "{$1}")][strings.ToLower(route.Method)].Responses[status]
	if answer.Ref != "" {
		answer = d.Components.Responses[status]
	}
	schema := answer.Content[mediaType].Schema
	if schema == nil {
		t.Errorf("%s: got %d with JSON, which the OpenAPI document does not have", asked, got.Status)
		return
	}
	var value any
	err := json.Unmarshal([]byte(got.Body), &value)
	if err == nil && d.resolved[schema] == nil {
		schema.Defs = d.Components.Schemas
		d.resolved[schema], err = schema.Resolve(nil)
	}
	if err == nil {
		err = d.resolved[schema].Validate(value)
	}
	if err != nil {
		t.Errorf("%s: the answer is outside the OpenAPI document: %v", asked, err)
	}
}
