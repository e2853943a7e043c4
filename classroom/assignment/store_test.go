package assignment_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
)

// day is noon on a day of October 2030.
func day(n int) time.Time { return time.Date(2030, time.October, n, 12, 0, 0, 0, time.UTC) }

type class struct {
	*assignment.Store
	t       *testing.T
	db      *db.DB
	courses *course.Catalog
	id      int64
	teacher account.Person
}

func newClass(t *testing.T) *class {
	t.Helper()
	d := dbtest.Open(t)
	c := &class{t: t, db: d, courses: course.New(d)}
	c.Store, c.id = assignment.New(d, c.courses), must(c.courses.Install(t.Context(), nil)).ID
	people := account.New(d)
	c.teacher = must(people.ByKey(t.Context(), must(people.CreateKey(t.Context(), "Teacher"))))
	return c
}

func (c *class) insert(statement string, args ...any) (id int64) {
	c.t.Helper()
	if err := c.db.Write(c.t.Context(), func(tx *db.Tx) error {
		result, err := tx.ExecContext(c.t.Context(), statement, args...)
		if err == nil {
			id, err = result.LastInsertId()
		}
		return err
	}); err != nil {
		c.t.Fatal(err)
	}
	return id
}

func (c *class) section(name string) int64 {
	return c.insert("INSERT INTO section (course_id, name) VALUES (?, ?)", c.id, name)
}

func (c *class) member(role course.Role, sections ...int64) account.Person {
	id := c.insert("INSERT INTO person (name, created_at) VALUES ('Member', 0)")
	c.insert("INSERT INTO member (course_id, person_id, role, joined_at) VALUES (?, ?, ?, 0)", c.id, id, string(role))
	for _, section := range sections {
		c.insert("INSERT INTO section_member (section_id, person_id) VALUES (?, ?)", section, id)
	}
	return account.Person{ID: id}
}

func (c *class) week() assignment.Assignment {
	return assignment.Assignment{
		CourseID: c.id, Title: "Week 1", Published: true,
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: "fibonacci"}, Points: 10}},
		Rules: assignment.Rules{
			Dates: assignment.Dates{Opens: day(5), Due: day(10), Closes: day(20)}, LatePenalty: 10, MaxAttempts: 2,
			Counts: assignment.Best, ShowHidden: assignment.AfterDue, ShowSolutions: assignment.AfterClose,
		},
	}
}

func (c *class) create(a assignment.Assignment) assignment.Assignment {
	return must(c.Get(c.t.Context(), c.teacher, must(c.Create(c.t.Context(), c.teacher, a))))
}

func (c *class) wantDates(who account.Person, a assignment.Assignment, opens, due, closes int) {
	c.t.Helper()
	ctx, exercise := c.t.Context(), a.Exercises[0].ID
	for _, got := range []assignment.Terms{must(c.Terms(ctx, who.ID, exercise)), must(c.Plan(ctx, c.teacher, c.id)).Terms(who.ID, exercise)} {
		if !got.Opens.Equal(day(opens)) || !got.Due.Equal(day(due)) || !got.Closes.Equal(day(closes)) {
			c.t.Errorf("got %+v, want the days %d, %d and %d", got, opens, due, closes)
		}
	}
}

// wantReach checks each of the ways to learn of an assignment's first exercise.
func (c *class) wantReach(who account.Person, a assignment.Assignment, want bool) {
	c.t.Helper()
	ctx, exercise := c.t.Context(), a.Exercises[0].Entry
	_, err := c.courses.Exercise(ctx, who, c.id, exercise.Slug)
	listed := slices.Contains(must(c.courses.Exercises(ctx, who, c.id)), exercise)
	planned := len(must(c.PlanFor(ctx, who, must(c.courses.Course(ctx, who, c.id)), who.ID)).Assignments) > 0
	if (err == nil) != want || listed != want || planned != want {
		c.t.Errorf("at %v: got found = %v, listed = %v and planned = %v, want %v", c.db.Now(), err == nil, listed, planned, want)
	}
}

func wantRefusal(t *testing.T, err error, code classroom.Code, phrase string) {
	t.Helper()
	if classroom.CodeOf(err) != code || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v (%s), want %s with %q", err, classroom.CodeOf(err), code, phrase)
	}
}

func TestAStudentGetsTheMostGenerousOfTheirSectionsDates(t *testing.T) {
	c := newClass(t)
	early, late, plain := c.section("Early"), c.section("Late"), c.section("Plain")
	a := c.week()
	a.Sections = []assignment.SectionDates{
		{SectionID: early, Dates: assignment.Dates{Opens: day(2), Due: day(8)}},
		{SectionID: late, Dates: assignment.Dates{Opens: day(7), Due: day(12), Closes: day(15)}},
		{SectionID: plain},
	}
	a = c.create(a)
	for _, want := range []struct {
		sections           []int64
		opens, due, closes int
	}{
		{nil, 5, 10, 20},
		{[]int64{plain}, 5, 10, 20},
		{[]int64{early}, 2, 8, 20},
		{[]int64{late, plain}, 7, 12, 15},
		{[]int64{early, late}, 2, 12, 20},
	} {
		student := c.member(course.Student, want.sections...)
		c.wantDates(student, a, want.opens, want.due, want.closes)
		c.db.Clock().Set(day(want.opens).Add(-time.Hour))
		c.wantReach(student, a, false)
		c.wantReach(c.teacher, a, true)
		c.db.Clock().Set(day(want.opens).Add(time.Second))
		c.wantReach(student, a, true)
	}

	student := c.member(course.Student)
	c.db.Clock().Set(day(25))
	c.wantReach(student, a, true)
	if err := c.Publish(t.Context(), c.teacher, a.ID, false); err != nil {
		t.Fatal(err)
	}
	c.wantReach(student, a, false)
	if err := c.Delete(t.Context(), c.teacher, a.ID); err != nil {
		t.Fatal(err)
	}
	if _, err := c.courses.Exercise(t.Context(), student, c.id, "fibonacci"); err != nil {
		t.Errorf("got %v, want the exercise back in practice", err)
	}
	c.insert("UPDATE exercise SET practice = 0")
	c.wantReach(student, a, false)
}

func TestAnExtensionOnlyGivesAndIsLogged(t *testing.T) {
	c, ctx := newClass(t), t.Context()
	a, student, classmate, assistant := c.create(c.week()), c.member(course.Student), c.member(course.Student), c.member(course.Assistant)
	for phrase, e := range map[string]assignment.Extension{
		"Give a later":            {PersonID: student.ID, Reason: "Ill"},
		"due time must be after":  {PersonID: student.ID, Due: day(9), Reason: "Ill"},
		"must not be before":      {PersonID: student.ID, Due: day(25), Closes: day(22), Reason: "Ill"},
		"Give a reason":           {PersonID: student.ID, Due: day(25), Reason: " "},
		"Give from 0":             {PersonID: student.ID, ExtraAttempts: -1, Reason: "Ill"},
		"one of the course's stu": {PersonID: assistant.ID, Due: day(25), Reason: "Ill"},
	} {
		wantRefusal(t, c.Extend(ctx, assistant, a.ID, e), classroom.Invalid, phrase)
	}
	e := assignment.Extension{PersonID: student.ID, Due: day(25), ExtraAttempts: 1, Reason: "Ill"}
	wantRefusal(t, c.Extend(ctx, student, a.ID, e), classroom.NotFound, "no such assignment")
	if err := c.Extend(ctx, assistant, a.ID, e); err != nil {
		t.Fatal(err)
	}
	c.wantDates(student, a, 5, 25, 25)
	c.wantDates(classmate, a, 5, 10, 20)

	a.Due, a.Closes = day(27), day(28)
	wantRefusal(t, c.Update(ctx, assistant, a), classroom.Forbidden, "instructors")
	if err := c.Update(ctx, c.teacher, a); err != nil {
		t.Fatal(err)
	}
	c.wantDates(student, a, 5, 27, 28)
	if err := c.Revoke(ctx, assistant, a.ID, student.ID); err != nil {
		t.Fatal(err)
	}
	log := must(audit.List(ctx, c.db, c.teacher, audit.Filter{CourseID: c.id}))
	for i, want := range []string{
		"Removed the extension",
		"due time from Thu 10 Oct 2030, 12:00 UTC to Sun 27 Oct 2030, 12:00 UTC",
		"to due Fri 25 Oct 2030, 12:00 UTC, closing Fri 25 Oct 2030, 12:00 UTC, attempts 3. Reason: Ill",
		`Made "Week 1"`,
	} {
		if len(log) != 4 || !strings.Contains(log[i].Detail, want) || (log[i].SubjectID == student.ID) != (i%2 == 0) {
			t.Fatalf("got the log %+v, want %q in entry %d", log, want, i)
		}
	}
}

func TestAnAssignmentThatMakesNoSenseIsRefusedWhole(t *testing.T) {
	c, ctx := newClass(t), t.Context()
	lab, other := c.section("Lab"), must(c.courses.Create(ctx, c.teacher, "Other"))
	foreign := c.insert("INSERT INTO section (course_id, name) VALUES (?, 'Foreign')", other.ID)
	type edit = func(*assignment.Assignment)
	for phrase, spoil := range map[string]edit{
		"a title":                func(a *assignment.Assignment) { a.Title = " " },
		"after its opening":      func(a *assignment.Assignment) { a.Due = day(4) },
		"must not be before":     func(a *assignment.Assignment) { a.Closes = day(9) },
		"needs a due time":       func(a *assignment.Assignment) { a.Due = time.Time{} },
		"from 0 to 100 percent":  func(a *assignment.Assignment) { a.LatePenalty = math.NaN() },
		"never be shown":         func(a *assignment.Assignment) { a.Closes = time.Time{} },
		"best or the latest":     func(a *assignment.Assignment) { a.Counts = "worst" },
		"at least one exercise":  func(a *assignment.Assignment) { a.Exercises = nil },
		"The points":             func(a *assignment.Assignment) { a.Exercises[0].Points = -1 },
		"chosen twice":           func(a *assignment.Assignment) { a.Exercises = slices.Repeat(a.Exercises, 2) },
		`no exercise "fibonacci`: func(a *assignment.Assignment) { a.CourseID = other.ID },
		"no section":             func(a *assignment.Assignment) { a.Sections = []assignment.SectionDates{{SectionID: foreign}} },
		"Section Lab: its closing": func(a *assignment.Assignment) {
			a.Sections = []assignment.SectionDates{{SectionID: lab, Dates: assignment.Dates{Due: day(21)}}}
		},
	} {
		a := c.week()
		spoil(&a)
		_, err := c.Create(ctx, c.teacher, a)
		wantRefusal(t, err, classroom.Invalid, phrase)
	}
	c.create(c.week())
	_, err := c.Create(ctx, c.teacher, c.week())
	wantRefusal(t, err, classroom.Conflict, `already in the assignment "Week 1"`)
	if got := must(c.Plan(ctx, c.teacher, c.id)).Assignments; len(got) != 1 {
		t.Errorf("got %+v, want the one good assignment", got)
	}
}
