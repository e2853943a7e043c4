package pages

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/exam"
	"sparkler/classroom/replay"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/pages/exams"
)

// workspace is what the exercise page starts with. Its script fetches the draft.
type workspace struct {
	course.Exercise
	language grader.Language
	// latest is the ID of the student's last submission here, or 0.
	latest int64
	// next is the exercise after this one, or nil.
	next    *course.Entry
	nonce   string
	history replay.Retention
	outlook submission.Outlook
	// solution is empty until it is released.
	solution []exercises.File
	// paper is nil unless the exercise is in an exam that the caller has started.
	paper *exam.Paper
	// tutored says that the caller has a tutor here.
	tutored bool
}

func (s site) showExercise(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	exercise, err := s.exerciseOf(c)
	if classroom.CodeOf(err) == classroom.NotFound {
		return s.leadToExam(c, err)
	} else if err != nil {
		return err
	}
	earlier, err := s.Submissions.List(ctx, who, submission.Filter{CourseID: exercise.CourseID, Slug: exercise.Slug})
	if err != nil {
		return err
	}
	progress, err := s.Submissions.Progress(ctx, who, exercise.CourseID, 0)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, exercise.CourseID)
	if err != nil {
		return err
	}
	w := workspace{Exercise: exercise, language: f.Language(exercise.Language), nonce: door.StyleNonce(c), history: s.History}
	if len(earlier) > 0 {
		w.latest = earlier[0].ID
	}
	if w.outlook, err = s.Submissions.Outlook(ctx, who, exercise); err != nil {
		return err
	}
	if w.solution, err = s.Assignments.Solution(ctx, who, exercise); err != nil {
		return err
	}
	if w.tutored, err = s.Tutor.Offered(ctx, who, exercise); err != nil {
		return err
	}
	if exercise.ExamID != 0 && !exercise.Role.Staff() {
		paper, err := s.Exams.Paper(ctx, who, exercise.ExamID, door.Computer(c))
		if err != nil {
			return err
		}
		w.paper = &paper
	}
	list := inPageOrder(progress)
	if i := slices.IndexFunc(list, func(e submission.Standing) bool { return e.ID == exercise.ID }); i >= 0 && i+1 < len(list) {
		w.next = &list[i+1].Entry
	}
	return page.Render(c, http.StatusOK, exercisePage(f, w))
}

func (w workspace) showsSolution() bool { return w.outlook.Terms.SolutionsShown(w.outlook.Now) }

func (w workspace) script() string {
	if w.paper != nil {
		return "sitting.js"
	}
	return "workspace.js"
}

// leadToExam answers a link to an exercise of an exam that is yet to be started, such as an LMS's.
func (s site) leadToExam(c echo.Context, notFound error) error {
	courseID, _ := door.CourseID(c) // It has been read once already.
	id, err := s.Exams.Holding(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
	if err != nil || id == 0 {
		return cmp.Or(err, notFound)
	}
	return c.Redirect(http.StatusSeeOther, exams.Address(id))
}
