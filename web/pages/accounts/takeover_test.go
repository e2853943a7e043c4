package accounts_test

import (
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/record"
	"sparkler/classroom/roster"
)

// link presses the button that links single sign-on, and returns the provider's address.
func link(b browser, password string) string {
	b.t.Helper()
	return strings.TrimPrefix(b.open("/account/sso", "confirm", password).want(200, "Continue").Header.Get("Refresh"), "0; url=")
}

func TestWhoeverOnceGotIntoAnAccountKeepsNoWayBack(t *testing.T) {
	s := newSchool(t, "")
	ctx, admin := t.Context(), s.Operator().Person

	t.Run("a link made with a card spends the card, and a new card ends the link", func(t *testing.T) {
		owner := enrol(t, s.Server, s.Course, "Owner", course.Student, "", "")
		b := newBrowser(t, s.Server, owner.Client)
		s.provider.will(answer{claims: verified("Onlooker")})
		page := b.open(link(b, owner.password))
		if signsIn(t, s.Server, s.Course.Code, "Owner", owner.password) || !strings.Contains(page.text, "no longer works") {
			t.Error("the card still works, so its owner would not notice the link")
		}
		people, chosen := roster.New(s.DB, s.Accounts, s.Courses), roster.Selection{People: []int64{owner.Person.ID}}
		must(people.ResetPasswords(ctx, admin, s.Course.ID, chosen, must(people.PreviewReset(ctx, admin, s.Course.ID, chosen)).Proof))
		s.wantStranger(t, answer{claims: verified("Onlooker")}, "No class list has")
	})

	t.Run("a card makes no key", func(t *testing.T) {
		tutor := enrol(t, s.Server, s.Course, "Tutor", course.Assistant, "", "")
		newBrowser(t, s.Server, tutor.Client).open("/account/keys", "name", "Mine", "scope", "full").want(409, "Change your password first")
	})

	t.Run("an account that a roster gives away loses its keys", func(t *testing.T) {
		prepared := s.Member(s.Course, "Prepared", course.Assistant)
		key := s.Key(prepared.Person, account.ScopeFull)
		execute(t, s.Server, "UPDATE member SET role = 'student', email = 'prof@school.test' WHERE person_id = ?", prepared.Person.ID)
		s.wantPerson(t, answer{claims: verified("Prof")}, prepared.Person)
		execute(t, s.Server, "INSERT INTO member (course_id, person_id, role, joined_at) VALUES (?, ?, 'instructor', 0)", s.other.ID, prepared.Person.ID)
		if got := key.Get("/api/languages").Status; got != 401 {
			t.Errorf("the earlier holder's key: got %d, want 401", got)
		}
	})

	t.Run("a password that a merge added opens no later course", func(t *testing.T) {
		join := func(name, password string) account.Person {
			return must(s.Accounts.Join(ctx, account.Credentials{Code: s.Course.Code, Name: name, Password: password})).Person
		}
		pupil, added := join("Pupil", "the pupil's own"), join("Added", "known to staff")
		must(record.New(s.DB, s.Courses).Merge(ctx, admin, s.Course.ID, added.ID, pupil.ID))
		must(s.Accounts.JoinAs(ctx, pupil, account.Credentials{Code: s.other.Code, Password: fresh}))
		if signsIn(t, s.Server, s.Course.Code, "Added", "known to staff") || !signsIn(t, s.Server, s.other.Code, "Pupil", fresh) {
			t.Error("got the merged password in force, want the newly chosen one alone")
		}
	})
}
