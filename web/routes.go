package web

import (
	"slices"

	"sparkler/assistant/callback"
	"sparkler/assistant/tutor"
	"sparkler/classroom/assignment"
	"sparkler/classroom/authoring"
	"sparkler/classroom/comment"
	"sparkler/classroom/embedding"
	"sparkler/classroom/gradebook"
	marks "sparkler/classroom/marking"
	"sparkler/classroom/playground"
	"sparkler/classroom/record"
	"sparkler/classroom/recovery"
	"sparkler/classroom/replay"
	"sparkler/classroom/roster"
	inbox "sparkler/classroom/signed"
	"sparkler/classroom/similarity"
	"sparkler/classroom/sso"
	"sparkler/classroom/term"
	"sparkler/classroom/trace"
	"sparkler/classroom/tutoring"
	"sparkler/web/api"
	"sparkler/web/console"
	"sparkler/web/door"
	"sparkler/web/drafts"
	"sparkler/web/embed"
	"sparkler/web/hopx"
	"sparkler/web/internal/page"
	"sparkler/web/jobe"
	"sparkler/web/judge0"
	"sparkler/web/live"
	"sparkler/web/mcp"
	"sparkler/web/openapi"
	"sparkler/web/openid"
	"sparkler/web/pages"
	"sparkler/web/pages/accounts"
	"sparkler/web/pages/assignments"
	"sparkler/web/pages/backups"
	"sparkler/web/pages/courses"
	"sparkler/web/pages/errands"
	"sparkler/web/pages/exams"
	grades "sparkler/web/pages/gradebook"
	"sparkler/web/pages/library"
	"sparkler/web/pages/lms"
	"sparkler/web/pages/marking"
	"sparkler/web/pages/packages"
	"sparkler/web/pages/people"
	projects "sparkler/web/pages/playground"
	"sparkler/web/pages/records"
	replays "sparkler/web/pages/replay"
	alike "sparkler/web/pages/similarity"
	"sparkler/web/pages/traces"
	tutors "sparkler/web/pages/tutor"
	"sparkler/web/pages/wall"
	"sparkler/web/piston"
	"sparkler/web/signed"
	"sparkler/web/tasks"
)

// table is the server's one route table. An address that is not here does not
// exist, and each row needs its rule in rules_test.go.
func table(c Config) []door.Route {
	framer := page.Framer{Courses: c.Courses, Grader: c.Grader}
	terms := term.New(c.DB, c.Accounts, c.Courses)
	histories := replay.New(c.DB, c.Courses, c.Submissions)
	marked := marks.New(c.DB, c.Courses, c.Submissions)
	nudger := &tutor.Tutor{Assistant: c.Assistant, Store: tutoring.New(c.DB, c.Courses), Courses: c.Courses, Grader: c.Grader, Crew: c.crew}
	routes := slices.Concat(
		api.Routes(api.Config{Courses: c.Courses, Submissions: c.Submissions, Live: c.Live, Grader: c.Grader, Pool: c.Pool, Workers: c.Workers, DB: c.DB, Stopping: c.stopping}),
		c.meter.Routes(),
		console.Routes(c.Courses, c.Grader, c.Live, c.Pool, c.DB.Now),
		library.Routes(authoring.New(c.DB, c.Courses, c.Grader), c.Courses, c.Grader),
		embed.Routes(embedding.New(c.DB, c.Courses, c.Grader), framer, c.ClassURL),
		jobe.Routes(jobe.Config{Accounts: c.Accounts, Grader: c.Grader, Clock: c.DB.Clock(), Allowed: c.JobeAllowed}),
		judge0.Routes(judge0.Config{Grader: c.Grader, Cores: c.Pool.Stats().Cores, Keyless: c.Judge0Keyless, Guard: c.Guard, Clock: c.DB.Clock(), Log: c.Log}),
		mcp.Routes(mcp.Config{Sandboxes: c.Sandboxes, Templates: c.Templates, Version: c.Version, Log: c.Log}, mcp.Courses{Catalog: c.Courses, Submissions: c.Submissions}),
		piston.Routes(c.Grader, c.PistonKeyless),
		signed.Routes(
			inbox.New(inbox.Config{DB: c.DB, Accounts: c.Accounts, Courses: c.Courses, Submissions: c.Submissions, Secret: c.LMSSecret}),
			framer, c.ClassURL,
		),
		hopx.Routes(hopx.Config{Sandboxes: c.Sandboxes, Templates: c.Templates, Guard: c.Guard, Version: c.Version, Heartbeat: c.Heartbeat}),
		tasks.Routes(callback.New(c.Assistant, c.Log)),
		traces.Routes(trace.New(c.DB), framer),
		drafts.Routes(c.Drafts),
		live.Routes(c.Live),
		wall.Routes(c.Live, framer, c.ClassURL),
		people.Routes(people.Config{
			Roster: roster.New(c.DB, c.Accounts, c.Courses), Accounts: c.Accounts,
			Framer: framer, ClassURL: c.ClassURL,
		}),
		assignments.Routes(c.DB, framer),
		tutors.Routes(nudger, framer),
		errands.Routes(errands.Config{DB: c.DB, Assistant: c.Assistant, Crew: c.crew, Marks: marked, Submissions: c.Submissions, Framer: framer}),
		exams.Routes(c.Exams, c.Submissions, framer),
		marking.Routes(marking.Config{Marks: marked, Comments: comment.New(c.DB), Regrades: c.Regrades, Framer: framer}),
		alike.Routes(similarity.New(c.DB, c.Courses), framer),
		courses.Routes(terms, framer),
		packages.Routes(c.Templates, framer),
		records.Routes(framer, record.New(c.DB, c.Courses)),
		replays.Routes(framer, histories, c.History),
		projects.Routes(projects.Config{
			Projects: playground.New(c.DB, c.Drafts, c.Grader.Languages), Drafts: c.Drafts, Replays: histories,
			Framer: framer, ClassURL: c.ClassURL,
		}),
		lms.Routes(c.LMS, framer),
		backups.Routes(c.Backups, framer),
		accounts.Routes(accounts.Config{
			Accounts: c.Accounts, Recovery: recovery.New(c.DB, c.Accounts), Links: sso.New(c.DB, c.Accounts),
			Provider: openid.New(c.OIDC, c.DB.Clock(), c.Log),
			Framer:   framer, ClassURL: c.ClassURL,
		}),
		grades.Routes(gradebook.New(c.DB, c.Courses), framer),
		pages.Routes(pages.Config{
			SingleSignOn: c.OIDC.Button(),
			Exams:        c.Exams,
			Assistant:    c.Assistant,
			Tutor:        nudger,
			Assignments:  assignment.New(c.DB, c.Courses),
			Accounts:     c.Accounts, Courses: c.Courses, Submissions: c.Submissions,
			Regrades: c.Regrades, Comments: comment.New(c.DB), Marking: marked, Terms: terms, Live: c.Live, History: c.History,
			Grader: c.Grader, Status: c.status(), ClassURL: c.ClassURL,
		}),
	)
	return append(routes, openapi.Routes(routes, framer)...)
}

func doorConfig(c Config) door.Config {
	return door.Config{
		Accounts:  c.Accounts,
		Exams:     c.Exams,
		Clock:     c.DB.Clock(),
		Log:       c.Log,
		ErrorPage: pages.ShowError,
		OnAnswer:  c.meter.Answered,
	}
}
