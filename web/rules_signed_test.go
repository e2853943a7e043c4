package web_test

import (
	"maps"

	"sparkler/web/webtest"
)

func init() {
	instructors := []caller{admin}
	maps.Copy(rules, map[string][]rule{
		// No sign-in stands in for a signature.
		"POST /lms/submit":                {{path: "/lms/submit", body: webtest.Message{"student_id": "s1", "assignment_id": "echo", "code": ""}}},
		"GET /courses/:id/secret":         {{path: "/courses/{course}/secret", admits: instructors}},
		"POST /courses/:id/secret":        {{path: "/courses/{course}/secret", admits: instructors}},
		"POST /courses/:id/secret/remove": {{path: "/courses/{course}/secret/remove", admits: instructors}},
	})
}
