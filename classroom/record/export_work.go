package record

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/record/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
)

type submitted struct {
	ID             int64     `json:"id"`
	Exercise       string    `json:"exercise"`
	Title          string    `json:"title"`
	Version        int64     `json:"version"`
	SubmittedAt    time.Time `json:"submitted_at"`
	Status         string    `json:"status"`
	Result         *result   `json:"result,omitempty"`
	EarlierResults []*result `json:"earlier_results,omitempty"`
	Comments       []comment `json:"comments,omitempty"`

	Mark         *mark        `json:"mark,omitempty"`
	MarkWithheld bool         `json:"mark_withheld,omitempty"`
	SecondLooks  []secondLook `json:"second_looks,omitempty"`
}

// result is a report as its student may see it: whole but for what hidden tests read and wrote, or else its visible tests alone.
type result struct {
	GradedAt time.Time `json:"graded_at"`
	*grader.Result
	Withheld     bool                `json:"withheld,omitempty"`
	VisibleTests []grader.TestResult `json:"visible_tests,omitempty"`
}

type comment struct {
	File string    `json:"file"`
	Line int64     `json:"line"`
	Text string    `json:"text"`
	By   string    `json:"by,omitempty"`
	At   time.Time `json:"at"`
}

type grade struct {
	Exercise string `json:"exercise"`
	// Score is nil when there is none, or it is withheld.
	Score        *float64  `json:"score"`
	SubmissionID int64     `json:"submission,omitempty"`
	LateDays     int       `json:"late_days,omitempty"`
	Withheld     bool      `json:"withheld,omitempty"`
	Override     *override `json:"override,omitempty"`

	attempts []assignment.Attempt
}

type override struct {
	Reason string    `json:"reason"`
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at"`
}

// addWork adds the submissions, one in memory at a time, and the grades that they earn.
func (a *Archive) addWork(ctx context.Context) error {
	rows, err := a.q.ListSubmissions(ctx, query.ListSubmissionsParams(a.Student.place()))
	if err != nil {
		return err
	}
	grades := map[int64]*grade{}
	for _, row := range rows {
		r, err := a.addSubmission(ctx, row)
		if err != nil {
			return fmt.Errorf("export submission %d: %w", row.ID, err)
		}
		if grades[row.ExerciseID] == nil {
			grades[row.ExerciseID] = &grade{Exercise: row.Slug}
		}
		if r == nil {
			continue
		}
		g, attempt := grades[row.ExerciseID], assignment.Attempt{SubmissionID: row.ID, At: moment(row.SubmittedAt)}
		if r.Withheld {
			a.withholding = true
		} else {
			attempt.Score = r.Score
		}
		marking := a.plan.Terms(a.Student.ID, row.ExerciseID).Marking
		g.Withheld = g.Withheld || r.Withheld && !marking.Alone() || marking.Counts() && marking.Held()
		g.attempts = append(g.attempts, attempt)
	}
	for id, g := range grades {
		if earned, ok := a.plan.Terms(a.Student.ID, id).Grade(g.attempts); ok && !g.Withheld {
			g.Score, g.SubmissionID, g.LateDays = &earned.Score, earned.SubmissionID, earned.LateDays
		}
	}
	overrides, err := a.q.ListOverrides(ctx, query.ListOverridesParams(a.Student.place()))
	if err != nil {
		return err
	}
	for _, o := range overrides {
		grades[o.ExerciseID] = &grade{Exercise: o.Slug, Score: &o.Score, Override: &override{o.Reason, o.Author.String, moment(o.CreatedAt)}}
	}
	list := []*grade{}
	for _, id := range slices.Sorted(maps.Keys(grades)) {
		list = append(list, grades[id])
	}
	return a.addJSON("grades.json", list)
}

func (a *Archive) addSubmission(ctx context.Context, row query.ListSubmissionsRow) (*result, error) {
	stored, err := a.q.FindSubmission(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	var files []exercises.File
	if err := json.Unmarshal([]byte(stored.Files), &files); err != nil {
		return nil, err
	}
	folder := fmt.Sprintf("submissions/%s/%d/", row.Slug, row.ID)
	for _, f := range files {
		if err := a.addText(folder+"files/"+f.Name, f.Content); err != nil {
			return nil, err
		}
	}
	s := submitted{ID: row.ID, Exercise: row.Slug, Title: row.Title, Version: row.Number, SubmittedAt: moment(row.SubmittedAt), Status: stored.Status}
	released := a.plan.Terms(a.Student.ID, row.ExerciseID).HiddenShown(a.now)
	if stored.Report.Valid {
		if s.Result, err = redact(stored.Report.String, stored.GradedAt.Int64, released); err != nil {
			return nil, err
		}
	}
	earlier, err := a.q.ListEarlierResults(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	for _, e := range earlier {
		r, err := redact(e.Report, e.GradedAt, released)
		if err != nil {
			return nil, err
		}
		s.EarlierResults = append(s.EarlierResults, r)
	}
	comments, err := a.q.ListComments(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	for _, c := range comments {
		s.Comments = append(s.Comments, comment{c.File, c.Line, c.Body, c.Author.String, moment(c.CreatedAt)})
	}
	if err := a.addMarking(ctx, &s, a.plan.Terms(a.Student.ID, row.ExerciseID).Marking.Held()); err != nil {
		return nil, err
	}
	return s.Result, a.addJSON(folder+"submission.json", s)
}

func redact(report string, gradedAt int64, released bool) (*result, error) {
	var whole grader.Result
	if err := json.Unmarshal([]byte(report), &whole); err != nil {
		return nil, err
	}
	isHidden := func(t grader.TestResult) bool { return t.Hidden }
	if !released && slices.ContainsFunc(whole.Tests, isHidden) {
		return &result{GradedAt: moment(gradedAt), Withheld: true, VisibleTests: slices.DeleteFunc(whole.Tests, isHidden)}, nil
	}
	return &result{GradedAt: moment(gradedAt), Result: new(whole.ForStudent())}, nil
}
