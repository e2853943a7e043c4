package exam

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/exam/internal/query"
	"sparkler/classroom/submission"
	"sparkler/exercises"
)

// maxLate bounds the different texts that one student's browsers can send for one exercise.
const maxLate = 10

// Decision is what has become of late edits.
type Decision string

// The decisions.
const (
	Waiting  Decision = "waiting"
	Accepted Decision = "accepted"
	Declined Decision = "declined"
)

// Unsent is what a browser holds of a draft that takes no more edits.
type Unsent struct {
	// Draft is as in a draft.Batch.
	Draft string           `json:"draft"`
	Files []exercises.File `json:"files"`
	// At is when the last edit was made, and Now is the present, both in milliseconds on the sender's clock.
	At  int64 `json:"at"`
	Now int64 `json:"now"`
}

// Late is what arrived for one exercise after the end of a sitting.
type Late struct {
	ID, PersonID, ExerciseID int64
	Title                    string
	// Ended is when the sitting had ended. Typed is the browser's word for the last edit, and can be forged.
	Ended, Typed, Arrived time.Time
	Address               string
	Decision              Decision
}

// LateWork is Late with its text.
type LateWork struct {
	Late
	// Before are the draft's files when Files arrived.
	Before, Files []exercises.File
}

// KeepApart stores edits that a student's draft refused because the exam had ended. They
// change no draft and no grade unless an instructor accepts them. The same text is stored once.
// It returns the version at which the draft stays.
func (h *Hall) KeepApart(ctx context.Context, who account.Person, courseID int64, slug string, at Computer, u Unsent) (version int64, err error) {
	exercise, err := h.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return 0, err
	}
	files, err := exercise.Files(course.Source{Files: u.Files})
	if err != nil {
		return 0, err
	}
	text, err := submission.EncodeFiles(files)
	if err != nil {
		return 0, err
	}
	err = h.db.Write(ctx, func(tx *db.Tx) error {
		write, now := query.New(tx), h.db.Now()
		row, err := findSitting(ctx, write, exercise.ExamID, who.ID)
		if err != nil {
			return err
		}
		if sittingOf(row, now).Ending == "" {
			return conflict("No exam of yours has ended here, so save these edits in the draft.")
		}
		script, err := draft.ReadScript(ctx, tx, who.ID, exercise.ID, time.UnixMilli(row.StartedAt))
		if err != nil {
			return err
		}
		if script.Draft == "" || script.Draft != u.Draft {
			return classroom.Errorf(draft.OtherDraft, "These edits were not typed in your exam.")
		}
		version = script.Version
		before, err := submission.EncodeFiles(script.Files)
		if err != nil || before == text {
			return err
		}
		kept, err := write.CountLate(ctx, query.CountLateParams{PersonID: who.ID, ExerciseID: exercise.ID, Files: text})
		if err != nil || kept.Same > 0 {
			return err
		}
		if kept.Every >= maxLate {
			return classroom.Errorf(classroom.Forbidden, "%d sets of late edits are kept for this exercise, which is the limit. Download your files, and show them to your teacher.", maxLate)
		}
		age := min(max(u.Now-u.At, 0), now.UnixMilli()-row.StartedAt)
		return write.CreateLate(ctx, query.CreateLateParams{
			PersonID: who.ID, ExerciseID: exercise.ID, DraftVersion: script.Version, EndedAt: row.EndsAt,
			TypedAt: now.UnixMilli() - age, ArrivedAt: now.UnixMilli(), Address: at.Address.String(), Files: text, DraftFiles: before,
		})
	})
	return version, err
}

// listLate lists one student's late edits in an exam, oldest first.
func listLate(ctx context.Context, read *query.Queries, examID, personID int64) ([]Late, error) {
	rows, err := read.ListLate(ctx, query.ListLateParams{AssignmentID: examID, PersonID: personID})
	list := make([]Late, len(rows))
	for i, row := range rows {
		list[i] = Late{
			ID: row.ID, PersonID: row.PersonID, ExerciseID: row.ExerciseID, Title: row.Title, Address: row.Address, Decision: Decision(row.State),
			Ended: time.UnixMilli(row.EndedAt), Typed: time.UnixMilli(row.TypedAt), Arrived: time.UnixMilli(row.ArrivedAt),
		}
	}
	return list, err
}

// LateWork returns a student's late edits in an exam to its staff.
func (h *Hall) LateWork(ctx context.Context, who account.Person, id, personID int64) ([]LateWork, error) {
	if _, _, err := h.asStaff(ctx, who, id); err != nil {
		return nil, err
	}
	read := query.New(h.db)
	list, err := listLate(ctx, read, id, personID)
	if err != nil {
		return nil, err
	}
	work := make([]LateWork, len(list))
	for i, late := range list {
		row, err := read.FindLate(ctx, query.FindLateParams{ID: late.ID, AssignmentID: id, PersonID: personID})
		if err != nil {
			return nil, err
		}
		work[i].Late = late
		if err := errors.Join(json.Unmarshal([]byte(row.Files), &work[i].Files), json.Unmarshal([]byte(row.DraftFiles), &work[i].Before)); err != nil {
			return nil, err
		}
	}
	return work, nil
}

var errNotInstructor = classroom.Errorf(classroom.Forbidden, "Only the course's instructors can decide on late edits.")

// AcceptAll is Decide for a whole room, as after an outage. Where several sets wait for one
// student's exercise, it takes the one that was typed last and leaves the others. It counts those it took.
func (h *Hall) AcceptAll(ctx context.Context, who account.Person, id int64) (int, error) {
	_, in, err := h.asStaff(ctx, who, id)
	if err != nil {
		return 0, err
	}
	if in.Role != course.Instructor {
		return 0, errNotInstructor
	}
	rows, err := query.New(h.db).ListWaitingLate(ctx, id)
	if err != nil {
		return 0, err
	}
	if len(rows) == 0 {
		return 0, conflict("No late edits are waiting.")
	}
	taken := map[[2]int64]bool{}
	for _, row := range rows {
		work := [2]int64{row.PersonID, row.ExerciseID}
		if taken[work] {
			continue
		}
		// Each is a write of its own, so that those still at work can save meanwhile.
		if err := h.Decide(ctx, who, id, row.PersonID, row.ID, Accepted); err != nil {
			return len(taken), err
		}
		taken[work] = true
	}
	return len(taken), nil
}

// Decide lets an instructor accept or decline late edits. Accepted ones are graded
// as a last draft is, and go into the draft unless it has been typed in since.
// Declined ones can still be accepted, but not the other way round.
func (h *Hall) Decide(ctx context.Context, who account.Person, id, personID, lateID int64, decision Decision) error {
	defer h.submissions.Wake()
	return h.act(ctx, who, id, personID, "late_edits", func(a action) (string, error) {
		if a.course.Role != course.Instructor {
			return "", errNotInstructor
		}
		row, err := a.write.FindLate(ctx, query.FindLateParams{ID: lateID, AssignmentID: id, PersonID: personID})
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return "", classroom.Errorf(classroom.NotFound, "This student has no such late edits.")
		case err != nil:
			return "", err
		case decision != Accepted && decision != Declined:
			return "", invalid("Choose whether to accept or to decline the edits.")
		case Decision(row.State) == decision:
			return "", nil
		case Decision(row.State) == Accepted:
			return "", conflict("These edits have been accepted and graded. To take that back, override the score in the gradebook.")
		}
		verb := "Declined"
		if decision == Accepted {
			verb = "Accepted"
			if err := a.accept(ctx, row); err != nil {
				return "", err
			}
		}
		detail := fmt.Sprintf("%s the edits to %s in %q that arrived on %s, %s after the end.", verb, row.Slug, a.exam.Title,
			assignment.FormatTime(time.UnixMilli(row.ArrivedAt), a.course.Zone()), Span(time.Duration(row.ArrivedAt-row.EndedAt)*time.Millisecond))
		return detail, a.write.SetDecision(ctx, query.SetDecisionParams{ID: lateID, State: string(decision)})
	})
}

func (a action) accept(ctx context.Context, row query.FindLateRow) error {
	var files []exercises.File
	if err := json.Unmarshal([]byte(row.Files), &files); err != nil {
		return err
	}
	// The last draft goes first, or it would be collected with these edits in it.
	if err := a.settle(ctx); err != nil {
		return err
	}
	if err := draft.Amend(ctx, a.tx, a.row.PersonID, row.ExerciseID, row.DraftVersion, files, a.now); err != nil {
		return err
	}
	return submission.Collect(ctx, a.tx, submission.Collection{
		PersonID: a.row.PersonID, ExerciseID: row.ExerciseID, Files: files, Started: a.sitting.Started, At: a.now,
	})
}
