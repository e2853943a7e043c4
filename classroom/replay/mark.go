package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/activity"
	"sparkler/classroom/submission"
)

const (
	// maxSubmissionPages makes for the latest 1,000 submissions.
	maxSubmissionPages = 5
	// maxOutput is in characters, from the end.
	maxOutput = 2000
)

// Mark is a run, a try or a submission. Pastes are read from the edits.
type Mark struct {
	// Kind is "submission" or an activity.Kind.
	Kind string `json:"kind"`
	// At is in milliseconds since the Unix epoch, like an edit's.
	At int64 `json:"at"`
	OK bool  `json:"ok"`
	// Summary and Output are a run's or a try's.
	Summary string `json:"summary,omitempty"`
	Output  string `json:"output,omitempty"`

	SubmissionID int64             `json:"submission,omitempty"`
	Attempt      int               `json:"attempt,omitempty"`
	Status       submission.Status `json:"status,omitempty"`
	// Score is nil, and OK false, until the submission is graded and its result is released to the asker.
	Score *float64 `json:"score,omitempty"`
	// Untested says that there were no tests, and so no score.
	Untested bool `json:"untested,omitempty"`
}

// marks returns those after since, oldest first.
func (s *Store) marks(ctx context.Context, who account.Person, subject Subject, since time.Time) ([]Mark, error) {
	events, err := activity.Of(ctx, s.db, subject.OwnerID, subject.Exercise.ID)
	if err != nil {
		return nil, err
	}
	marks := []Mark{}
	for _, e := range events {
		marks = append(marks, Mark{Kind: string(e.Kind), At: e.At.UnixMilli(), OK: e.OK, Summary: e.Summary, Output: outputOf(e)})
	}
	filter := submission.Filter{CourseID: subject.Exercise.CourseID, PersonID: subject.OwnerID, Slug: subject.Exercise.Slug}
	for range maxSubmissionPages {
		receipts, err := s.submissions.List(ctx, who, filter)
		if err != nil {
			return nil, err
		}
		for _, r := range receipts {
			mark := Mark{Kind: "submission", At: r.SubmittedAt.UnixMilli(), SubmissionID: r.ID, Attempt: r.Attempt, Status: r.Status, Untested: r.Untested}
			if r.Status == submission.Graded && !r.Withheld && !r.Untested {
				mark.Score, mark.OK = &r.Score, r.Passed
			}
			marks, filter.Before = append(marks, mark), r.ID
		}
		if len(receipts) < submission.MaxListed {
			break
		}
	}
	slices.SortStableFunc(marks, func(a, b Mark) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.SubmissionID, b.SubmissionID))
	})
	return slices.DeleteFunc(marks, func(m Mark) bool { return m.At < since.UnixMilli() }), nil
}

func outputOf(e activity.Event) string {
	var detail struct{ Output string }
	if json.Unmarshal(e.Detail, &detail) != nil {
		return ""
	}
	if output := []rune(detail.Output); len(output) > maxOutput {
		return "…" + string(output[len(output)-maxOutput:])
	}
	return detail.Output
}
