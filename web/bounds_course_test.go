package web_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/authoring"
	"sparkler/classroom/comment"
	"sparkler/classroom/course"
	"sparkler/classroom/exam"
	"sparkler/classroom/marking"
	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
	"sparkler/classroom/term"
	"sparkler/web/webtest"
)

func (b bounds) marking() []bound {
	ctx, store, place := b.t.Context(), marking.New(b.DB, b.Courses, b.Submissions), marking.Place{CourseID: b.Course.ID, Slug: "echo"}
	rubric := func(outOf int, items ...marking.ItemForm) error {
		return refusalOf(store.SetRubric(ctx, b.who, place, marking.RubricForm{OutOf: fmt.Sprint(outOf), Share: "0", Items: items}))
	}
	b.must(rubric(10))
	work, err := b.Submissions.Submit(ctx, b.pupil.Person, b.Course.ID, "echo", "key", course.Source{Code: new("print(input())")})
	b.must(err)
	return []bound{
		{"Items", 1, func(n int) any {
			return rubric(10, slices.Repeat([]marking.ItemForm{{Title: "A", Points: "0"}}, n+1)...)
		}},
		{"Items", 2, func(n int) any { return rubric(10, marking.ItemForm{Title: text(n + 1), Points: "1"}) }},
		{"A full mark", 1, func(n int) any { return rubric(n + 1) }},
		{"A full mark", 1, func(n int) any { return rubric(10, marking.ItemForm{Title: "A", Points: fmt.Sprint(n + 1)}) }},
		{"Characters in a note", 1, func(n int) any { return store.Save(ctx, b.who, work.ID, marking.MarkForm{Note: text(n + 1)}) }},
		{"Characters in a note", 1, func(n int) any { return store.Ask(ctx, b.pupil.Person, work.ID, text(n+1)) }},
		{"Saved comments", 1, func(n int) any {
			b.fill(n, "INSERT INTO saved_comment (exercise_id, body) SELECT exercise_id, i FROM n, rubric")
			return store.Keep(ctx, b.who, place, "One more")
		}},
		{"Comments on", 1, func(n int) any {
			b.fill(n, "INSERT INTO line_comment (submission_id, file, line, body, created_at) SELECT ?, 'main.py', 1, i, 0 FROM n", work.ID)
			return refusalOf(comment.New(b.DB).Add(ctx, b.who, work.ID, "main.py", 1, "One more"))
		}},
	}
}

// assign makes an assignment of one exercise, once change has had its say.
func (b bounds) assign(slug string, change func(*assignment.Assignment)) (int64, error) {
	a := assignment.Assignment{
		CourseID: b.Course.ID, Title: "Set", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: slug}, Points: 1}},
		Rules: assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
	}
	change(&a)
	return assignment.New(b.DB, b.Courses).Create(b.t.Context(), b.who, a)
}

func (b bounds) exams() []bound {
	ctx := b.t.Context()
	set := func(e assignment.Exam) (int64, error) {
		return b.assign("fibonacci", func(a *assignment.Assignment) { a.Exam = &e })
	}
	var id int64
	return []bound{
		{"Time limit", 1, func(n int) any { return refusalOf(set(assignment.Exam{Minutes: n + 1})) }},
		{"Room password", 1, func(n int) any { return refusalOf(set(assignment.Exam{Minutes: 1, Password: text(n + 1)})) }},
		{"Addresses", 1, func(n int) any {
			return refusalOf(set(assignment.Exam{Minutes: 1, Networks: strings.Repeat("::1 ", n+1)}))
		}},
		{"Extra time", 1, func(n int) any { return b.Exams.SetExtraTime(ctx, b.who, b.Course.ID, b.pupil.Person.ID, n+1) }},
		{"Time added", 1, func(n int) any {
			var err error
			id, err = set(assignment.Exam{Minutes: 600, Password: "tulip"})
			b.must(err)
			return refusalOf(b.Exams.AddTimeForAll(ctx, b.who, id, n+1, false))
		}},
		{"Announcements", 2, func(n int) any { return b.Exams.Announce(ctx, b.who, id, text(n+1)) }},
		{"Announcements", 1, func(n int) any {
			b.fill(n, "INSERT INTO announcement (assignment_id, body, created_at) SELECT ?, i, 0 FROM n", id)
			return b.Exams.Announce(ctx, b.who, id, "One more")
		}},
		{"Browsers", 1, func(n int) any {
			sitter, seated := b.Student("Sitter").Person, 0
			for i := range n + 1 {
				b.must(b.Exams.Enter(ctx, sitter, id, exam.Computer{Token: fmt.Sprint(i)}, "tulip"))
			}
			for i := range n + 1 {
				_, bar, err := b.Exams.Sitting(ctx, sitter.ID, exam.Computer{Token: fmt.Sprint(i)})
				if b.must(err); bar == 0 {
					seated++
				}
			}
			return seated
		}},
	}
}

func (b bounds) assignments() []bound {
	type set = assignment.Assignment
	try := func(change func(*set)) error { return refusalOf(b.assign("echo", change)) }
	var id int64
	extend := func(attempts int, reason string) error {
		return assignment.New(b.DB, b.Courses).Extend(b.t.Context(), b.who, id, assignment.Extension{PersonID: b.pupil.Person.ID, ExtraAttempts: attempts, Reason: reason})
	}
	return []bound{
		{"Exercises in", 1, func(n int) any { return try(func(a *set) { a.Exercises = slices.Repeat(a.Exercises, n+1) }) }},
		{"Points", 1, func(n int) any { return try(func(a *set) { a.Exercises[0].Points = float64(n) + 0.01 }) }},
		{"attempts", 1, func(n int) any { return try(func(a *set) { a.MaxAttempts = n + 1 }) }},
		{"A title", 1, func(n int) any { return try(func(a *set) { a.Title = text(n + 1) }) }},
		{"attempts", 1, func(n int) any {
			var err error
			id, err = b.assign("echo", func(a *set) { a.MaxAttempts = n })
			b.must(err)
			return extend(n+1, "Ill")
		}},
		{"A title", 2, func(n int) any { return extend(1, text(n+1)) }},
		{"Assignments in", 1, func(n int) any {
			b.fill(n-2, `INSERT INTO assignment (course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
				SELECT course_id, i, 0, 0, 0, counts, show_hidden, show_solutions, 0 FROM n, assignment WHERE id = ?`, id)
			return try(func(a *set) { a.Exercises, a.Published = nil, false })
		}},
	}
}

func (b bounds) exercises() []bound {
	return []bound{{"Exercises in a course", 1, func(n int) any {
		other, err := b.Courses.Create(b.t.Context(), b.who, "Full")
		b.must(err)
		b.fill(n, "INSERT INTO exercise (course_id, slug, source, position, listed, published) SELECT ?, 'e' || i, 'library', i, 0, 0 FROM n", other.ID)
		return refusalOf(authoring.New(b.DB, b.Courses, b.Grader).Create(b.t.Context(), b.who, other.ID, "One more", "python"))
	}}}
}

func (b bounds) people() []bound {
	ctx, in, store, terms := b.t.Context(), b.Course.ID, roster.New(b.DB, b.Accounts, b.Courses), term.New(b.DB, b.Accounts, b.Courses)
	return []bound{
		{"Students in one list", 1, func(n int) any {
			return refusalOf(store.PreviewImport(ctx, b.who, in, roster.Import{Reading: sheet.Reading{Students: make([]sheet.Student, n+1)}}))
		}},
		{"Students in one list", 1, func(n int) any {
			return refusalOf(store.PreviewReset(ctx, b.who, in, roster.Selection{People: make([]int64, n+1)}))
		}},
		{"Characters in a name", 1, func(n int) any { return store.Rename(ctx, b.who, in, b.pupil.Person.ID, text(n+1)) }},
		{"Characters in a name", 2, func(n int) any { return refusalOf(store.AddSection(ctx, b.who, in, text(n+1))) }},
		{"Characters in a name", 3, func(n int) any {
			return store.SetDetails(ctx, b.who, in, b.pupil.Person.ID, roster.Details{Login: text(n + 1)})
		}},
		{"Sections", 1, func(n int) any {
			b.fill(n, "INSERT INTO section (course_id, name) SELECT ?, i FROM n", in)
			return refusalOf(store.AddSection(ctx, b.who, in, "One more"))
		}},
		{"invitations", 1, func(n int) any {
			b.fill(n, `INSERT INTO invitation (token_hash, course_id, role, note, author_id, expires_at)
				SELECT randomblob(32), ?, 'assistant', '', ?, ? FROM n`, in, b.who.ID, b.DB.Now().Add(time.Hour).UnixMilli())
			return refusalOf(store.Invite(ctx, b.who, in, course.Assistant, ""))
		}},
		{"Changes of", 1, func(n int) any {
			b.fill(n, "INSERT INTO retired_code (code, course_id) SELECT i, ? FROM n", in)
			return refusalOf(store.ChangeCode(ctx, b.who, in))
		}},
		{"title", 1, func(n int) any {
			return refusalOf(terms.Create(ctx, b.who, term.Settings{Title: text(n + 1), TimeZone: "UTC"}, false))
		}},
		{"instructs", 1, func(n int) any {
			teacher := b.Member(b.Course, "Teacher", course.Instructor).Person
			b.fill(n-1, "INSERT INTO course (title, code, created_at) SELECT 'Filler', i, 0 FROM n")
			b.fill(1, "INSERT INTO member (course_id, person_id, role, joined_at) SELECT id, ?, 'instructor', 0 FROM course WHERE title = 'Filler'", teacher.ID)
			return refusalOf(terms.Create(ctx, teacher, term.Settings{Title: "One more", TimeZone: "UTC"}, false))
		}},
		{"Members", 1, func(n int) any {
			b.fill(n, "INSERT INTO person (name, created_at) SELECT 'Filler', 0 FROM n")
			b.fill(1, `INSERT INTO member (course_id, person_id, role, joined_at) SELECT ?1, id, 'student', 0 FROM person WHERE name = 'Filler'
				LIMIT ?2 - (SELECT count(*) FROM member WHERE course_id = ?1)`, in, n)
			return refusalOf(b.Accounts.Join(ctx, account.Credentials{Code: b.Course.Code, Name: "One more", Password: webtest.Password}))
		}},
	}
}
