package lti

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"sparkler/classroom/lti"
)

const stamp = "2006-01-02T15:04:05.000-07:00"

func (t *Tool) send(ctx context.Context, p lti.Platform, s lti.Score) error {
	now := t.clock.Now()
	// A platform refuses a stamp that is not after its last write, so it is the time of sending.
	score := map[string]any{"userId": s.Subject, "timestamp": now.UTC().Format(stamp), "activityProgress": "Initialized", "gradingProgress": "NotReady"}
	canvas := map[string]any{"new_submission": false}
	if s.Maximum > 0 {
		// Moodle erases the grade for any progress but FullyGraded.
		score["activityProgress"], score["gradingProgress"] = "Completed", "FullyGraded"
		score["scoreGiven"], score["scoreMaximum"] = s.Given, s.Maximum
		// Without these, Canvas takes the time of sending for that of the work, which may then look late.
		at := s.SubmittedAt.UTC().Format(stamp)
		score["submission"] = map[string]any{"submittedAt": at}
		canvas = map[string]any{"new_submission": !s.Repeat, "submitted_at": at}
	}
	score["https://canvas.instructure.com/lti/submission"] = canvas
	body, err := json.Marshal(score)
	if err != nil {
		return err
	}
	path, query, hasQuery := strings.Cut(s.ColumnURL, "?")
	address := strings.TrimSuffix(path, "/") + "/scores"
	if hasQuery {
		address += "?" + query
	}
	got, err := t.service(ctx, p, scopeScore, request{
		method: http.MethodPost, url: address, accept: "*/*", contentType: "application/vnd.ims.lis.v1.score+json", body: string(body),
	})
	if err != nil || got.ok() {
		return err
	}
	return scoreRefusal(got)
}

func scoreRefusal(got reply) *lti.Setback {
	switch {
	case got.says("unpublished"), got.says("not published"), got.says("concluded"):
	// Moodle's answer to a student whom it does not know quotes the score, with its stamp.
	case got.status == http.StatusUnprocessableEntity, got.says("incorrect score"):
		return setback(false, "The LMS takes no grade for this student: they may have left the course or used up its attempts, or the course may be unpublished (%s).", got)
	case got.status == http.StatusConflict, got.status == http.StatusBadRequest && got.says("timestamp"):
		return setback(false, "The LMS has a grade with a later time. If this lasts, the administrator should check both servers' clocks.")
	case got.status == http.StatusNotFound:
		return setback(false, "The LMS no longer has this column, or its course is unpublished (%s).", got)
	}
	return refusal(got)
}
