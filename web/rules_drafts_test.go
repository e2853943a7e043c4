package web_test

import "sparkler/web/webtest"

func init() {
	const api, socket, theirs = "/api/exercises/echo/draft", "/ws/exercises/echo/draft", "?course={course}&student={student}"
	rules["GET /ws/exercises/:id/draft"] = []rule{{path: socket, admits: theCourse}, {path: socket + theirs, admits: theirWork}}
	rules["GET /api/exercises/:id/draft"] = append(rules["GET /api/exercises/:id/draft"], rule{path: api + theirs, admits: theirWork})
	rules["POST /api/exercises/:id/draft"] = append(rules["POST /api/exercises/:id/draft"],
		rule{path: api + theirs, body: webtest.Message{"draft": "none"}, admits: theirWork, status: 409})
}
