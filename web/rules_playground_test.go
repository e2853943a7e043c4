package web_test

import (
	"maps"
	"net/url"
	"path"
	"testing"

	"sparkler/web/webtest"
)

func init() {
	owner := []caller{student}
	maps.Copy(rules, map[string][]rule{
		"GET /playground":              {{path: "/playground", admits: signedIn}},
		"POST /playground":             {{path: "/playground", body: url.Values{}, admits: signedIn, status: 400}},
		"GET /playground.zip":          {{path: "/playground.zip", admits: signedIn}},
		"GET /playground/:id":          {{path: "/playground/{project}", admits: owner}},
		"GET /playground/:id/settings": {{path: "/playground/{project}/settings", admits: owner}},
		"POST /playground/:id/rename":  {{path: "/playground/{project}/rename", body: url.Values{"name": {workMarker}}, admits: owner}},
		// Without the tick, nothing is deleted.
		"POST /playground/:id/delete": {{path: "/playground/{project}/delete", body: url.Values{}, admits: owner, status: 400}},
		"GET /api/projects/:id/link":  {{path: "/api/projects/{project}/link", admits: owner}},
		"POST /api/projects/:id/link": {{path: "/api/projects/{project}/link", body: webtest.Message{"shared": false}, admits: owner}},

		"GET /api/projects/:id/draft":        {{path: "/api/projects/{project}/draft", admits: owner}},
		"POST /api/projects/:id/draft":       {{path: "/api/projects/{project}/draft", body: webtest.Message{"draft": "none"}, admits: owner, status: 409}},
		"GET /ws/projects/:id/draft":         {{path: "/ws/projects/{project}/draft", admits: owner}},
		"GET /api/projects/:id/replay":       {{path: "/api/projects/{project}/replay", admits: owner}},
		"GET /api/projects/:id/replay/edits": {{path: "/api/projects/{project}/replay/edits?after=0", admits: owner, status: 409}},

		"GET /shared/:link":       {{path: "/shared/{link}", admits: everybody}, {path: "/shared/{project}"}},
		"GET /api/shared/:link":   {{path: "/api/shared/{link}", admits: everybody}, {path: "/api/shared/{project}"}},
		"POST /shared/:link/copy": {{path: "/shared/{link}/copy", admits: signedIn}},
		// The link is the administrator's, who comes last and so ends it for nobody else.
		"POST /shared/:link/off": {{path: "/shared/{last link}/off", admits: []caller{admin}}},
	})
	setUps = append(setUps, func(_ *testing.T, w *walk) []string {
		create := func(who caller, name string) string {
			return path.Base(w.clients[who].Post("/playground", url.Values{"name": {name}, "language": {"python"}}).Header.Get("Location"))
		}
		share := func(who caller) string {
			var link struct{ URL string }
			w.clients[who].Post("/api/projects/"+create(who, "Shown")+"/link", webtest.Message{"shared": true}).Decode(&link)
			return path.Base(link.URL)
		}
		return []string{"{project}", create(student, workMarker), "{link}", share(student), "{last link}", share(admin)}
	})
}
