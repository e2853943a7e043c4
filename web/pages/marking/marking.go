// Package marking has the pages on which staff regrade an exercise. What a
// regrade does, and who may do it, is left to package regrade.
package marking

import (
	"net/http"

	"sparkler/classroom/regrade"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// section is the navigation's entry that these pages belong to.
const section = "/gradebook"

type site struct {
	regrades *regrade.Runner
	framer   page.Framer
}

// Routes returns the pages under /regrades.
func Routes(regrades *regrade.Runner, framer page.Framer) []door.Route {
	s := site{regrades, framer}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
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
