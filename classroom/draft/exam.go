package draft

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
	"sparkler/exercises"
)

var errExamOver = refuse(classroom.ExamOver, 0, errors.New("the exam has ended"))

// restart takes a draft from before a sitting back to the starter. The earlier
// text stays in the log, and a new token keeps out what pages still hold of it.
func (s *Store) restart(ctx context.Context, k key, exercise course.Exercise, started time.Time) error {
	stale := func(q *query.Queries) (query.FindDraftRow, bool, error) {
		row, err := k.row(ctx, q)
		if errors.Is(err, sql.ErrNoRows) {
			return row, false, nil
		} else if err != nil {
			return row, false, err
		}
		last, err := q.FindRestart(ctx, row.ID)
		return row, err == nil && last.BegunAt < started.UnixMilli(), err
	}
	if _, due, err := stale(query.New(s.db)); !due {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q, now := query.New(tx), s.db.Now()
		row, due, err := stale(q)
		if !due {
			return err
		}
		row.StarterID = exercise.VersionID
		version, err := replace(ctx, q, row, exercise.Content.Starter, now)
		if err != nil {
			return err
		}
		return q.RestartDraft(ctx, query.RestartDraftParams{ID: row.ID, Token: rand.Text(), Version: version, Now: max(now.UnixMilli(), started.UnixMilli())})
	})
}

// replace appends the edits, by nobody, that leave a draft with files, and returns its version then.
func replace(ctx context.Context, q *query.Queries, row query.FindDraftRow, files []exercises.File, now time.Time) (int64, error) {
	h, err := replay(ctx, q, row)
	if err != nil {
		return 0, err
	}
	var edits []Edit
	var after fileSet
	for _, f := range h.files {
		if slices.ContainsFunc(files, func(wanted exercises.File) bool { return wanted.Name == f.Name && h.files.holds(wanted) }) {
			after = append(after, f)
		} else {
			edits = append(edits, Edit{Kind: Remove, File: f.Name, Content: f.Content, At: now.UnixMilli()})
		}
	}
	for _, f := range files {
		if after.index(f.Name) < 0 {
			after = append(after, File{f.Name, textOf(f.Content)})
			edits = append(edits, Edit{Kind: Add, File: f.Name, Content: textOf(f.Content), At: now.UnixMilli()})
		}
	}
	x, err := h.extend(edits, after, sql.NullInt64{}, now)
	if err != nil {
		return 0, err
	}
	return x.after.Version, x.write(ctx, q)
}

// checkRestart refuses to catch up from before a restart, where no page that has the token ever was.
func checkRestart(ctx context.Context, q *query.Queries, row query.FindDraftRow, since int64) error {
	last, err := q.FindRestart(ctx, row.ID)
	if err == nil && since < last.RestartVersion {
		return refuse(Diverged, 0, errors.New("the draft was begun anew for an exam since that version"))
	}
	return err
}

// joinRestarts is for the log that two have become. It counts as begun when the later of them
// was, so that work from an exam stays the exam's, and pages are sent nothing from before the join.
func joinRestarts(ctx context.Context, q *query.Queries, older, newer query.FindDraftRow, version int64) error {
	first, err := q.FindRestart(ctx, older.ID)
	if err != nil {
		return err
	}
	second, err := q.FindRestart(ctx, newer.ID)
	if err != nil {
		return err
	}
	return q.RestartDraft(ctx, query.RestartDraftParams{ID: older.ID, Token: older.Token, Now: max(first.BegunAt, second.BegunAt), Version: version})
}

// commitTyped is commit for a person's edits. Writes take turns, so each is
// either in the draft that a sitting's end collects, or refused.
func (d *desk) commitTyped(ctx context.Context, exercise course.Exercise, x extension) error {
	s := d.store
	if exercise.ExamID == 0 {
		return s.commit(ctx, x)
	}
	which := query.IsFrozenParams{PersonID: d.personID, AssignmentID: exercise.ExamID, EndedBy: s.db.Now().Add(-classroom.ExamGrace).UnixMilli()}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if frozen, err := q.IsFrozen(ctx, which); err != nil {
			return err
		} else if frozen {
			return errExamOver
		}
		return x.write(ctx, q)
	})
}

// Script is what a student has written in an exam's exercise.
type Script struct {
	// Draft and Version are as in a Snapshot. Draft is empty if they have not opened the exercise in the exam.
	Draft   string
	Version int64
	Files   []exercises.File
	// Typed says that somebody has typed in it since the start.
	Typed bool
}

// ReadScript returns the script of a sitting that began at started, as part
// of its caller's write. It checks nobody's right to see it.
func ReadScript(ctx context.Context, tx *db.Tx, personID, exerciseID int64, started time.Time) (Script, error) {
	q := query.New(tx)
	row, err := key{personID: personID, exerciseID: exerciseID}.row(ctx, q)
	if errors.Is(err, sql.ErrNoRows) {
		return Script{}, nil
	} else if err != nil {
		return Script{}, err
	}
	last, err := q.FindRestart(ctx, row.ID)
	if err != nil || last.BegunAt < started.UnixMilli() {
		return Script{}, err
	}
	typed, err := lastTyped(ctx, q, row.ID)
	if err != nil {
		return Script{}, err
	}
	h, err := replay(ctx, q, row)
	return Script{Draft: row.Token, Version: row.Version, Files: h.files.program(), Typed: typed >= started.UnixMilli()}, err
}

// Amend gives a draft other files if it is still at a version, as part of its
// caller's write. It checks nobody's right to do so.
func Amend(ctx context.Context, tx *db.Tx, personID, exerciseID, version int64, files []exercises.File, now time.Time) error {
	q := query.New(tx)
	row, err := key{personID: personID, exerciseID: exerciseID}.row(ctx, q)
	if err != nil || row.Version != version {
		return err
	}
	_, err = replace(ctx, q, row, files, now)
	return err
}
