package authoring

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/db"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// Check runs the check of `sparkler check` on the newest version, and remembers what it found.
func (l *Library) Check(ctx context.Context, who account.Person, courseID int64, slug string) (State, error) {
	e, err := l.own(ctx, who, courseID, slug)
	if err != nil {
		return State{}, err
	}
	if _, err := l.check(ctx, who, e, pool.Check); err != nil {
		return State{}, err
	}
	return l.State(ctx, who, courseID, slug)
}

func (l *Library) check(ctx context.Context, who account.Person, e Entry, priority pool.Priority) (grader.ExerciseCheck, error) {
	content, err := l.content(ctx, e, 0)
	if err != nil {
		return grader.ExerciseCheck{}, err
	}
	check, err := grader.CheckExercise(content, func(job grader.Job) (grader.Result, error) {
		return l.grader.Grade(ctx, who.Owner(), priority, job)
	})
	// Such as a language that this server lacks.
	if input, ok := errors.AsType[grader.InputError](err); ok {
		check.Problem = input.Error()
	} else if err != nil {
		return check, err
	}
	report, err := json.Marshal(check)
	if err != nil {
		return check, err
	}
	return check, l.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).SetCheck(ctx, query.SetCheckParams{VersionID: e.row.VersionID, Passed: flag(check.Passed()), Report: string(report)})
	})
}

// Publish gives students the version with that number, which must be the newest,
// at once. One that has not passed its check is refused unless anyway is set.
func (l *Library) Publish(ctx context.Context, who account.Person, courseID int64, slug string, number int64, anyway bool) (State, error) {
	err := l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) error {
		passed := e.row.Passed.Int64 == 1
		switch {
		case number != e.Latest:
			return classroom.Errorf(classroom.Conflict, "Version %d is not the newest: there is a version %d. Look at that one before you publish.", number, e.Latest)
		case number == e.Published:
			return nil
		case !passed && !anyway:
			return classroom.Errorf(classroom.Conflict, "Version %d has not passed the check, so students may be graded wrongly.", number)
		}
		if err := query.New(tx).Publish(ctx, query.PublishParams{ID: e.row.ID, Number: number}); err != nil {
			return err
		}
		detail := fmt.Sprintf("Published version %d of %q", number, e.Title)
		if e.Published > 0 {
			detail += fmt.Sprintf(" in place of version %d", e.Published)
		}
		if !passed {
			detail += ", though it had not passed the check"
		}
		return l.record(ctx, tx, who, e, "publish", detail+".")
	})
	if err != nil {
		return State{}, err
	}
	return l.State(ctx, who, courseID, slug)
}

// SetPractice says whether students reach an exercise while it is in no assignment.
func (l *Library) SetPractice(ctx context.Context, who account.Person, courseID int64, slug string, open bool) error {
	return l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) error {
		if open && e.Published == 0 {
			return classroom.Errorf(classroom.Conflict, "Publish %q before you open it for practice.", e.Title)
		}
		return query.New(tx).SetPractice(ctx, query.SetPracticeParams{ID: e.row.ID, Practice: flag(open)})
	})
}

// SetArchived takes an exercise off the course's list, or puts it back. All work on it is kept.
func (l *Library) SetArchived(ctx context.Context, who account.Person, courseID int64, slug string, archived bool) error {
	return l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) error {
		q := query.New(tx)
		set, action, verb := q.Restore, "restore_exercise", "Restored"
		switch {
		case archived == e.Archived:
			return nil
		case archived && e.AssignmentID != 0:
			return classroom.Errorf(classroom.Conflict, "%q counts towards the assignment %q. Take it out of that first.", e.Title, e.AssignmentTitle)
		case archived:
			set, action, verb = q.Archive, "archive_exercise", "Archived"
		}
		if err := set(ctx, e.row.ID); err != nil {
			return err
		}
		return l.record(ctx, tx, who, e, action, fmt.Sprintf("%s the exercise %q.", verb, e.Title))
	})
}

func (l *Library) record(ctx context.Context, tx *db.Tx, who account.Person, e Entry, action, detail string) error {
	return audit.Record(ctx, tx, audit.Event{CourseID: e.courseID, ActorID: who.ID, Action: action, Detail: detail, At: l.db.Now()})
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
