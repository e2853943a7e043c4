package web

import (
	"slices"

	"sparkler/classroom/assignment"
	"sparkler/classroom/draft"
	"sparkler/classroom/roster"
	"sparkler/web/api"
	"sparkler/web/console"
	"sparkler/web/door"
	"sparkler/web/drafts"
	"sparkler/web/internal/page"
	"sparkler/web/pages"
	"sparkler/web/pages/assignments"
	"sparkler/web/pages/people"
)

// table is the server's one route table. An address that is not here does not
// exist, and each row needs its rule in rules_test.go.
func table(c Config) []door.Route {
	return slices.Concat(
		api.Routes(api.Config{Courses: c.Courses, Submissions: c.Submissions, Grader: c.Grader, Pool: c.Pool}),
		console.Routes(c.Courses, c.Grader),
		drafts.Routes(draft.New(c.DB, c.Courses)),
		people.Routes(people.Config{
			Roster: roster.New(c.DB, c.Accounts, c.Courses), Accounts: c.Accounts,
			Framer: page.Framer{Courses: c.Courses, Grader: c.Grader}, ClassURL: c.ClassURL,
		}),
		assignments.Routes(c.DB, page.Framer{Courses: c.Courses, Grader: c.Grader}),
		pages.Routes(pages.Config{
			Assignments: assignment.New(c.DB, c.Courses),
			Accounts:    c.Accounts, Courses: c.Courses, Submissions: c.Submissions,
			Grader: c.Grader, Pool: c.Pool, Isolation: c.Isolation, ClassURL: c.ClassURL,
		}),
	)
}

func doorConfig(c Config) door.Config {
	return door.Config{
		Accounts:  c.Accounts,
		Clock:     c.DB.Clock(),
		Log:       c.Log,
		ErrorPage: pages.ShowError,
	}
}
