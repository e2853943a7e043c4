package term

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/term/internal/query"
)

var errChanged = classroom.Errorf(classroom.Conflict, "The course changed while it was being copied, so nothing was made. Try again.")

// Copy makes, in one transaction, the course that Preview describes, and returns
// its ID. It has a class code of its own, and no student or work.
func (s *Store) Copy(ctx context.Context, who account.Person, courseID int64, next Next) (id int64, err error) {
	p, err := s.Preview(ctx, who, courseID, next)
	if err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		story := fmt.Sprintf("Made the course as a copy of “%s”, with its dates moved by %d days.", p.Original.Title, p.Days)
		if id, err = s.create(ctx, tx, who, p.Settings, story); err != nil {
			return err
		}
		c := copier{
			q: query.New(tx), from: p.Original.ID, to: id, now: s.db.Now().UnixMilli(), shift: p.shift,
			exercises: map[int64]int64{}, sections: map[int64]int64{},
		}
		if err := c.copyExercises(ctx); err != nil {
			return err
		}
		if err := c.copySections(ctx); err != nil {
			return err
		}
		for _, a := range p.Original.plan.Assignments {
			if err := c.copyAssignment(ctx, a); err != nil {
				return err
			}
		}
		if !p.Staff {
			return nil
		}
		return s.copyStaff(ctx, tx, who, c.from, c.to)
	})
	return id, err
}

func (s *Store) copyStaff(ctx context.Context, tx *db.Tx, who account.Person, from, to int64) error {
	staff, err := query.New(tx).ListStaff(ctx, query.ListStaffParams{CourseID: from, ButID: who.ID})
	if err != nil {
		return err
	}
	for _, row := range staff {
		if err := s.addStaff(ctx, tx, to, account.Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1}, course.Role(row.Role)); err != nil {
			return err
		}
		event := audit.Event{
			CourseID: to, ActorID: who.ID, SubjectID: row.ID, At: s.db.Now(),
			Action: "course_staff", Detail: fmt.Sprintf("Carried over from the original course as an %s.", row.Role),
		}
		if err := audit.Record(ctx, tx, event); err != nil {
			return err
		}
	}
	return nil
}

type copier struct {
	q             *query.Queries
	from, to, now int64
	shift         shift
	// These give a copy's ID by its original's.
	exercises, sections map[int64]int64
}

func (c copier) copyExercises(ctx context.Context) error {
	rows, err := c.q.ListExercises(ctx, c.from)
	if err != nil {
		return err
	}
	for i, row := range rows {
		id, err := c.q.CopyExercise(ctx, query.CopyExerciseParams{CourseID: c.to, ID: row.ID, Position: int64(i + 1)})
		if err != nil {
			return err
		}
		version, err := c.q.CopyVersion(ctx, query.CopyVersionParams{ExerciseID: id, ID: row.VersionID, Now: c.now})
		if err != nil {
			return err
		}
		if err := c.q.CopyFiles(ctx, query.CopyFilesParams{VersionID: version, OldID: row.VersionID}); err != nil {
			return err
		}
		if err := c.q.CopyCheck(ctx, query.CopyCheckParams{VersionID: version, OldID: row.VersionID}); err != nil {
			return err
		}
		if err := c.q.CopyHints(ctx, query.CopyHintsParams{ExerciseID: id, OldID: row.ID}); err != nil {
			return err
		}
		if err := c.copyRubric(ctx, id, row.ID); err != nil {
			return err
		}
		c.exercises[row.ID] = id
	}
	return nil
}

func (c copier) copySections(ctx context.Context) error {
	rows, err := c.q.ListSections(ctx, c.from)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if c.sections[row.ID], err = c.q.CreateSection(ctx, query.CreateSectionParams{CourseID: c.to, Name: row.Name}); err != nil {
			return err
		}
	}
	return nil
}

func (c copier) copyAssignment(ctx context.Context, a assignment.Assignment) error {
	row := query.CreateAssignmentParams{
		CourseID: c.to, Title: a.Title, LatePenalty: a.LatePenalty, MaxAttempts: int64(a.MaxAttempts),
		Counts: string(a.Counts), ShowHidden: string(a.ShowHidden), ShowSolutions: string(a.ShowSolutions), Now: c.now,
	}
	row.OpensAt, row.DueAt, row.ClosesAt = c.columns(a.Dates)
	if a.Published {
		row.Published = 1
	}
	id, err := c.q.CreateAssignment(ctx, row)
	if err != nil {
		return err
	}
	if err := c.q.CopyExam(ctx, query.CopyExamParams{AssignmentID: id, OldID: a.ID}); err != nil {
		return err
	}
	if err := c.q.CopyTutorSetting(ctx, query.CopyTutorSettingParams{AssignmentID: id, OldID: a.ID}); err != nil {
		return err
	}
	for i, item := range a.Exercises {
		row := query.CreateAssignmentExerciseParams{AssignmentID: id, ExerciseID: c.exercises[item.ID], Position: int64(i), Points: item.Points}
		if row.ExerciseID == 0 {
			return errChanged
		}
		if err := c.q.CreateAssignmentExercise(ctx, row); err != nil {
			return err
		}
	}
	for _, section := range a.Sections {
		row := query.CreateSectionDatesParams{AssignmentID: id, SectionID: c.sections[section.SectionID]}
		if row.SectionID == 0 {
			return errChanged
		}
		row.OpensAt, row.DueAt, row.ClosesAt = c.columns(section.Dates)
		if err := c.q.CreateSectionDates(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

func (c copier) columns(old assignment.Dates) (opens, due, closes sql.NullInt64) {
	moved, _ := c.shift.dates(old)
	column := func(t time.Time) sql.NullInt64 { return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()} }
	return column(moved.Opens), column(moved.Due), column(moved.Closes)
}
