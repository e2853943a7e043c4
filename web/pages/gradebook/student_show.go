package gradebook

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// recentEntries is how much of the audit log a student's page shows.
const recentEntries = 20

func (s site) showStudent(c echo.Context) error {
	p, err := readPlace(c)
	if err != nil {
		return err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	record, err := s.book.Student(ctx, who, p.CourseID, p.StudentID)
	if err != nil {
		return err
	}
	entries, err := s.book.Log(ctx, who, audit.Filter{CourseID: p.CourseID, SubjectID: p.StudentID})
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, p.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, studentPage(f, record, entries, f.Course.Zone()))
}

func readPlace(c echo.Context) (p gradebook.Place, err error) {
	if p.CourseID, err = door.CourseID(c); err != nil {
		return p, err
	}
	p.Slug = c.Param("slug")
	p.StudentID, err = door.PathID(c, "id")
	return p, err
}

func identity(s gradebook.Student) string {
	known := slices.DeleteFunc([]string{strings.Join(s.Sections, ", "), s.Login, s.Email, s.Number}, func(text string) bool { return text == "" })
	return strings.Join(slices.Compact(known), " · ")
}

// countMarked counts the exercises of published assignments for which holds is true.
func countMarked(r gradebook.Record, holds func(gradebook.Tally) bool) (n int) {
	for _, p := range r.Parts {
		for _, s := range p.Standings {
			if !p.Draft && holds(s.Tally) {
				n++
			}
		}
	}
	return n
}

func describeTerms(t assignment.Terms, zone *time.Location) string {
	if t.AssignmentID == 0 {
		return "The best score counts, out of 100. Practice is not in the total."
	}
	var parts []string
	if !t.Due.IsZero() {
		parts = append(parts, "Due "+t.Due.In(zone).Format(deadline))
	}
	if !t.Closes.IsZero() {
		parts = append(parts, "Closes "+t.Closes.In(zone).Format(deadline))
	}
	if t.LatePenalty > 0 && !t.Due.IsZero() {
		parts = append(parts, exact(t.LatePenalty)+" off for each late day")
	}
	if t.MaxAttempts > 0 {
		parts = append(parts, page.Count(t.MaxAttempts, "attempt"))
	}
	return strings.Join(append(parts, "The "+string(t.Counts)+" score counts"), " · ")
}

const deadline = "2 Jan 2006, 15:04 MST"

func lateness(days int) string { return page.Count(days, "day") + " late" }
