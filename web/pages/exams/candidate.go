package exams

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/exam"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// candidateView is one student on the invigilators' pages.
type candidateView struct {
	roomView
	student exam.Candidate
	late    []exam.LateWork
}

func (s site) withCandidate(handle func(echo.Context, candidateView) error) echo.HandlerFunc {
	return s.inRoom(func(c echo.Context, room roomView) error {
		id, err := door.PathID(c, "student")
		if err != nil {
			return err
		}
		i := slices.IndexFunc(room.Candidates, func(c exam.Candidate) bool { return c.ID == id })
		if i < 0 {
			return classroom.Errorf(classroom.NotFound, "There is no such student in this course.")
		}
		late, err := s.hall.LateWork(c.Request().Context(), room.frame.Person, room.ID, id)
		if err != nil {
			return err
		}
		return handle(c, candidateView{room, room.Candidates[i], late})
	})
}

func (s site) showCandidate(c echo.Context, v candidateView) error {
	return page.Render(c, http.StatusOK, candidatePage(v, ""))
}

func (s site) actOnCandidate(c echo.Context, v candidateView) (err error) {
	if v.typed, err = page.Form(c); err != nil {
		return err
	}
	report, err := s.act(c, v)
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return candidatePage(v, problem) })
	}
	door.CloseEndedSockets(c, v.student.ID)
	return page.Done(c, v.here(), report)
}

func (s site) act(c echo.Context, v candidateView) (report string, err error) {
	ctx, who, student := c.Request().Context(), v.frame.Person, v.student.ID
	switch do := v.typed.Get("do"); do {
	case "time", "reopen":
		minutes, err := whole(v.typed, "minutes", "The minutes")
		if err != nil {
			return "", err
		}
		if do == "time" {
			return "Added " + page.Count(minutes, "minute") + ".", s.hall.AddTime(ctx, who, v.ID, student, minutes)
		}
		return "Reopened for " + page.Count(minutes, "minute") + ", from now.", s.hall.Reopen(ctx, who, v.ID, student, minutes)
	case "move":
		return "They can now sign in at another computer and continue there. Their clock is running.", s.hall.Move(ctx, who, v.ID, student)
	case "stop":
		return "Their exam has ended, and their drafts are being graded.", s.hall.Stop(ctx, who, v.ID, student)
	case string(exam.Accepted), string(exam.Declined):
		late, err := whole(v.typed, "late", "The number of the late edits")
		if err != nil {
			return "", err
		}
		if report = "Declined. The edits are kept, and can still be accepted."; do == string(exam.Accepted) {
			report = "Accepted. The edits are being graded, and count if they are better."
		}
		return report, s.hall.Decide(ctx, who, v.ID, student, int64(late), exam.Decision(do))
	}
	return "", errNoAction
}

func (v candidateView) here() string { return candidateAddress(v.ID, v.student.ID) }

// typedWhen places the browser's word for the last edit beside the end.
func typedWhen(late exam.Late) string {
	if late.Typed.After(late.Ended) {
		return exam.Span(late.Typed.Sub(late.Ended)) + " after the end"
	}
	return exam.Span(late.Ended.Sub(late.Typed)) + " before the end"
}
