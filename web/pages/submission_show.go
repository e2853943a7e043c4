package pages

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/comment"
	"sparkler/classroom/regrade"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// submissionView is a submission with what staff have made of it.
type submissionView struct {
	submission.Submission
	frame    page.Frame
	regrades []regrade.Replacement
	comments []comment.Comment
	// attempts are its author's at the same exercise, oldest first. Only staff are shown them.
	attempts []submission.Receipt
	writing  commentForm
}

func (s site) showSubmission(c echo.Context) error {
	v, err := s.viewSubmission(c)
	if err != nil {
		return err
	}
	// Without the page's script, a line's number is a link that asks for the form.
	v.writing.file = c.QueryParam("file")
	v.writing.line, _ = strconv.Atoi(c.QueryParam("line"))
	return page.Render(c, http.StatusOK, submissionPage(v))
}

func (s site) viewSubmission(c echo.Context) (v submissionView, err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	id, err := door.PathID(c, "id")
	if err != nil {
		return v, err
	}
	if v.Submission, err = s.Submissions.Get(ctx, who, id); err != nil {
		return v, err
	}
	if v.regrades, err = s.Regrades.History(ctx, who, v.Receipt); err != nil {
		return v, err
	}
	if v.comments, err = s.Comments.List(ctx, who, id); err != nil {
		return v, err
	}
	if v.frame, err = s.framer.Frame(c, v.Exercise.CourseID); err != nil || !v.forStaff() {
		return v, err
	}
	v.attempts, err = s.Submissions.List(ctx, who, submission.Filter{CourseID: v.Exercise.CourseID, PersonID: v.PersonID, Slug: v.Exercise.Slug})
	slices.Reverse(v.attempts)
	return v, err
}

func (v submissionView) forStaff() bool { return v.frame.Course.Role.Staff() }

func submissionAddress(id int64) string { return "/submissions/" + page.Number(id) }
