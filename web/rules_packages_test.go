package web_test

import (
	"io"
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/template"
	"sparkler/vmm/recipe"
)

func setUpPackages(t *testing.T, w *walk) []string {
	t.Helper()
	desk, err := w.Templates.DeskOf(t.Context(), w.clients[admin].Person, w.Course.ID)
	if err != nil {
		t.Fatal(err)
	}
	design := template.Design{Recipe: recipe.Recipe{Steps: []recipe.Step{{Kind: recipe.Env, Args: []string{"A", "1"}}}}}
	asked, err := w.Templates.Build(t.Context(), desk.Owner, template.Request{Name: "stats", Design: design})
	if err == nil {
		_, err = w.Templates.Follow(t.Context(), asked, 0, io.Discard)
	}
	if err != nil {
		t.Fatal(err)
	}
	return nil
}

func init() {
	setUps = append(setUps, setUpPackages)
	instructors := []caller{admin}
	maps.Copy(rules, map[string][]rule{
		"GET /courses/:id/packages":        {{path: "/courses/{course}/packages", admits: instructors}},
		"POST /courses/:id/packages":       {{path: "/courses/{course}/packages", body: url.Values{}, admits: instructors, status: 400}},
		"GET /courses/:id/packages/:name":  {{path: "/courses/{course}/packages/stats", admits: instructors}},
		"POST /courses/:id/packages/:name": {{path: "/courses/{course}/packages/stats", body: url.Values{"do": {"stop"}}, admits: instructors}},
	})
}
