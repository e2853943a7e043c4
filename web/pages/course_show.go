package pages

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/submission"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showCourse(c echo.Context) error {
	if door.Person(c).ID == 0 {
		return c.Redirect(http.StatusSeeOther, "/join")
	}
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	progress, err := s.Submissions.Progress(c.Request().Context(), door.Person(c), courseID, 0)
	if err != nil {
		return err
	}
	marked, err := s.commentedWork(c.Request().Context(), door.Person(c), courseID)
	if err != nil {
		return err
	}
	answered, err := s.Marking.Answered(c.Request().Context(), door.Person(c))
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, coursePage(f, progress, s.Live.Running(f.Person, f.Course), marked, answered))
}

// maxCommented is the most submissions whose comments the course page points to.
const maxCommented = 3

type commented struct {
	submission.Receipt
	comments int
}

// commentedWork returns the newest among a person's recent submissions that staff have commented on.
func (s site) commentedWork(ctx context.Context, who account.Person, courseID int64) (marked []commented, err error) {
	counts, err := s.Comments.Counts(ctx, who, who.ID)
	if err != nil || len(counts) == 0 {
		return nil, err
	}
	recent, err := s.Submissions.List(ctx, who, submission.Filter{CourseID: courseID, PersonID: who.ID})
	for _, r := range recent {
		if counts[r.ID] > 0 && len(marked) < maxCommented {
			marked = append(marked, commented{r, counts[r.ID]})
		}
	}
	return marked, err
}

// nextExercise is the first that is not completed, does not wait for its score, and can be run and handed in.
func nextExercise(f page.Frame, p submission.Progress) (submission.Standing, bool) {
	for _, e := range inPageOrder(p) {
		if !e.Completed && !e.Withheld && !handedIn(e) && !e.Terms.Closed(p.Now) && f.Language(e.Language).Available {
			return e, true
		}
	}
	return submission.Standing{}, false
}

// handedIn reports whether an exercise with no tests has a submission, which is all that completes one.
func handedIn(e submission.Standing) bool {
	return e.Attempts > 0 && e.Terms.Marking != nil && e.Terms.Marking.Untested
}

// missingLanguages are those that the course needs and the server lacks.
func missingLanguages(f page.Frame, p submission.Progress) []grader.Language {
	return slices.DeleteFunc(slices.Clone(f.Languages), func(l grader.Language) bool {
		return l.Available || !slices.ContainsFunc(p.Exercises, func(e submission.Standing) bool { return e.Language == l.ID })
	})
}

// completed counts among the listed exercises. The totals also count withdrawn ones.
func completed(p submission.Progress) (n int) {
	for _, e := range p.Exercises {
		if e.Completed || handedIn(e) {
			n++
		}
	}
	return n
}
