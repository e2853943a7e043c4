package web_test

import "sparkler/web/webtest"

var (
	everybody = []caller{stranger, student, classmate, outsider, assistant, admin}
	signedIn  = []caller{student, classmate, outsider, assistant, admin}
	theCourse = []caller{student, classmate, assistant, admin}
	// theirWork is for the student's own work.
	theirWork = []caller{student, assistant, admin}
)

var program = webtest.Message{"key": "walk", "language": "python", "code": "raise ValueError(input())"}

// rules states who gets through each route of the table. In a path,
// {submission}, {student} and {course} stand for ids, and {token} for a setup
// link's token that has been used.
var rules = map[string][]rule{
	"GET /healthz":       {{path: "/healthz", admits: everybody}},
	"GET /api/languages": {{path: "/api/languages", admits: signedIn}},
	"POST /api/run": {
		{path: "/api/run", body: program, admits: signedIn},
		{path: "/api/run", body: webtest.Message{"exercise": "echo", "code": ""}, admits: theCourse},
	},
	"POST /api/exercises/:id/check":       {{path: "/api/exercises/echo/check?course={course}", body: program, admits: theCourse}},
	"POST /api/exercises/:id/submissions": {{path: "/api/exercises/echo/submissions", body: program, admits: theCourse}},
	"GET /api/submissions/:id":            {{path: "/api/submissions/{submission}", admits: theirWork}},
	"GET /ws/execute":                     {{path: "/ws/execute", admits: signedIn}},
	"GET /ws/repl":                        {{path: "/ws/repl", admits: signedIn}},

	"GET /api/exercises/:id/draft": {{path: "/api/exercises/echo/draft", admits: theCourse}},
	// The batch is for nobody's draft, so whoever is admitted is told that.
	"POST /api/exercises/:id/draft": {{path: "/api/exercises/echo/draft", body: webtest.Message{"draft": "none"}, admits: theCourse, status: 409}},
}
