// Package api serves the JSON routes that programs and the pages share. The
// rules are those of the packages it calls, and package openapi describes them.
package api

import (
	"net/http"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/live"
	"sparkler/classroom/submission"
	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/vmm/pool"
	"sparkler/web/door"
)

// Config is what the routes need.
type Config struct {
	Courses     *course.Catalog
	Submissions *submission.Queue
	Live        *live.Hub
	Grader      *grader.Grader
	Pool        *pool.Pool
	// Workers is nil for a server that takes none.
	Workers *fleet.Fleet
	// Stopping is closed once the server has been told to stop.
	Stopping <-chan struct{}
	DB       *db.DB
}

type handlers struct{ Config }

// Routes returns the routes of the JSON API.
func Routes(config Config) []door.Route {
	h := handlers{config}
	return []door.Route{
		{Method: http.MethodGet, Path: "/healthz", Access: door.Public, JSON: door.Gives(h.health), InExam: door.Anywhere},
		{Method: http.MethodHead, Path: "/healthz", Access: door.Public, JSON: door.Gives(h.health), InExam: door.Anywhere},
		{Method: http.MethodGet, Path: "/api/languages", Access: door.SignedIn, JSON: door.Gives(h.languages), Keys: door.RunKeys | door.ReadKeys},
		{Method: http.MethodPost, Path: "/api/run", Access: door.SignedIn, JSON: door.Takes(h.run), MaxBody: door.ProgramBody, RunsCode: true, Keys: door.RunKeys},
		{Method: http.MethodPost, Path: "/api/trace", Access: door.SignedIn, JSON: door.Takes(h.trace), MaxBody: door.ProgramBody, RunsCode: true, InExam: door.Seated},
		{Method: http.MethodPost, Path: "/api/exercises/:id/check", Access: door.SignedIn, JSON: door.Takes(h.check), MaxBody: door.ProgramBody, RunsCode: true, InExam: door.Seated},
		{Method: http.MethodPost, Path: "/api/exercises/:id/submissions", Access: door.SignedIn, JSON: door.Takes(h.submit), MaxBody: door.ProgramBody, RunsCode: true, InExam: door.Seated},
		{Method: http.MethodGet, Path: "/api/exercises/:id/hints", Access: door.SignedIn, JSON: door.Gives(h.hints)},
		{Method: http.MethodGet, Path: "/api/submissions/:id", Access: door.SignedIn, JSON: door.Gives(h.submission), Keys: door.ReadKeys, InExam: door.Seated},
	}
}
