// Package people has the pages on which staff look after a course's members,
// sections, class code, invitations and sign-in cards, and the page that an
// invitation leads to. The rules are package roster's.
package people

import (
	"net/http"

	"sparkler/classroom/account"
	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// importBody leaves room for the largest file in base64, as the preview's form carries it.
const importBody = sheet.MaxBytes * 3 / 2

// Config is what the pages work with.
type Config struct {
	Roster   *roster.Store
	Accounts *account.Registry
	Framer   page.Framer
	// ClassURL is the server's address as other computers reach it, or empty.
	ClassURL string
}

type site struct{ Config }

// Routes returns the pages.
func Routes(config Config) []door.Route {
	s := site{config}
	const get, post, signedIn = http.MethodGet, http.MethodPost, door.SignedIn
	return []door.Route{
		{Method: get, Path: "/people", Access: signedIn, Handler: s.staff(s.showList), Keys: door.ReadKeys},
		{Method: post, Path: "/people/move", Access: signedIn, Handler: s.instructors(s.move)},
		{Method: post, Path: "/people/cards", Access: signedIn, Handler: s.staff(s.makeCards), Keys: door.NoKeys},
		{Method: get, Path: "/people/import", Access: signedIn, Handler: s.instructors(showImport)},
		{Method: post, Path: "/people/import", Access: signedIn, Handler: s.instructors(s.importList), MaxBody: importBody, Keys: door.NoKeys},
		{Method: get, Path: "/people/sections", Access: signedIn, Handler: s.staff(s.showSections), Keys: door.ReadKeys},
		{Method: post, Path: "/people/sections", Access: signedIn, Handler: s.instructors(s.addSection)},
		{Method: post, Path: "/people/sections/:id/name", Access: signedIn, Handler: s.instructors(s.renameSection)},
		{Method: post, Path: "/people/sections/:id/delete", Access: signedIn, Handler: s.instructors(s.deleteSection)},
		{Method: get, Path: "/people/code", Access: signedIn, Handler: s.staff(showCode)},
		{Method: post, Path: "/people/code", Access: signedIn, Handler: s.staff(s.changeCode), Keys: door.NoKeys},
		{Method: get, Path: "/people/invitations", Access: signedIn, Handler: s.staff(s.showInvitations)},
		{Method: post, Path: "/people/invitations", Access: signedIn, Handler: s.instructors(s.invite), Keys: door.NoKeys},
		{Method: post, Path: "/people/invitations/:id/delete", Access: signedIn, Handler: s.instructors(s.withdraw), Keys: door.NoKeys},
		{Method: get, Path: "/people/:id", Access: signedIn, Handler: s.staff(s.showMember), Keys: door.ReadKeys},
		{Method: post, Path: "/people/:id/name", Access: signedIn, Handler: s.staff(s.rename), Keys: door.NoKeys},
		{Method: post, Path: "/people/:id/details", Access: signedIn, Handler: s.instructors(s.setDetails), Keys: door.NoKeys},
		{Method: post, Path: "/people/:id/role", Access: signedIn, Handler: s.instructors(s.setRole), Keys: door.NoKeys},
		{Method: post, Path: "/people/:id/remove", Access: signedIn, Handler: s.staff(s.remove), Keys: door.NoKeys},
		{Method: post, Path: "/people/:id/restore", Access: signedIn, Handler: s.staff(s.restore), Keys: door.NoKeys},
		{Method: get, Path: "/invite", Access: door.Public, Handler: s.showInvitation, Keys: door.NoKeys},
		{Method: post, Path: "/invite", Access: door.Public, Handler: s.accept, Keys: door.NoKeys},
	}
}
