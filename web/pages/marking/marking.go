// Package marking has the pages on which staff mark work by hand and regrade an
// exercise. What those do, and who may, is left to classroom's packages marking and regrade.
package marking

import (
	"net/http"

	"sparkler/classroom/comment"
	"sparkler/classroom/marking"
	"sparkler/classroom/regrade"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// section is the navigation's entry that these pages belong to.
const section = "/gradebook"

// maxForm has room for the longest rubric or mark, in any script.
const maxForm = 256 << 10

// Config is what the pages work with.
type Config struct {
	Marks    *marking.Store
	Comments *comment.Store
	Regrades *regrade.Runner
	Framer   page.Framer
}

type site struct {
	marks    *marking.Store
	comments *comment.Store
	regrades *regrade.Runner
	framer   page.Framer
}

// Routes returns the pages under /marking and /regrades.
func Routes(c Config) []door.Route {
	s := site{c.Marks, c.Comments, c.Regrades, c.Framer}
	comments := s.commentForms()
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/marking", Access: door.SignedIn, Handler: s.listPiles},
		{Method: get, Path: "/marking/exercises/:id", Access: door.SignedIn, Handler: s.showPile},
		{Method: get, Path: "/marking/exercises/:id/next", Access: door.SignedIn, Handler: s.next},
		{Method: get, Path: "/marking/exercises/:id/rubric", Access: door.SignedIn, Handler: s.editRubric},
		{Method: post, Path: "/marking/exercises/:id/rubric", Access: door.SignedIn, Handler: s.saveRubric, MaxBody: maxForm},
		{Method: post, Path: "/marking/exercises/:id/rubric/delete", Access: door.SignedIn, Handler: s.changePile(s.removeRubric)},
		{Method: post, Path: "/marking/exercises/:id/divide", Access: door.SignedIn, Handler: s.changePile(s.divide)},
		{Method: post, Path: "/marking/exercises/:id/release", Access: door.SignedIn, Handler: s.changePile(s.release)},
		{Method: post, Path: "/marking/exercises/:id/saved", Access: door.SignedIn, Handler: s.changePile(s.keep)},
		{Method: post, Path: "/marking/exercises/:id/saved/:saved/delete", Access: door.SignedIn, Handler: s.changePile(s.forget)},
		{Method: get, Path: "/marking/work/:id", Access: door.SignedIn, Handler: s.showDesk},
		{Method: post, Path: "/marking/work/:id", Access: door.SignedIn, Handler: s.saveMark, MaxBody: maxForm},
		{Method: post, Path: "/marking/work/:id/delete", Access: door.SignedIn, Handler: s.removeMark},
		{Method: post, Path: "/marking/work/:id/items", Access: door.SignedIn, Handler: s.addItem},
		{Method: post, Path: "/marking/work/:id/comments", Access: door.SignedIn, Handler: comments.Add},
		{Method: post, Path: "/marking/work/:id/comments/:comment", Access: door.SignedIn, Handler: comments.Edit},
		{Method: post, Path: "/marking/work/:id/comments/:comment/delete", Access: door.SignedIn, Handler: comments.Delete},
		{Method: post, Path: "/api/marking/work/:id/stay", Access: door.SignedIn, JSON: door.Gives(s.stay)},

		{Method: get, Path: "/regrades", Access: door.SignedIn, Handler: s.list, Keys: door.ReadKeys},
		{Method: get, Path: "/regrades/new", Access: door.SignedIn, Handler: s.showNew},
		{Method: post, Path: "/regrades", Access: door.SignedIn, Handler: s.begin},
		{Method: get, Path: "/regrades/:id", Access: door.SignedIn, Handler: s.show, Keys: door.ReadKeys},
		{Method: get, Path: "/regrades/:id/progress", Access: door.SignedIn, Handler: s.showProgress},
		{Method: post, Path: "/regrades/:id/apply", Access: door.SignedIn, Handler: s.apply},
		{Method: post, Path: "/regrades/:id/retry", Access: door.SignedIn, Handler: s.retry},
		{Method: post, Path: "/regrades/:id/cancel", Access: door.SignedIn, Handler: s.cancel},
	}
}

func address(id int64) string { return "/regrades/" + page.Number(id) }

func workAddress(submissionID int64) string { return "/submissions/" + page.Number(submissionID) }

func pilePath(slug string) string { return "/marking/exercises/" + slug }

func deskAddress(submissionID int64) string { return "/marking/work/" + page.Number(submissionID) }
