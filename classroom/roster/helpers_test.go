package roster_test

import (
	"context"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
)

const ownPassword = "a password of my own"

// class is a course whose instructor is no administrator.
type class struct {
	*roster.Store
	course.Course
	ctx            context.Context
	db             *db.DB
	accounts       *account.Registry
	courses        *course.Catalog
	admin, teacher account.Person
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newClass(t testing.TB) class {
	t.Helper()
	d := dbtest.Open(t)
	c := class{ctx: t.Context(), db: d, accounts: account.New(d), courses: course.New(d)}
	c.Store = roster.New(d, c.accounts, c.courses)
	c.admin = must(c.accounts.ByKey(c.ctx, must(c.accounts.CreateKey(c.ctx, "operator"))))
	return c.another()
}

// another is a new course on the same server.
func (c class) another() class {
	c.Course = must(c.courses.Create(c.ctx, c.admin, "Programming"))
	c.teacher = c.admin
	teacher, _ := c.add("Teacher")
	check(c.courses.SetRole(c.ctx, c.admin, c.ID, teacher.ID, course.Instructor))
	c.teacher = teacher
	return c
}

// add puts a student on the roster, which is far quicker than hashing a chosen password.
func (c class) add(name string) (account.Person, roster.Card) {
	_, cards := c.bring(roster.Import{Reading: read(name)})
	return must(c.signIn(cards[0].Name, cards[0].Password)).Person, cards[0]
}

func read(text string) sheet.Reading {
	table := must(sheet.Read("", []byte(text)))
	return must(sheet.Roster(table, sheet.Detect(table)))
}

func (c class) preview(in roster.Import) roster.Plan {
	return must(c.PreviewImport(c.ctx, c.teacher, c.ID, in))
}

func (c class) bring(in roster.Import) (roster.Plan, []roster.Card) {
	plan, cards, err := c.Import(c.ctx, c.teacher, c.ID, in, c.preview(in).Proof)
	check(err)
	return plan, cards
}

func (c class) typed(name, password string) account.Credentials {
	return account.Credentials{Code: c.Code, Name: name, Password: password}
}

func (c class) signIn(name, password string) (account.Session, error) {
	return c.accounts.SignIn(c.ctx, c.typed(name, password))
}

func (c class) reset(by account.Person, people ...int64) ([]roster.Card, error) {
	chosen := roster.Selection{People: people}
	reset, err := c.PreviewReset(c.ctx, by, c.ID, chosen)
	if err != nil {
		return nil, err
	}
	return c.ResetPasswords(c.ctx, by, c.ID, chosen, reset.Proof)
}

// students describes the picked students, as in "Ada [A B]; Bo []".
func (c class) students(f roster.Filter) string {
	var lines []string
	for _, m := range must(c.List(c.ctx, c.teacher, c.ID, f)).Students {
		var sections []string
		for _, s := range m.Sections {
			sections = append(sections, s.Name)
		}
		lines = append(lines, m.SignInName+" ["+strings.Join(sections, " ")+"]")
	}
	return strings.Join(lines, "; ")
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantError(t *testing.T, err error, code classroom.Code, says string) {
	t.Helper()
	if classroom.CodeOf(err) != code || !strings.Contains(err.Error(), says) {
		t.Errorf("got %q (%v), want %q with %q", classroom.CodeOf(err), err, code, says)
	}
}

func failure[T any](_ T, err error) error { return err }
