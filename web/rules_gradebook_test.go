package web_test

import (
	"maps"
	"net/url"
)

func init() {
	const override = "/gradebook/students/{student}/overrides/echo"
	// Without its course, an address is about the caller's first one, where another course's instructor finds nothing.
	staffAlone := func(path string) []rule {
		return []rule{{path: path + "?course={course}", admits: theStaff}, {path: path, admits: theStaff}}
	}
	maps.Copy(rules, map[string][]rule{
		"GET /gradebook":                              {{path: "/gradebook?course={course}", admits: theStaff}},
		"GET /gradebook/students/:id":                 staffAlone("/gradebook/students/{student}"),
		"GET /gradebook/students/:id/overrides/:slug": staffAlone(override),
		// With no reason, whoever is admitted is asked for one, and nothing changes.
		"POST /gradebook/students/:id/overrides/:slug": {
			{path: override + "?course={course}", body: url.Values{"grade": {"50"}}, admits: theStaff, status: 400},
			{path: override, body: url.Values{"grade": {"50"}}, admits: theStaff, status: 400},
		},
		"POST /gradebook/students/:id/overrides/:slug/remove": {
			{path: override + "/remove?course={course}", body: url.Values{}, admits: theStaff, status: 400},
		},
		"GET /gradebook/exercises/:slug":    staffAlone("/gradebook/exercises/echo"),
		"GET /gradebook/export":             {{path: "/gradebook/export?course={course}", admits: theStaff}},
		"GET /gradebook/export/grades":      {{path: "/gradebook/export/grades?course={course}&format=csv", admits: theStaff}},
		"GET /gradebook/export/submissions": {{path: "/gradebook/export/submissions?course={course}&scope=course", admits: theStaff}},
		"GET /audit":                        {{path: "/audit?course={course}&student={student}", admits: theStaff}},
	})
}
