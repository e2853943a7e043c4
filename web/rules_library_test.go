package web_test

import (
	"maps"
	"net/url"
	"testing"

	"sparkler/web/webtest"
)

// The rules that change something do so to "pictured", which no other rule uses.
func init() {
	const pictured = `{"id": "pictured", "language": "python", "solution": "print(1)", "test_cases": [{"expected_output": "1"}]}`
	document := webtest.Message{
		"base": 1, "title": "Pictured", "language": "python", "tests": []webtest.Message{{"expected_output": "1"}},
		"images": []webtest.Message{{"name": "dot.png", "content": "AA=="}},
	}
	setUps = append(setUps, func(t *testing.T, w *walk) []string {
		t.Helper()
		var answer struct{}
		teacher := w.clients[admin]
		teacher.Post("/api/library?name=pictured.json&course=1", pictured).Decode(&answer)
		teacher.Post("/api/library/pictured/versions", document).Decode(&answer)
		teacher.Post("/api/library/pictured/publish", webtest.Message{"version": 2, "anyway": true}).Decode(&answer)
		return nil
	})

	const in = "?course={course}"
	teaching := []caller{admin}
	maps.Copy(rules, map[string][]rule{
		"GET /library":               {{path: "/library" + in, admits: theStaff}},
		"POST /library":              {{path: "/library" + in, body: url.Values{"title": {"Walked"}, "language": {"c"}}, admits: teaching}},
		"GET /library.zip":           {{path: "/library.zip" + in, admits: theStaff}},
		"POST /library/upload":       {{path: "/library/upload" + in, body: url.Values{}, admits: teaching, status: 400}},
		"GET /library/:slug":         {{path: "/library/echo" + in, admits: theStaff}, {path: "/library/echo", admits: theStaff}},
		"GET /library/:slug/student": {{path: "/library/echo/student" + in, admits: theStaff}},
		"GET /library/:slug/zip":     {{path: "/library/echo/zip" + in, admits: theStaff}},
		// It is not open for practice, so students do not reach it.
		"GET /library/:slug/image": {
			{path: "/library/pictured/image" + in + "&name=dot.png", admits: theStaff},
			{path: "/library/pictured/image" + in + "&name=dot.png&version=2", admits: theStaff},
		},
		"POST /library/:slug/duplicate": {{path: "/library/pictured/duplicate" + in, admits: teaching}},
		"POST /library/:slug/practice":  {{path: "/library/pictured/practice" + in, body: url.Values{"practice": {"false"}}, admits: teaching}},
		"POST /library/:slug/archive":   {{path: "/library/pictured/archive" + in, body: url.Values{"archived": {"false"}}, admits: teaching}},

		"GET /api/library":                  {{path: "/api/library" + in, admits: theStaff}},
		"POST /api/library":                 {{path: "/api/library" + in + "&name=empty.json", body: "{}", admits: teaching}},
		"GET /api/library/:slug":            {{path: "/api/library/echo" + in, admits: theStaff}, {path: "/api/library/echo", admits: theStaff}},
		"POST /api/library/:slug/unsaved":   {{path: "/api/library/pictured/unsaved" + in, body: document, admits: teaching}},
		"POST /api/library/:slug/discard":   {{path: "/api/library/pictured/discard" + in, admits: teaching}},
		"POST /api/library/:slug/versions":  {{path: "/api/library/pictured/versions" + in, body: document, admits: teaching}},
		"POST /api/library/:slug/outputs":   {{path: "/api/library/pictured/outputs" + in, body: document, admits: teaching}},
		"POST /api/library/:slug/cases":     {{path: "/api/library/pictured/cases" + in, body: document, admits: teaching}},
		"POST /api/library/:slug/check":     {{path: "/api/library/pictured/check" + in, admits: teaching}},
		"POST /api/library/:slug/mutations": {{path: "/api/library/pictured/mutations" + in, admits: teaching}},
		"POST /api/library/:slug/publish":   {{path: "/api/library/pictured/publish" + in, body: webtest.Message{"version": 2}, admits: teaching}},
		"POST /api/library/:slug/preview":   {{path: "/api/library/echo/preview" + in, body: document, admits: theStaff}},
		"POST /api/library/:slug/rehearsal": {{path: "/api/library/pictured/rehearsal" + in, body: program, admits: theStaff}},
		"GET /api/library/:slug/news": {
			{path: "/api/library/echo/news" + in, admits: theCourse},
			{path: "/api/library/pictured/news" + in, admits: theStaff},
		},
		"POST /api/library/:slug/news": {{path: "/api/library/echo/news" + in, body: webtest.Message{"seen": 1}, admits: theCourse}},
	})
}
