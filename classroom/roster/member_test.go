package roster_test

import (
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/roster"
)

func TestTheSignInNameFollowsARename(t *testing.T) {
	c := newClass(t)
	sam, card := c.add("Sam")
	c.add("Kim")
	wantError(t, c.Rename(c.ctx, c.teacher, c.ID, sam.ID, " KIM"), classroom.Conflict, "Somebody else in this course")
	check(c.Rename(c.ctx, c.teacher, c.ID, sam.ID, "Sam Lee"))
	want(t, "signed in", must(c.signIn("sam lee", card.Password)).Person, account.Person{ID: sam.ID, Name: "Sam Lee"})
	want(t, "students", c.students(roster.Filter{}), "Kim []; Sam Lee []")
	want(t, "logged", must(audit.List(c.ctx, c.db, c.teacher, audit.Filter{CourseID: c.ID}))[0].Action, "rename")
}

func TestAResetEndsTheOldPasswordAndItsSessionsOnce(t *testing.T) {
	c := newClass(t)
	sam, old := c.add("Sam")
	helper, _ := c.add("Helper")
	check(c.SetRole(c.ctx, c.teacher, c.ID, helper.ID, course.Assistant))
	session, chosen := must(c.signIn("Sam", old.Password)), roster.Selection{People: []int64{sam.ID}}
	proof := must(c.PreviewReset(c.ctx, helper, c.ID, chosen)).Proof
	card := must(c.ResetPasswords(c.ctx, helper, c.ID, chosen, proof))[0]

	wantError(t, failure(c.ResetPasswords(c.ctx, helper, c.ID, chosen, proof)), classroom.Conflict, "made already")
	wantError(t, failure(c.accounts.BySession(c.ctx, session.Token)), classroom.Unauthenticated, "")
	wantError(t, failure(c.signIn("Sam", old.Password)), classroom.Unauthenticated, "")
	want(t, "signed in", must(c.signIn(card.Name, card.Password)).Person, sam)
}

func TestStaffCannotGetIntoAnAccountWithFurtherRights(t *testing.T) {
	c := newClass(t)
	other := c.another()
	helper, _ := c.add("Helper")
	both, _ := c.add("In both")
	check(c.SetRole(c.ctx, c.teacher, c.ID, helper.ID, course.Assistant))
	check(c.courses.SetRole(c.ctx, c.admin, other.ID, both.ID, course.Student))
	check(c.courses.SetRole(c.ctx, c.admin, c.ID, other.teacher.ID, course.Student))
	check(c.courses.SetRole(c.ctx, c.admin, c.ID, c.admin.ID, course.Student))
	// A removal can be undone, so it does not open the account.
	check(other.Remove(c.ctx, other.teacher, other.ID, both.ID))

	for _, target := range []account.Person{helper, both, other.teacher, c.admin} {
		wantError(t, failure(c.reset(c.teacher, target.ID)), classroom.Forbidden, "administrator")
		wantError(t, c.Rename(c.ctx, c.teacher, c.ID, target.ID, "Mine"), classroom.Forbidden, "administrator")
		wantError(t, c.SetDetails(c.ctx, c.teacher, c.ID, target.ID, roster.Details{Email: "mine@example.edu"}), classroom.Forbidden, "single sign-on")
	}
	wantError(t, failure(c.reset(helper, c.teacher.ID)), classroom.Forbidden, "staff")
	wantError(t, failure(other.reset(other.teacher, helper.ID)), classroom.NotFound, "")
	c.bring(roster.Import{Reading: read("Name,Email,Student ID\nIn both,mine@example.edu,7")})
	got := must(c.Member(c.ctx, c.teacher, c.ID, both.ID))
	want(t, "imported", [2]string{got.Email, got.Number}, [2]string{"", "7"})

	want(t, "cards by an administrator", len(must(c.reset(c.admin, helper.ID, c.admin.ID))), 1)
	check(c.courses.SetRole(c.ctx, c.admin, other.ID, c.teacher.ID, course.Instructor))
	want(t, "cards by the instructor of both", len(must(c.reset(c.teacher, both.ID))), 1)
}

func TestACourseKeepsAnInstructor(t *testing.T) {
	c := newClass(t)
	wantError(t, c.SetRole(c.ctx, c.teacher, c.ID, c.teacher.ID, course.Assistant), classroom.Conflict, "must keep an instructor")
	wantError(t, c.Remove(c.ctx, c.admin, c.ID, c.teacher.ID), classroom.Conflict, "must keep an instructor")
	carded, _ := c.add("Sam")
	wantError(t, c.SetRole(c.ctx, c.teacher, c.ID, carded.ID, course.Instructor), classroom.Conflict, "sign-in card")
	second := must(c.accounts.Join(c.ctx, c.typed("Second", ownPassword))).Person
	check(c.SetRole(c.ctx, c.teacher, c.ID, second.ID, course.Instructor))
	token := must(c.Invite(c.ctx, c.teacher, c.ID, course.Instructor, ""))
	check(c.SetRole(c.ctx, second, c.ID, c.teacher.ID, course.Assistant))
	wantError(t, failure(c.Offer(c.ctx, token)), classroom.Forbidden, "withdrawn")
}

func TestARemovedStudentStaysOutUntilRestored(t *testing.T) {
	c := newClass(t)
	_, cards := c.bring(roster.Import{Reading: read("Sam"), Section: "A"})
	password := cards[0].Password
	session := must(c.signIn("Sam", password))
	sam := session.Person
	check(c.Remove(c.ctx, c.teacher, c.ID, sam.ID))

	wantError(t, failure(c.accounts.BySession(c.ctx, session.Token)), classroom.Unauthenticated, "")
	wantError(t, failure(c.signIn("Sam", password)), classroom.Forbidden, "removed")
	wantError(t, failure(c.accounts.Join(c.ctx, c.typed("Sam", password))), classroom.Forbidden, "removed")
	wantError(t, failure(c.accounts.JoinAs(c.ctx, sam, c.typed("", ownPassword))), classroom.Forbidden, "removed")
	want(t, "students", c.students(roster.Filter{}), "")
	want(t, "in the section", must(c.Sections(c.ctx, c.teacher, c.ID))[0].Students, 0)
	want(t, "importing them again is idle", c.preview(roster.Import{Reading: read("Sam")}).Idle(), true)

	check(c.Restore(c.ctx, c.teacher, c.ID, sam.ID))
	want(t, "signed in", must(c.signIn("Sam", password)).Person, sam)
	want(t, "students", c.students(roster.Filter{}), "Sam [A]")
}

func TestSectionsAndSearch(t *testing.T) {
	c := newClass(t)
	zoe, _ := c.add("Zoë")
	emile, _ := c.add("Émile")
	c.add("Łukasz")
	a, b := must(c.AddSection(c.ctx, c.teacher, c.ID, "A")), must(c.AddSection(c.ctx, c.teacher, c.ID, "B"))
	move := func(how roster.Move, to int64, people ...int64) (int, error) {
		return c.Move(c.ctx, c.teacher, c.ID, people, how, to)
	}
	must(move(roster.MoveTo, a, zoe.ID, emile.ID))
	want(t, "added", must(move(roster.AddTo, b, zoe.ID, zoe.ID)), 1)
	want(t, "all", c.students(roster.Filter{}), "Émile [A]; Łukasz []; Zoë [A B]")
	want(t, "in none", c.students(roster.Filter{SectionID: roster.NoSection}), "Łukasz []")
	want(t, "found", c.students(roster.Filter{Search: "ZOE", SectionID: a}), "Zoë [A B]")
	must(move(roster.MoveTo, b, emile.ID))
	must(move(roster.TakeOut, b, zoe.ID))
	want(t, "cards for B", must(c.PreviewReset(c.ctx, c.teacher, c.ID, roster.Selection{SectionID: b})).Members[0].ID, emile.ID)

	other := c.another()
	foreign := must(other.AddSection(c.ctx, other.teacher, other.ID, "A"))
	wantError(t, failure(move(roster.MoveTo, foreign, zoe.ID)), classroom.NotFound, "section")
	wantError(t, failure(move(roster.MoveTo, b, zoe.ID, other.teacher.ID)), classroom.NotFound, "person")
	wantError(t, c.DeleteSection(c.ctx, c.teacher, c.ID, foreign), classroom.NotFound, "section")
	wantError(t, c.RenameSection(c.ctx, c.teacher, c.ID, foreign, "C"), classroom.NotFound, "section")
	wantError(t, c.RenameSection(c.ctx, c.teacher, c.ID, b, "a"), classroom.Conflict, "already")
	check(c.RenameSection(c.ctx, c.teacher, c.ID, b, "C"))
	check(c.DeleteSection(c.ctx, c.teacher, c.ID, a))
	want(t, "at the end", c.students(roster.Filter{}), "Émile [C]; Łukasz []; Zoë []")
}

func TestAnAssistantLooksAfterStudentsAndTheCodeButNotStaff(t *testing.T) {
	c := newClass(t)
	helper, _ := c.add("Helper")
	ada, _ := c.add("Ada")
	check(c.SetRole(c.ctx, c.teacher, c.ID, helper.ID, course.Assistant))
	check(c.SetJoinable(c.ctx, helper, c.ID, false))
	must(c.ChangeCode(c.ctx, helper, c.ID))
	check(c.Rename(c.ctx, helper, c.ID, ada.ID, "Ada Example"))
	check(c.Remove(c.ctx, helper, c.ID, ada.ID))
	check(c.Restore(c.ctx, helper, c.ID, ada.ID))
	want(t, "name", must(c.Member(c.ctx, helper, c.ID, ada.ID)).Name, "Ada Example")
	wantError(t, c.Remove(c.ctx, helper, c.ID, c.teacher.ID), classroom.Forbidden, "instructors")
	wantError(t, c.SetRole(c.ctx, helper, c.ID, ada.ID, course.Assistant), classroom.Forbidden, "instructors")
	wantError(t, c.Rename(c.ctx, ada, c.ID, ada.ID, "Mine"), classroom.Forbidden, "staff")
}
