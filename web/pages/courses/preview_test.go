package courses_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

func TestThePreviewNamesTheAssignmentsThatWouldOpenAtOnce(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	teacher := s.Admin("Teacher")
	for slug, opens := range map[string]time.Time{"fibonacci": {}, "sum-of-two": s.DB.Now()} {
		must(assignment.New(s.DB, s.Courses).Create(t.Context(), teacher.Person, assignment.Assignment{
			CourseID: s.Course.ID, Title: "Lab " + slug, Published: true,
			Exercises: []assignment.Item{{Entry: course.Entry{Slug: slug}, Points: 1}},
			Rules: assignment.Rules{
				Dates: assignment.Dates{Opens: opens}, Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never,
			},
		}))
	}
	preview := fmt.Sprintf("/courses/%d/copy/preview?title=Spring&time_zone=UTC&first_date=2027-02-15", s.Course.ID)
	want(t, teacher.Get(preview), http.StatusOK, "No opening time:</strong> <bdi>Lab fibonacci</bdi>")
}
