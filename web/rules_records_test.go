package web_test

import (
	"maps"
	"net/url"
)

// No form here is confirmed, so the walk keeps its student.
func init() {
	instructors := []caller{admin}
	for _, action := range []string{"merge", "export", "erase"} {
		path, refusal := "/people/{student}/"+action, 400
		if action == "export" {
			refusal = 0
		}
		maps.Copy(rules, map[string][]rule{
			"GET /people/:id/" + action: {{path: path, admits: instructors}, {path: path + "?course={course}", admits: instructors}},
			"POST /people/:id/" + action: {
				{path: path, body: url.Values{}, admits: instructors, status: refusal},
				{path: path + "?course={course}", body: url.Values{}, admits: instructors, status: refusal},
			},
		})
	}
}
