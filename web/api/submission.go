package api

import (
	"cmp"
	"net/http"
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

func (h handlers) sendReceipt(c echo.Context, s submission.Submission) error {
	r := receipt{
		ID: s.ID, Exercise: s.Exercise.Slug, Version: s.Version, Attempt: s.Attempt,
		SubmittedAt: s.SubmittedAt.UTC(), Status: s.Status, Result: s.Result, Notebook: s.Notebook,
		Withheld: s.Preview, LateDays: s.LateDays, LatePenalty: s.Penalty, Untested: s.Untested, AwaitsMark: s.Unmarked,
		Collected: s.Collected, Place: h.Submissions.Place(s.Receipt),
	}
	if (s.Result != nil || s.Untested) && !s.Unmarked {
		r.CountedScore = &s.Counted
	}
	return c.JSON(http.StatusOK, r)
}

func (h handlers) submit(c echo.Context) error {
	var request struct {
		course.Source
		Key string `json:"key"`
	}
	courseID, err := read(c, &request)
	if err != nil {
		return err
	}
	s, err := h.Submissions.Submit(c.Request().Context(), door.Person(c), courseID, c.Param("id"), request.Key, request.Source)
	if err != nil {
		return err
	}
	return h.sendReceipt(c, s)
}

func (h handlers) submission(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	seconds, err := strconv.Atoi(cmp.Or(c.QueryParam("wait"), "0"))
	if err != nil || seconds < 0 {
		return classroom.Errorf(classroom.Invalid, `"wait" must be a whole number of seconds.`)
	}
	s, err := h.Submissions.Wait(c.Request().Context(), door.Person(c), id, time.Duration(min(seconds, maxWaitSeconds))*time.Second)
	if err != nil {
		return err
	}
	return h.sendReceipt(c, s)
}
