package bench

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/submission"
)

// errorCount is written a server's log, and counts the errors in it.
type errorCount struct {
	errors int
	rest   []byte // of an unfinished line
}

func (c *errorCount) Write(p []byte) (int, error) {
	c.rest = append(c.rest, p...)
	end := bytes.LastIndexByte(c.rest, '\n') + 1
	c.errors += bytes.Count(c.rest[:end], []byte(" level=ERROR "))
	c.rest = c.rest[end:]
	return len(p), nil
}

// checkRecord reads the data folder of the stopped server, so that nothing is answered from its memory.
func (s *sitting) checkRecord(ctx context.Context) error {
	d, err := db.Open(ctx, s.server.data())
	if err != nil {
		return err
	}
	defer d.Close()
	courses := course.New(d)
	drafts := draft.New(d, courses)
	// A closed queue still reads, and grades nothing.
	submissions := submission.Start(submission.Config{DB: d, Courses: courses, Log: slog.New(slog.DiscardHandler)})
	submissions.Close()

	var keys, missing, resent int
	var stored tally
	for _, c := range s.candidates {
		keys, resent = keys+len(c.script.keys), resent+c.editor.resent
		if c.terminal == nil {
			missing += len(c.script.keys)
			continue
		}
		saved, err := drafts.Peek(ctx, c.id, s.people.exercise.ID)
		if err != nil {
			return fmt.Errorf("read a draft back: %w", err)
		}
		missing += lost(c.script, c.editor.opened, saved)
		stored.add(s.checkStored(ctx, submissions, c))
	}
	s.report.promise(missing == 0 && resent == 0, "%d edits, %d lost, %d left unanswered and sent again", keys, missing, resent)
	stored.print(s.report, s.Students, "have one stored submission, with their own text and score")
	return nil
}

func (s *sitting) checkStored(ctx context.Context, submissions *submission.Queue, c *candidate) error {
	teacher := s.people.teacher.Person
	receipts, err := submissions.List(ctx, teacher, submission.Filter{CourseID: s.people.exercise.CourseID, PersonID: c.id})
	if err != nil {
		return err
	}
	if len(receipts) != 1 {
		return fmt.Errorf("a student who submitted once has %d submissions", len(receipts))
	}
	whole, err := submissions.Get(ctx, teacher, receipts[0].ID)
	if err != nil {
		return err
	}
	return c.checkKept(whole)
}

// checkKept wants the student's own submission, with the text that was on screen and the score that it earns.
func (c *candidate) checkKept(s submission.Submission) error {
	want := float64(100 * c.passes / testsEach)
	switch {
	case s.Collected:
		return fmt.Errorf("submission %d is a collected draft, and the student's own is missing", s.ID)
	case len(s.Files) != 1 || s.Files[0].Content != c.text(len(c.script.keys)):
		return fmt.Errorf("submission %d does not have the text that was handed in", s.ID)
	case s.Status != submission.Graded || s.Score != want:
		return fmt.Errorf("submission %d is %s with a score of %v, and should be graded with %v", s.ID, s.Status, s.Score, want)
	}
	return nil
}
