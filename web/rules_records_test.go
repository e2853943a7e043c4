package web_test

import (
	"maps"
	"net/url"
)

// No form here is confirmed, so the walk keeps its student.
func init() {
	for action, admits := range map[string][]caller{"merge": theStaff, "export": {admin}, "erase": {admin}} {
		path, refusal := "/people/{student}/"+action, 400
		if action == "export" {
			refusal = 0
		}
		maps.Copy(rules, map[string][]rule{
			"GET /people/:id/" + action: {{path: path, admits: admits}, {path: path + "?course={course}", admits: admits}},
			"POST /people/:id/" + action: {
				{path: path, body: url.Values{}, admits: admits, status: refusal},
				{path: path + "?course={course}", body: url.Values{}, admits: admits, status: refusal},
			},
		})
	}
}
