// Package pages renders what people see in a browser. A file is named for a
// thing and an action on it. Who may see what is left to package classroom's
// features, and what moves on a page to package static's scripts.
package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/assistant"
	"sparkler/assistant/tutor"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/comment"
	"sparkler/classroom/course"
	"sparkler/classroom/exam"
	"sparkler/classroom/live"
	"sparkler/classroom/marking"
	"sparkler/classroom/regrade"
	"sparkler/classroom/replay"
	"sparkler/classroom/status"
	"sparkler/classroom/submission"
	"sparkler/classroom/term"
	"sparkler/grader"
	"sparkler/static"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// Config is what the pages show.
type Config struct {
	Assistant   *assistant.Assistant
	Accounts    *account.Registry
	Courses     *course.Catalog
	Assignments *assignment.Store
	Exams       *exam.Hall
	Submissions *submission.Queue
	Regrades    *regrade.Runner
	Comments    *comment.Store
	Marking     *marking.Store
	Terms       *term.Store
	Live        *live.Hub
	Tutor       *tutor.Tutor
	Grader      *grader.Grader
	Status      status.Source
	// ClassURL is the server's address as other computers reach it, or empty.
	// Staff are shown it when they themselves came in through loopback.
	ClassURL string
	// History is how long edits and runs are kept.
	History replay.Retention
	// SingleSignOn is the text of the button for it, or empty if there is none.
	SingleSignOn string
}

type site struct {
	Config
	framer page.Framer
}

// Routes returns the pages and the files that they load.
func Routes(config Config) []door.Route {
	s := site{config, page.Framer{Courses: config.Courses, Grader: config.Grader}}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: static.Prefix + "*", Access: door.Public, Handler: echo.WrapHandler(static.Handler()), InExam: door.Anywhere},
		{Method: get, Path: "/", Access: door.Public, Handler: s.orCourseList(s.showCourse)},
		{Method: get, Path: "/setup", Access: door.Public, Handler: s.showSetup, Keys: door.NoKeys},
		{Method: post, Path: "/setup", Access: door.Public, Handler: s.setUp, Keys: door.NoKeys},
		{Method: get, Path: "/join", Access: door.Public, Handler: s.showJoin, Keys: door.NoKeys},
		{Method: post, Path: "/join", Access: door.Public, Handler: s.join, Keys: door.NoKeys},
		{Method: get, Path: "/signin", Access: door.Public, Handler: s.showSignIn, Keys: door.NoKeys},
		{Method: post, Path: "/signin", Access: door.Public, Handler: s.signIn, Keys: door.NoKeys},
		{Method: get, Path: "/signin/done", Access: door.SignedIn, Handler: showSignedIn, Keys: door.NoKeys, InExam: door.Anywhere},
		{Method: post, Path: "/signout", Access: door.Public, Handler: s.signOut, Keys: door.NoKeys, InExam: door.Anywhere},
		{Method: get, Path: "/exercises/:id", Access: door.SignedIn, Handler: s.showExercise, InExam: door.Seated},
		{Method: get, Path: "/exercises/:id/terms", Access: door.SignedIn, Handler: s.showTerms, InExam: door.Seated},
		{Method: get, Path: "/api/exercises/:id/given", Access: door.SignedIn, JSON: door.Gives(s.listGiven), InExam: door.Seated},
		{Method: get, Path: "/api/exercises/:id/data", Access: door.SignedIn, Handler: s.sendData, InExam: door.Seated},
		{Method: post, Path: "/api/notebook/text", Access: door.SignedIn, JSON: door.Takes(renderNotebookText), MaxBody: notebookTextBody, RunsCode: true, InExam: door.Seated},
		{Method: get, Path: "/progress", Access: door.SignedIn, Handler: s.orCourseList(s.showProgress), Keys: door.ReadKeys},
		{Method: get, Path: "/submissions/:id", Access: door.SignedIn, Handler: s.showSubmission, Keys: door.ReadKeys},
		{Method: post, Path: "/submissions/:id/retry", Access: door.SignedIn, Handler: s.retrySubmission},
		{Method: post, Path: "/submissions/:id/comments", Access: door.SignedIn, Handler: s.commentForms().Add},
		{Method: post, Path: "/submissions/:id/comments/:comment", Access: door.SignedIn, Handler: s.commentForms().Edit},
		{Method: post, Path: "/submissions/:id/comments/:comment/delete", Access: door.SignedIn, Handler: s.commentForms().Delete},
		{Method: post, Path: "/submissions/:id/second-look", Access: door.SignedIn, Handler: s.askSecondLook},
		{Method: get, Path: "/class", Access: door.SignedIn, Handler: s.showClass},
		{Method: get, Path: "/admin", Access: door.Admin, Handler: s.showAdmin},
		{Method: post, Path: "/admin/workers/drain", Access: door.Admin, Handler: s.drainWorker},
	}
}
