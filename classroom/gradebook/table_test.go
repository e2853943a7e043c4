package gradebook_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/gradebook"
)

func TestTheTable(t *testing.T) {
	book, d := open(t, "term.sql")
	table := func(t *testing.T, f gradebook.Filter, order gradebook.Order) []gradebook.Row {
		t.Helper()
		got, err := book.Table(t.Context(), assistant, f, order, 1)
		must(t, err)
		return got.Rows
	}

	t.Run("has each student's points and marks by their own terms", func(t *testing.T) {
		equal(t, "rows", lines(table(t, gradebook.Filter{}, gradebook.Order{})), []string{
			"Ana Zamora | 10 | 0 | 2.5 = 12.5 of 35",
			"Émile Young | 4.5 late | - missing | - = 4.5 of 30",
			"fay Xu | - held | - waiting | - = 0 of 0",
			"Łukasz Wu | 0 | - | - = 0 of 10",
		})
	})

	t.Run("is filtered", func(t *testing.T) {
		for f, want := range map[gradebook.Filter][]string{
			{SectionID: 1, AssignmentID: 2}:        {"Émile Young | - = 0 of 0", "fay Xu | - = 0 of 0"},
			{Search: "young, EMI", Practice: true}: {"Émile Young | 50 = 50 of 100"},
			{Search: "lukasz", Slug: "loops"}:      {"Łukasz Wu | 0 = 0 of 10"},
			// A draft that is past its due time is missed by nobody.
			{Search: "0011", AssignmentID: 3}: {"Ana Zamora | - = 0 of 0"},
			{Search: "%"}:                     nil,
		} {
			equal(t, fmt.Sprintf("%+v", f), lines(table(t, f, gradebook.Order{})), want)
		}
	})

	t.Run("is sorted, with no grade below 0", func(t *testing.T) {
		for order, want := range map[gradebook.Order][]int64{
			{By: gradebook.ByName, Descending: true}:    {lukasz, fay, emile, ana},
			{By: gradebook.ByLastName}:                  {lukasz, fay, emile, ana},
			{By: gradebook.ByTotal}:                     {fay, lukasz, emile, ana},
			{By: gradebook.ByPercent, Descending: true}: {ana, emile, lukasz, fay},
			{By: gradebook.ByAssignment, ID: 2}:         {emile, fay, lukasz, ana},
			{By: gradebook.ByExercise, ID: 1}:           {fay, lukasz, emile, ana},
		} {
			var got []int64
			for _, r := range table(t, gradebook.Filter{}, order) {
				got = append(got, r.ID)
			}
			equal(t, fmt.Sprintf("%+v", order), got, want)
		}
	})

	t.Run("is for the course's staff, and shows nothing of another course", func(t *testing.T) {
		for _, c := range []struct {
			who  account.Person
			f    gradebook.Filter
			want classroom.Code
		}{
			{account.Person{ID: ana}, gradebook.Filter{}, classroom.Forbidden},
			{outsider, gradebook.Filter{CourseID: 1}, classroom.NotFound},
			{instructor, gradebook.Filter{AssignmentID: 4}, classroom.NotFound},
			{instructor, gradebook.Filter{SectionID: 2}, classroom.NotFound},
			{instructor, gradebook.Filter{Slug: "foreign"}, classroom.NotFound},
			{instructor, gradebook.Filter{Search: strings.Repeat("a", gradebook.MaxSearch+1)}, classroom.Invalid},
		} {
			_, err := book.Table(t.Context(), c.who, c.f, gradebook.Order{}, 1)
			equal(t, fmt.Sprintf("%+v", c), classroom.CodeOf(err), c.want)
		}
	})

	t.Run("falls back on practice, which keeps the work of deleted assignments", func(t *testing.T) {
		exec(t, d, "DELETE FROM assignment")
		equal(t, "rows", lines(table(t, gradebook.Filter{Search: "emile"}, gradebook.Order{})), []string{"Émile Young | 50 | - | - | 50 = 100 of 200"})
	})
}

func TestPagesHoldEachStudentOnceInOrder(t *testing.T) {
	book, _ := open(t, "class.sql", gradebook.PageSize+3)
	var totals []float64
	seen := map[int64]bool{}
	for _, page := range []int{-1, 99} {
		table, err := book.Table(t.Context(), instructor, gradebook.Filter{AssignmentID: 1}, gradebook.Order{By: gradebook.ByTotal}, page)
		must(t, err)
		for _, r := range table.Rows {
			totals, seen[r.ID] = append(totals, r.Total.Points), true
		}
	}
	if want := gradebook.PageSize + 3; len(seen) != want || len(totals) != want || !slices.IsSorted(totals) {
		t.Errorf("got %d students with the totals %v, want %d in rising order", len(seen), totals, want)
	}
}

func TestARecordHasEveryAttemptAndSaysWhichCounts(t *testing.T) {
	book, _ := open(t, "term.sql")
	attempts := func(id int64) (all []string) {
		r, err := book.Student(t.Context(), assistant, 1, id)
		must(t, err)
		for _, p := range r.Parts {
			for _, s := range p.Standings {
				for _, a := range s.Attempts {
					all = append(all, fmt.Sprintf("%s %s #%d: %v, %d late, %v, %v", p.Title, s.Exercise.Slug, a.Number, a.Raw, a.LateDays, a.Score, a.SubmissionID == s.Earned.SubmissionID))
				}
			}
		}
		return append(all, fmt.Sprintf("%v of %v", r.Total.Points, r.Possible))
	}
	equal(t, "Ana", attempts(ana), []string{
		"Lab 1 loops #1: 50, 0 late, 50, false", "Lab 1 loops #2: 100, 0 late, 100, true", "Lab 1 lists #1: 0, 0 late, 0, true",
		"Lab 2 maps #1: 100, 0 late, 100, false", "Lab 2 maps #2: 50, 0 late, 50, true", "12.5 of 35",
	})
	equal(t, "Émile", attempts(emile), []string{"Lab 1 loops #1: 50, 1 late, 45, true", "Practice warm-up #1: 50, 0 late, 50, true", "4.5 of 35"})
	for _, id := range []int64{0, assistant.ID, outsider.ID, removed} {
		_, err := book.Student(t.Context(), instructor, 1, id)
		equal(t, fmt.Sprint("person ", id), classroom.CodeOf(err), classroom.NotFound)
	}
}

func TestAnAnalysisCountsEachStudentOnce(t *testing.T) {
	book, _ := open(t, "term.sql")
	a, err := book.Exercise(t.Context(), assistant, gradebook.Filter{Slug: "loops"})
	must(t, err)
	var bands []int
	for _, students := range a.Bands {
		bands = append(bands, len(students))
	}
	equal(t, "bands", bands, []int{1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1})
	equal(t, "mean and median", []float64{a.Mean, a.Median}, []float64{145.0 / 3, 45})
	equal(t, "graded, tested and ungraded", []int{a.Graded, a.Tested, len(a.Ungraded)}, []int{3, 3, 1})
	var failures []string
	for _, f := range a.Failures {
		for _, o := range f.Students {
			failures = append(failures, fmt.Sprint(f.Name, " ", f.Hidden, " ", o.Student.ID, " ", o.Verdict))
		}
	}
	equal(t, "failures", failures, []string{"Large true 12 wrong_answer", "Large true 14 runtime_error", "Small false 14 runtime_error"})
}
