package web_test

import "maps"

func init() {
	maps.Copy(rules, map[string][]rule{
		"GET /replay": {
			{path: "/replay?exercise=echo", admits: theCourse},
			{path: "/replay?exercise=echo&course={course}&student={student}", admits: theirWork},
		},
		"GET /api/exercises/:id/replay": {
			{path: "/api/exercises/echo/replay", admits: theCourse},
			{path: "/api/exercises/echo/replay?student={student}", admits: theirWork},
		},
		"GET /api/exercises/:id/replay/starter": {{path: "/api/exercises/echo/replay/starter", admits: theCourse}},
		"GET /api/exercises/:id/replay/submissions/:submission": {
			{path: "/api/exercises/echo/replay/submissions/{submission}", admits: []caller{student}},
			{path: "/api/exercises/echo/replay/submissions/{submission}?student={student}", admits: theirWork},
		},
		// The request names no draft, so whoever is admitted is told that it has changed.
		"GET /api/exercises/:id/replay/edits": {
			{path: "/api/exercises/echo/replay/edits?after=0&student={student}", admits: theirWork, status: 409},
		},
	})
}
