package pages

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/marking"
	"sparkler/classroom/regrade"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/listing"
	"sparkler/web/internal/page"
)

// submissionView is a submission with what staff have made of it.
type submissionView struct {
	submission.Submission
	frame    page.Frame
	regrades []regrade.Replacement
	code     listing.View
	// marking is nil unless staff mark the exercise.
	marking *marking.Feedback
	// attempts are its author's at the same exercise, oldest first. Only staff are shown them.
	attempts []submission.Receipt
	plea     plea
}

func (s site) showSubmission(c echo.Context) error {
	v, err := s.viewSubmission(c)
	if err != nil {
		return err
	}
	v.code.Writing = listing.Asked(c)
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
	v.code = listing.View{Address: submissionAddress(id), Files: v.Files}
	if v.code.Comments, err = s.Comments.List(ctx, who, id); err != nil {
		return v, err
	}
	if v.marking, err = s.Marking.Feedback(ctx, who, id); err != nil {
		return v, err
	}
	if v.frame, err = s.framer.Frame(c, v.Exercise.CourseID); err != nil || !v.forStaff() {
		return v, err
	}
	v.code.Staff = true
	v.attempts, err = s.Submissions.List(ctx, who, submission.Filter{CourseID: v.Exercise.CourseID, PersonID: v.PersonID, Slug: v.Exercise.Slug})
	slices.Reverse(v.attempts)
	return v, err
}

func (s site) commentForms() listing.Forms {
	return listing.Forms{Comments: s.Comments, Address: submissionAddress, Page: func(c echo.Context) (func(listing.Form) templ.Component, error) {
		v, err := s.viewSubmission(c)
		if err != nil || !v.forStaff() {
			return nil, err
		}
		return func(typed listing.Form) templ.Component {
			v.code.Writing = typed
			return submissionPage(v)
		}, nil
	}}
}

func (v submissionView) isOwn() bool { return v.PersonID == v.frame.Person.ID }

func (v submissionView) forStaff() bool { return v.frame.Course.Role.Staff() }

func submissionAddress(id int64) string { return "/submissions/" + page.Number(id) }
