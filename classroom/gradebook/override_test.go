package gradebook_test

import (
	"fmt"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/gradebook"
)

func TestAnOverrideStandsUntilRemovedAndEachStepIsLogged(t *testing.T) {
	book, _ := open(t, "term.sql")
	ctx, place := t.Context(), gradebook.Place{CourseID: 1, StudentID: emile, Slug: "loops"}
	shows := func(want string) {
		t.Helper()
		_, standing, err := book.Standing(ctx, instructor, place)
		must(t, err)
		equal(t, "grade", fmt.Sprintf("%s, %v%%", spell(standing.Tally), standing.Score), want)
	}

	for _, grade := range []string{"", "ten", "-1", "10.01", "101%", "NaN", "Inf", "1e1", "1,000", "0x1", "11/10", "0/0", "8/10%", strings.Repeat("9", 400)} {
		equal(t, "grade "+grade, classroom.CodeOf(book.SetOverride(ctx, assistant, place, grade, "Why")), classroom.Invalid)
	}
	for _, reason := range []string{"", " \n\x00", strings.Repeat("é", gradebook.MaxReason+1)} {
		equal(t, "reason "+reason, classroom.CodeOf(book.SetOverride(ctx, assistant, place, "5", reason)), classroom.Invalid)
	}
	equal(t, "by the student", classroom.CodeOf(book.SetOverride(ctx, account.Person{ID: emile}, place, "10", "Why")), classroom.Forbidden)
	for _, p := range []gradebook.Place{{StudentID: emile, Slug: "foreign"}, {CourseID: 1, StudentID: emile, Slug: "loops"}} {
		equal(t, "by an outsider", classroom.CodeOf(book.SetOverride(ctx, outsider, p, "10", "Why")), classroom.NotFound)
	}
	equal(t, "removing none", classroom.CodeOf(book.RemoveOverride(ctx, assistant, place, "Why")), classroom.Conflict)
	shows("4.5 late, 45%")

	must(t, book.SetOverride(ctx, assistant, place, " 2,9 ", "Copied in part"))
	shows("2.9 override, 29%")
	must(t, book.SetOverride(ctx, instructor, place, "75 %", "Appeal"))
	shows("7.5 override, 75%")
	equal(t, "removing with no reason", classroom.CodeOf(book.RemoveOverride(ctx, assistant, place, "")), classroom.Invalid)
	must(t, book.RemoveOverride(ctx, assistant, place, "Wrong student"))
	shows("4.5 late, 45%")
	place.Slug = "lists"
	must(t, book.SetOverride(ctx, assistant, place, "0", "Never handed in"))
	shows("0 override, 0%")

	entries, err := book.Log(ctx, instructor, audit.Filter{SubjectID: emile})
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.ActorName+": "+e.Detail)
	}
	equal(t, "log", got, []string{
		"Assistant: Overrode the grade in “lists” from no grade to 0 of 20 points. Reason: Never handed in",
		"Assistant: Removed the override of “loops”: from 7.5 of 10 points back to 4.5 of 10 points. Reason: Wrong student",
		"Instructor: Changed the override of “loops” from 2.9 of 10 points to 7.5 of 10 points. Reason: Appeal",
		"Assistant: Overrode the grade in “loops” from 4.5 of 10 points to 2.9 of 10 points. Reason: Copied in part",
	})
}

func TestAnOverrideCanBeAFraction(t *testing.T) {
	book, _ := open(t, "term.sql")
	place := gradebook.Place{CourseID: 1, StudentID: emile, Slug: "loops"}
	for grade, want := range map[string]float64{"8/10": 8, "1,5 / 2": 7.5} {
		must(t, book.SetOverride(t.Context(), instructor, place, grade, "Why"))
		_, standing, err := book.Standing(t.Context(), instructor, place)
		must(t, err)
		equal(t, grade, standing.Points, want)
	}
}
