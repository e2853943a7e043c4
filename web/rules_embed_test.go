package web_test

import (
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/embedding"
)

func setUpEmbedding(t *testing.T, w *walk) []string {
	t.Helper()
	store, who := embedding.New(w.DB, w.Courses, w.Grader), w.clients[admin].Person
	if err := store.Set(t.Context(), who, w.Course.ID, "echo", "blog.example.test"); err != nil {
		t.Fatal(err)
	}
	settings, err := store.Settings(t.Context(), who, w.Course.ID)
	if err != nil {
		t.Fatal(err)
	}
	var token string
	for _, setting := range settings {
		token += setting.Token
	}
	return []string{"{embed}", token}
}

func init() {
	setUps = append(setUps, setUpEmbedding)
	instructors := []caller{admin}
	maps.Copy(rules, map[string][]rule{
		"GET /embed.js": {{path: "/embed.js", admits: everybody}},
		"GET /embed/:token": {
			{path: "/embed/{embed}", admits: everybody},
			{path: "/embed/echo"},
		},
		// The exercise has no picture, and its other files are none.
		"GET /embed/:token/image":      {{path: "/embed/{embed}/image?name=../exercise.yaml"}},
		"POST /api/embed/:token/run":   {{path: "/api/embed/{embed}/run", body: program, admits: everybody}},
		"POST /api/embed/:token/check": {{path: "/api/embed/{embed}/check", body: program, admits: everybody}},
		"GET /courses/:id/embedding":   {{path: "/courses/{course}/embedding?exercise=echo", admits: instructors}},
		"POST /courses/:id/embedding":  {{path: "/courses/{course}/embedding", body: url.Values{}, admits: instructors}},
	})
}
