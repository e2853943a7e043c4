// Package gradebook serves the pages on which staff read, override and export
// grades, and the audit log. What a grade is, and who may see it, is left to
// classroom/gradebook.
package gradebook

import (
	"net/http"

	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// home is the address of the table, and the navigation's entry for all these pages.
const home = "/gradebook"

const gradesPath, submissionsPath = home + "/export/grades", home + "/export/submissions"

type site struct {
	book   *gradebook.Book
	framer page.Framer
}

// Routes returns the package's rows of the route table.
func Routes(book *gradebook.Book, framer page.Framer) []door.Route {
	s := site{book: book, framer: framer}
	const override = home + "/students/:id/overrides/:slug"
	return []door.Route{
		{Method: http.MethodGet, Path: home, Access: door.SignedIn, Handler: s.showTable, Keys: door.ReadKeys},
		{Method: http.MethodGet, Path: home + "/students/:id", Access: door.SignedIn, Handler: s.showStudent, Keys: door.ReadKeys},
		{Method: http.MethodGet, Path: override, Access: door.SignedIn, Handler: s.showOverride},
		{Method: http.MethodPost, Path: override, Access: door.SignedIn, Handler: s.setOverride},
		{Method: http.MethodPost, Path: override + "/remove", Access: door.SignedIn, Handler: s.removeOverride},
		{Method: http.MethodGet, Path: home + "/exercises/:slug", Access: door.SignedIn, Handler: s.showExercise, Keys: door.ReadKeys},
		{Method: http.MethodGet, Path: home + "/export", Access: door.SignedIn, Handler: s.showExport},
		{Method: http.MethodGet, Path: gradesPath, Access: door.SignedIn, Handler: s.downloadGrades, Keys: door.ReadKeys},
		{Method: http.MethodGet, Path: submissionsPath, Access: door.SignedIn, Handler: s.downloadSubmissions, Keys: door.ReadKeys},
		{Method: http.MethodGet, Path: "/audit", Access: door.SignedIn, Handler: s.showAudit, Keys: door.ReadKeys},
	}
}
