package roster_test

import (
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster"
)

func TestClosingOrChangingTheCodeLocksOutNoMember(t *testing.T) {
	c := newClass(t)
	sam, card := c.add("Sam")
	check(c.SetJoinable(c.ctx, c.teacher, c.ID, false))
	wantError(t, failure(c.accounts.Join(c.ctx, c.typed("Late", ownPassword))), classroom.Forbidden, "closed")
	want(t, "through the closed form", must(c.accounts.Join(c.ctx, c.typed("Sam", card.Password))).Person, sam)

	check(c.SetJoinable(c.ctx, c.teacher, c.ID, true))
	old := c
	must(c.ChangeCode(c.ctx, c.teacher, c.ID))
	c.Code = must(c.ChangeCode(c.ctx, c.teacher, c.ID))
	want(t, "with the first code", must(old.signIn("Sam", card.Password)).Person, sam)
	want(t, "with the new code", must(c.signIn("Sam", card.Password)).Person, sam)
	wantError(t, failure(c.accounts.Join(c.ctx, old.typed("Late", ownPassword))), classroom.Forbidden, "replaced")
	wantError(t, failure(c.accounts.JoinAs(c.ctx, c.another().teacher, old.typed("", ownPassword))), classroom.Forbidden, "replaced")
	must(c.accounts.Join(c.ctx, c.typed("Late", ownPassword)))
}

func TestARosterStudentWhoTriesToJoinIsToldOfTheirCard(t *testing.T) {
	c := newClass(t)
	c.add("Sam")
	wantError(t, failure(c.accounts.Join(c.ctx, c.typed("sam", ownPassword))), classroom.Conflict, "sign-in card")
}

func TestJoiningASecondCourseKeepsThePersonAndEndsTheirCard(t *testing.T) {
	c := newClass(t)
	other := c.another()
	other.add("Sam")
	sam, card := c.add("Sam")
	byCard := must(c.signIn("Sam", card.Password))
	wantError(t, failure(c.accounts.JoinAs(c.ctx, sam, other.typed("", ""))), classroom.Invalid, "Choose a password")

	joined := must(c.accounts.JoinAs(c.ctx, sam, other.typed("", ownPassword)))
	want(t, "the new session", must(c.accounts.BySession(c.ctx, joined.Session.Token)), sam)
	want(t, "the name beside a namesake", joined.SignInName, "Sam 2")
	want(t, "signed in there", must(other.signIn("Sam 2", ownPassword)).Person, sam)
	wantError(t, failure(c.accounts.BySession(c.ctx, byCard.Token)), classroom.Unauthenticated, "")
	wantError(t, failure(c.signIn("Sam", card.Password)), classroom.Unauthenticated, "")

	third := c.another()
	must(c.accounts.JoinAs(c.ctx, sam, third.typed("", "")))
	want(t, "signed in to a third", must(third.signIn("Sam", ownPassword)).Person, sam)
}

func TestAnInvitationWorksOnceAndExpires(t *testing.T) {
	c := newClass(t)
	accept := func(who account.Person, token, name string) (roster.Welcome, error) {
		return c.Accept(c.ctx, who, token, account.Credentials{Name: name, Password: ownPassword})
	}
	token := must(c.Invite(c.ctx, c.teacher, c.ID, course.Assistant, "For the lab"))
	wantError(t, failure(accept(c.admin, token, "")), classroom.Conflict, "already")
	wantError(t, failure(accept(account.Person{}, token, "teacher")), classroom.Conflict, "already has that name")
	helper := must(accept(account.Person{}, token, "Helper")).Session.Person
	want(t, "role", must(c.courses.Course(c.ctx, helper, c.ID)).Role, course.Assistant)
	wantError(t, failure(accept(account.Person{}, token, "Second")), classroom.Forbidden, "has been used")
	wantError(t, failure(c.Invite(c.ctx, helper, c.ID, course.Instructor, "")), classroom.Forbidden, "instructors")

	other := c.another()
	must(accept(helper, must(other.Invite(c.ctx, other.teacher, other.ID, course.Instructor, "")), ""))
	want(t, "role there", must(c.courses.Course(c.ctx, helper, other.ID)).Role, course.Instructor)

	withdrawn, late := must(c.Invite(c.ctx, c.teacher, c.ID, course.Assistant, "")), must(c.Invite(c.ctx, c.teacher, c.ID, course.Assistant, ""))
	id := must(c.Invitations(c.ctx, c.teacher, c.ID))[0].ID
	wantError(t, other.Withdraw(c.ctx, other.teacher, other.ID, id), classroom.Conflict, "")
	check(c.Withdraw(c.ctx, c.teacher, c.ID, id))
	wantError(t, failure(c.Offer(c.ctx, withdrawn)), classroom.Forbidden, "")
	must(c.Offer(c.ctx, late))
	c.db.Clock().Advance(roster.InvitationLife)
	wantError(t, failure(c.Offer(c.ctx, late)), classroom.Forbidden, "expired")
}
