package web_test

import (
	"net/url"

	"sparkler/static"
	"sparkler/web/webtest"
)

var (
	everybody = []caller{stranger, student, classmate, outsider, assistant, admin}
	signedIn  = []caller{student, classmate, outsider, assistant, admin}
	theCourse = []caller{student, classmate, assistant, admin}
	theStaff  = []caller{assistant, admin}
	// theirWork is for the student's own work.
	theirWork = []caller{student, assistant, admin}
)

var program = webtest.Message{"key": "walk", "language": "python", "code": "raise ValueError(input())"}

// rules states who gets through each route of the table. In a path,
// {submission}, {student} and {course} stand for ids, and {token} for a setup
// link's token that has been used.
var rules = map[string][]rule{
	"GET /healthz":       {{path: "/healthz", admits: everybody}},
	"HEAD /healthz":      {{path: "/healthz", admits: everybody}},
	"GET /api/languages": {{path: "/api/languages", admits: signedIn}},
	"POST /api/trace": {
		// Whoever gets as far as the exercise is told that there is no program.
		{path: "/api/trace", body: webtest.Message{}, admits: signedIn, status: 400},
		{path: "/api/trace", body: webtest.Message{"exercise": "echo"}, admits: theCourse, status: 400},
	},
	"POST /api/notebook/text": {{path: "/api/notebook/text", body: webtest.Message{"texts": []string{"# Hi"}}, admits: signedIn}},
	"POST /api/run": {
		{path: "/api/run", body: program, admits: signedIn},
		{path: "/api/run", body: webtest.Message{"exercise": "echo", "code": ""}, admits: theCourse},
	},
	"POST /api/exercises/:id/check":       {{path: "/api/exercises/echo/check?course={course}", body: program, admits: theCourse}},
	"GET /api/exercises/:id/hints":        {{path: "/api/exercises/echo/hints?course={course}", admits: theCourse}},
	"POST /api/exercises/:id/submissions": {{path: "/api/exercises/echo/submissions", body: program, admits: theCourse}},
	"GET /api/submissions/:id":            {{path: "/api/submissions/{submission}", admits: theirWork}},
	"GET /ws/execute":                     {{path: "/ws/execute", admits: signedIn}},
	"GET /ws/terminal":                    {{path: "/ws/terminal", admits: signedIn}},
	// Everybody is asked about their own sandbox, and has none.
	"GET /terminal/file": {{path: "/terminal/file?name=x", admits: signedIn, status: 404}},
	"GET /ws/repl":       {{path: "/ws/repl", admits: signedIn}},

	"GET /api/exercises/:id/draft": {{path: "/api/exercises/echo/draft", admits: theCourse}},
	// The batch is for nobody's draft, so whoever is admitted is told that.
	"POST /api/exercises/:id/draft": {{path: "/api/exercises/echo/draft", body: webtest.Message{"draft": "none"}, admits: theCourse, status: 409}},

	"GET /static/*": {{path: static.URL("style.css"), admits: everybody}},
	"GET /": {
		{path: "/", admits: everybody},
		// A stranger is sent on to the page for joining.
		{path: "/?course={course}", admits: append([]caller{stranger}, theCourse...)},
	},
	"GET /setup":  {{path: "/setup?token={token}"}},
	"POST /setup": {{path: "/setup", body: url.Values{"name": {"Late"}, "password": {webtest.Password}}}},
	"GET /join":   {{path: "/join", admits: everybody}},
	// An empty form is shown again with what it lacks.
	"POST /join":         {{path: "/join", body: url.Values{}, admits: everybody, status: 400}},
	"GET /signin":        {{path: "/signin", admits: everybody}},
	"POST /signin":       {{path: "/signin", body: url.Values{}, admits: everybody, status: 400}},
	"GET /signin/done":   {{path: "/signin/done", admits: signedIn}},
	"POST /signout":      {{path: "/signout", admits: everybody, status: 303, signsOut: true}},
	"GET /exercises/:id": {{path: "/exercises/echo", admits: theCourse}},
	"GET /progress": {
		{path: "/progress", admits: signedIn},
		{path: "/progress?student={student}", admits: theirWork},
	},
	"GET /submissions/:id":        {{path: "/submissions/{submission}", admits: theirWork}},
	"POST /submissions/:id/retry": {{path: "/submissions/{submission}/retry", admits: theStaff}},
	"GET /class":                  {{path: "/class?course={course}", admits: theStaff}},
	"GET /admin":                  {{path: "/admin", admits: []caller{admin}}},
}
