package assignment

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/db"
)

// Student is one student's place in an assignment.
type Student struct {
	ID          int64
	Name, Login string
	Terms       Terms
	// Extension is set if Terms.Extended is.
	Extension Extension
}

// Students lists the course's students by name, with their terms in an assignment, for its staff.
func (s *Store) Students(ctx context.Context, who account.Person, id int64) ([]Student, error) {
	in, err := s.staffCourse(ctx, who, id)
	if err != nil {
		return nil, err
	}
	read := query.New(s.db)
	a, p, err := loadOne(ctx, read, scope{course: in, assignmentID: id})
	if err != nil {
		return nil, err
	}
	rows, err := read.ListStudents(ctx, in.ID)
	students := make([]Student, len(rows))
	for i, row := range rows {
		students[i] = Student{ID: row.ID, Name: row.Name, Login: row.Login, Terms: p.TermsIn(row.ID, &a), Extension: p.extensions[place{id, row.ID}]}
	}
	return students, err
}

// Extend lets staff give a student an extension, in place of any that they had.
func (s *Store) Extend(ctx context.Context, who account.Person, id int64, e Extension) error {
	e.Reason = strings.TrimSpace(e.Reason)
	return s.changeExtension(ctx, who, id, e.PersonID, func(write *query.Queries, title string, before, plain Terms) (string, error) {
		if err := e.check(plain); err != nil {
			return "", err
		}
		detail := fmt.Sprintf("Extended %q from %s to %s. Reason: %s", title, describeTerms(before), describeTerms(plain.extend(e)), e.Reason)
		return detail, write.SetExtension(ctx, query.SetExtensionParams{
			AssignmentID: id, PersonID: e.PersonID, DueAt: toMillis(e.Due), ClosesAt: toMillis(e.Closes),
			ExtraAttempts: int64(e.ExtraAttempts), Reason: e.Reason,
		})
	})
}

// Revoke lets staff take back a student's extension. What was submitted under it still counts, as late as it then is.
func (s *Store) Revoke(ctx context.Context, who account.Person, id, personID int64) error {
	return s.changeExtension(ctx, who, id, personID, func(write *query.Queries, title string, before, plain Terms) (string, error) {
		if !before.Extended {
			return "", nil
		}
		detail := fmt.Sprintf("Removed the extension in %q, from %s to %s.", title, describeTerms(before), describeTerms(plain))
		return detail, write.DeleteExtension(ctx, query.DeleteExtensionParams{AssignmentID: id, PersonID: personID})
	})
}

// changeExtension gives change a student's terms with and without their extension, and logs what it says that it did.
func (s *Store) changeExtension(ctx context.Context, who account.Person, id, personID int64, change func(write *query.Queries, title string, before, plain Terms) (string, error)) error {
	in, err := s.staffCourse(ctx, who, id)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		_, err := write.FindStudent(ctx, query.FindStudentParams{CourseID: in.ID, PersonID: personID})
		if errors.Is(err, sql.ErrNoRows) {
			return classroom.Errorf(classroom.Invalid, "Choose one of the course's students.")
		}
		if err != nil {
			return err
		}
		a, p, err := loadOne(ctx, write, scope{in, id, personID})
		if err != nil {
			return err
		}
		before := p.TermsIn(personID, &a)
		clear(p.extensions)
		detail, err := change(write, a.Title, before, p.TermsIn(personID, &a))
		if err != nil || detail == "" {
			return err
		}
		return s.record(ctx, tx, who, in, personID, "extension", detail)
	})
}

// check refuses whatever in an extension would do nothing to a student's plain terms.
func (e Extension) check(plain Terms) error {
	switch {
	case e.ExtraAttempts < 0 || e.ExtraAttempts > MaxAttempts:
		return invalid("Give from 0 to %d extra attempts.", MaxAttempts)
	case e.Due.IsZero() && e.Closes.IsZero() && e.ExtraAttempts == 0:
		return invalid("Give a later due time, a later closing time or extra attempts.")
	case e.ExtraAttempts > 0 && plain.MaxAttempts == 0:
		return invalid("The assignment does not limit attempts, so there are none to add.")
	case !e.Closes.IsZero() && plain.Exam != nil && !plain.Exam.Started.IsZero():
		return invalid("This student has started the exam, so a closing time changes nothing. Add time or reopen it on the invigilator's page.")
	case !e.Due.IsZero() && plain.Due.IsZero():
		return invalid("The assignment has no due time to extend.")
	case !e.Closes.IsZero() && plain.Closes.IsZero():
		return invalid("The assignment never closes, so leave the closing time empty.")
	case !e.Due.IsZero() && !e.Due.After(plain.Due):
		return invalid("The new due time must be after the one that this student has without an extension, %s.", FormatTime(plain.Due, plain.Zone))
	case !e.Closes.IsZero() && !e.Closes.After(plain.Closes):
		return invalid("The new closing time must be after the one that this student has without an extension, %s.", FormatTime(plain.Closes, plain.Zone))
	case !checkLine(e.Reason, MaxReason):
		return invalid("Give a reason of at most %d characters, on one line.", MaxReason)
	}
	return Dates{Due: e.Due, Closes: e.Closes}.checkOrder("The extension's", plain.Zone)
}
