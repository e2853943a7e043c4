package lti

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

// Status says where a student's grade is.
type Status string

// The statuses.
const (
	NoGrade Status = "No grade yet"
	Held    Status = "Held"
	Sending Status = "On its way"
	Arrived Status = "Arrived"
	Failed  Status = "Not delivered"
)

// Tie is an LMS course that leads to a course here.
type Tie struct {
	ID              int64
	Platform, Title string
	// Synced is zero until a sync has worked, and Problem is why the latest did not.
	Synced  time.Time
	Problem string
	Reports []Report
}

// Report is the state of one column.
type Report struct {
	ID int64
	Item
	Deliveries []Delivery
}

// Count counts the students with a status.
func (r Report) Count(status Status) (n int) {
	for _, d := range r.Deliveries {
		if d.Status == status {
			n++
		}
	}
	return n
}

// Delivery is the state of one student's grade.
type Delivery struct {
	PersonID int64
	Name     string
	Status   Status
	// Maximum is 0 where there is no grade.
	Given, Maximum float64
	Reason         string
	// At is when it arrived, or when it is tried again.
	At time.Time
}

// Ties tells a course's staff of its LMS courses, and of each grade in each of their columns.
func (s *Store) Ties(ctx context.Context, who account.Person, courseID int64) (ties []Tie, err error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	contexts, err := query.New(s.db).ListContexts(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	m, err := s.menu(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	for _, c := range contexts {
		tie, err := s.describe(ctx, m, c)
		if err != nil {
			return nil, err
		}
		ties = append(ties, tie)
	}
	return ties, nil
}

func (s *Store) describe(ctx context.Context, m Menu, in query.LtiContext) (Tie, error) {
	q := query.New(s.db)
	p, err := findPlatform(ctx, q, in.PlatformID)
	if err != nil {
		return Tie{}, err
	}
	tie := Tie{ID: in.ID, Platform: p.Name, Title: in.Title, Problem: in.Problem}
	if in.SyncedAt.Valid {
		tie.Synced = time.UnixMilli(in.SyncedAt.Int64)
	}
	students, err := q.ListStudents(ctx, query.ListStudentsParams{ContextID: in.ID, CourseID: in.CourseID})
	if err != nil {
		return tie, err
	}
	columns, err := q.ListColumns(ctx, in.ID)
	if err != nil {
		return tie, err
	}
	for _, column := range columns {
		scores, err := scoresByUser(ctx, q, column.ID)
		if err != nil {
			return tie, err
		}
		report := Report{ID: column.ID}
		report.Item, _ = m.itemOf(column)
		for _, student := range students {
			// A student of another LMS course that leads here is shown under that one.
			if student.Links == 0 || student.UserID.Valid && student.Dropped.Int64 == 0 {
				report.Deliveries = append(report.Deliveries, delivery(student, scores[student.UserID.Int64]))
			}
		}
		tie.Reports = append(tie.Reports, report)
	}
	return tie, nil
}

func delivery(student query.ListStudentsRow, score query.LtiScore) Delivery {
	d := Delivery{PersonID: student.ID, Name: student.Name, Status: NoGrade, Given: score.Given, Maximum: score.Maximum, Reason: score.Problem}
	switch {
	case !student.UserID.Valid:
		d.Status, d.Reason = Failed, "The LMS has not named this student. Sync the roster, or merge this account with the one that they use from the LMS."
	case score.State == held:
		d.Status = Held
	case score.State == waiting && score.Failures > 0:
		d.Status, d.At = Failed, time.UnixMilli(score.RetryAt)
	case score.State == waiting:
		d.Status = Sending
	case score.State == sent && score.Maximum > 0:
		d.Status, d.At = Arrived, time.UnixMilli(score.SentAt)
	}
	return d
}

// Resend lets staff send a column's released grades again at once, and counts them.
func (s *Store) Resend(ctx context.Context, who account.Person, courseID, columnID int64) (n int64, err error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		n, err = query.New(tx).Resend(ctx, query.ResendParams{ColumnID: columnID, CourseID: in.ID})
		return err
	})
	return n, err
}

// Forget lets an instructor stop sending to a column that the LMS no longer has.
func (s *Store) Forget(ctx context.Context, who account.Person, courseID, columnID int64) error {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		n, err := query.New(tx).DeleteColumn(ctx, query.DeleteColumnParams{ID: columnID, CourseID: in.ID})
		if err == nil && n == 0 {
			return classroom.Errorf(classroom.NotFound, "The course has no such column.")
		}
		return err
	})
}
