// Package signed serves POST /lms/submit, and the page on which an instructor
// makes a course's secret for it. The rules are left to classroom's package signed.
package signed

import (
	"net/http"

	"sparkler/classroom/signed"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	inbox    *signed.Inbox
	framer   page.Framer
	classURL string
}

// Routes returns the endpoint and the secret's pages.
func Routes(inbox *signed.Inbox, framer page.Framer, classURL string) []door.Route {
	s := site{inbox, framer, classURL}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		// The signature is all that counts, so a client that adds an Origin is no danger.
		// Its caller is an LMS. Submitting refuses the work of a student in mid-exam.
		{Method: post, Path: "/lms/submit", Access: door.Public, JSON: door.Takes(s.submit), MaxBody: maxBody, FromOtherSites: true, InExam: door.Anywhere},
		{Method: get, Path: "/courses/:id/secret", Access: door.SignedIn, Handler: s.showSecret},
		// A secret would outlast the key that made it.
		{Method: post, Path: "/courses/:id/secret", Access: door.SignedIn, Handler: s.makeSecret, Keys: door.NoKeys},
		{Method: post, Path: "/courses/:id/secret/remove", Access: door.SignedIn, Handler: s.removeSecret, Keys: door.NoKeys},
	}
}
