package api

import (
	"cmp"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/submission"
	"sparkler/grader"
	"sparkler/web/door"
)

// maxWaitSeconds keeps a long poll below the idle limit of common proxies.
const maxWaitSeconds = 50

type receipt struct {
	ID           int64               `json:"id"`
	Exercise     string              `json:"exercise"`
	Version      int                 `json:"version"`
	Attempt      int                 `json:"attempt"`
	SubmittedAt  time.Time           `json:"submitted_at"`
	Status       submission.Status   `json:"status"`
	Place        int                 `json:"place,omitempty"`
	Result       *grader.Result      `json:"result,omitempty"`
	Withheld     *submission.Preview `json:"withheld,omitempty"`
	Untested     bool                `json:"untested,omitempty"`
	Notebook     *grader.Notebook    `json:"notebook,omitempty"`
	AwaitsMark   bool                `json:"awaits_mark,omitempty"`
	LateDays     int                 `json:"late_days"`
	LatePenalty  float64             `json:"late_penalty"`
	Collected    bool                `json:"collected,omitempty"`
	CountedScore *float64            `json:"counted_score,omitempty"`
}

func (h handlers) receiptOf(s submission.Submission) receipt {
	r := receipt{
		ID: s.ID, Exercise: s.Exercise.Slug, Version: s.Version, Attempt: s.Attempt,
		SubmittedAt: s.SubmittedAt.UTC(), Status: s.Status, Result: s.Result, Notebook: s.Notebook,
		Withheld: s.Preview, LateDays: s.LateDays, LatePenalty: s.Penalty, Untested: s.Untested, AwaitsMark: s.Unmarked,
		Collected: s.Collected, Place: h.Submissions.Place(s.Receipt),
	}
	if (s.Result != nil || s.Untested) && !s.Unmarked {
		r.CountedScore = &s.Counted
	}
	return r
}

type submitRequest struct {
	course.Source
	Key string `json:"key"`
}

func (h handlers) submit(c echo.Context, body door.Body[submitRequest]) (none receipt, err error) {
	request, courseID, err := read(c, body)
	if err != nil {
		return none, err
	}
	s, err := h.Submissions.Submit(c.Request().Context(), door.Person(c), courseID, c.Param("id"), request.Key, request.Source)
	if err != nil {
		return none, err
	}
	return h.receiptOf(s), nil
}

func (h handlers) submission(c echo.Context) (none receipt, err error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return none, err
	}
	seconds, err := strconv.Atoi(cmp.Or(c.QueryParam("wait"), "0"))
	if err != nil || seconds < 0 {
		return none, classroom.Errorf(classroom.Invalid, `"wait" must be a whole number of seconds.`)
	}
	s, err := h.Submissions.Wait(c.Request().Context(), door.Person(c), id, time.Duration(min(seconds, maxWaitSeconds))*time.Second)
	if err != nil {
		return none, err
	}
	return h.receiptOf(s), nil
}
