package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
)

const classList = `Name,Student ID,Email,Section
Ada Example,0042,ada@example.edu,Lab 10
Bo Sample,0043,bo@example.edu,Lab 2
`

func TestAnImportSavesNothingUntilAppliedAndNothingTheSecondTime(t *testing.T) {
	c := newClass(t)
	in := roster.Import{Reading: read(classList)}
	want(t, "sections to make", fmt.Sprint(c.preview(in).NewSections), "[Lab 10 Lab 2]")
	want(t, "after the preview", c.students(roster.Filter{}), "")

	_, cards := c.bring(in)
	want(t, "students", c.students(roster.Filter{}), "Ada Example [Lab 10]; Bo Sample [Lab 2]")
	ada := must(c.signIn(cards[0].Name, cards[0].Password)).Person
	want(t, "id", must(c.Member(c.ctx, c.teacher, c.ID, ada.ID)).Number, "0042")
	for _, list := range []string{classList, strings.ReplaceAll(classList, ",00", ","), "Name,Student ID\nAda Example,42\nBo Sample,43"} {
		again := c.preview(roster.Import{Reading: read(list), RemoveMissing: true})
		want(t, "unchanged", len(again.Unchanged), 2)
		want(t, "idle", again.Idle(), true)
	}
}

func TestAnImportDoesOnlyWhatWasPreviewed(t *testing.T) {
	c := newClass(t)
	in := roster.Import{Reading: read(classList), RemoveMissing: true}
	proof := c.preview(in).Proof
	c.add("Newcomer")
	_, _, err := c.Import(c.ctx, c.teacher, c.ID, in, proof)
	wantError(t, err, classroom.Conflict, "since the preview")
	want(t, "after the refusal", c.students(roster.Filter{}), "Newcomer []")

	plan, _ := c.bring(roster.Import{Reading: in.Reading})
	want(t, "missing", plan.Missing[0].Name, "Newcomer")
	want(t, "left alone", c.students(roster.Filter{Search: "new"}), "Newcomer []")
	c.bring(in)
	want(t, "removed when asked", c.students(roster.Filter{}), "Ada Example [Lab 10]; Bo Sample [Lab 2]")
}

func TestNamesakesEachGetACardOfTheirOwn(t *testing.T) {
	c := newClass(t)
	in := roster.Import{Reading: read("Sam Lee\nSam Lee")}
	_, cards := c.bring(in)
	first, second := must(c.signIn(cards[0].Name, cards[0].Password)).Person, must(c.signIn(cards[1].Name, cards[1].Password)).Person
	if first.ID == second.ID || second.Name != "Sam Lee" || cards[1].Name != "Sam Lee 2" {
		t.Errorf("got %+v and %+v from %+v, want two people called Sam Lee", first, second, cards)
	}
	want(t, "again", c.preview(in).Idle(), true)
	want(t, "a new card's name", must(c.reset(c.teacher, second.ID))[0].Name, "Sam Lee 2")

	doubtful := c.preview(roster.Import{Reading: read("Name,Student ID\nSam Lee,1\nSam Lee,2"), RemoveMissing: true})
	want(t, "skipped", len(doubtful.Skipped), 2)
	want(t, "nobody is guessed at or removed", doubtful.Idle(), true)

	third := roster.Import{Reading: read("Sam Lee"), IDsOnly: true}
	plan, cards := c.bring(third)
	want(t, "a third", cards[0].Name, "Sam Lee 3")
	_, _, err := c.Import(c.ctx, c.teacher, c.ID, third, plan.Proof)
	wantError(t, err, classroom.Conflict, "")
}

func TestHowARowMatches(t *testing.T) {
	c := newClass(t)
	c.bring(roster.Import{Reading: read(classList)})
	c.add("Cy Joined")
	for _, test := range []struct {
		rows []sheet.Student
		want string
	}{
		{[]sheet.Student{{Name: "Ada Married", Number: "0042"}}, "Ada Example by student number []"},
		{[]sheet.Student{{Name: "A", Email: "ADA@example.edu", Number: "9"}}, "by e-mail address [The student number changes from 0042 to 9."},
		{[]sheet.Student{{Name: "A", Login: "ada@example.edu"}}, "Ada Example by e-mail address [The login is set"},
		{[]sheet.Student{{Name: "cy  joined", Login: "cy"}}, "Cy Joined by name [The login is set to cy.]"},
		{[]sheet.Student{{Name: "Ada Example", Number: "77"}}, "new Ada Example"},
		{[]sheet.Student{{Name: "Ada Example", Sections: []string{"lab 2"}}}, "[Joins the section Lab 2.]"},
		{[]sheet.Student{{Name: "Ada Example", Sections: []string{"Lab 2"}}, {Name: "Di", Sections: []string{"Lab 10"}}}, "[Leaves the section Lab 10. Joins"},
		{[]sheet.Student{{Name: "A", Number: "0042", Email: "bo@example.edu"}}, "is Ada Example's, but the e-mail address is Bo Sample's"},
		{[]sheet.Student{{Line: 4, Name: "Di", Login: "di"}, {Name: "Dee", Login: "DI"}}, "Row 4 has the same login"},
		{[]sheet.Student{{Name: "Teacher"}}, "staff"},
		{[]sheet.Student{{Name: "Di", Inactive: true}}, "inactive"},
		{[]sheet.Student{{Name: strings.Repeat("n", 101)}}, "at most 100 characters"},
	} {
		plan := c.preview(roster.Import{Reading: sheet.Reading{Students: test.rows}})
		got := fmt.Sprint(plan.Skipped)
		for _, row := range plan.New {
			got += " new " + row.Name
		}
		for _, row := range append(plan.Changed, plan.Unchanged...) {
			got += fmt.Sprintf(" %s by %s %s", row.MemberName, row.By, row.Changes)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %q, want %q in it", test.rows, got, test.want)
		}
	}
}

func BenchmarkAThousandStudents(b *testing.B) {
	var in roster.Import
	for i := range 1000 {
		in.Students = append(in.Students, sheet.Student{Name: fmt.Sprint("Student ", i), Number: fmt.Sprint(i + 1), Sections: []string{fmt.Sprint(i % 20)}})
	}
	b.Run("import with cards", func(b *testing.B) {
		for b.Loop() {
			newClass(b).bring(in)
		}
	})
	c := newClass(b)
	c.bring(in)
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			must(c.List(c.ctx, c.teacher, c.ID, roster.Filter{}))
		}
	})
}
