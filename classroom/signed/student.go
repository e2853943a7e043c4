package signed

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/signed/internal/query"
)

// student returns the member whom the roster knows by id, and adds one if there
// is none. Names are not searched, since students choose their own.
func (in *Inbox) student(ctx context.Context, courseID int64, id string) (account.Person, error) {
	id, err := account.CleanName(id)
	if err != nil {
		return account.Person{}, classroom.Errorf(classroom.Invalid, `"student_id" must be a line of 1 to %d characters.`, account.MaxName)
	}
	who, err := findMember(ctx, query.New(in.DB), courseID, id)
	if err != nil || who.ID != 0 {
		return who, err
	}
	// Nobody learns this password. A card from the staff lets the student in.
	_, secret, err := in.Accounts.CardPassword(ctx)
	if err != nil {
		return account.Person{}, err
	}
	err = in.DB.Write(ctx, func(tx *db.Tx) (err error) {
		write, enrolment := query.New(tx), in.Accounts.Enrolment(tx, courseID)
		if who, err = findMember(ctx, write, courseID, id); err != nil || who.ID != 0 {
			return err
		}
		if err := enrolment.CheckRoom(ctx, 1); err != nil {
			return err
		}
		if who, _, err = enrolment.Add(ctx, id, string(course.Student), secret); err != nil {
			return err
		}
		if err := write.SetStudentNumber(ctx, query.SetStudentNumberParams{CourseID: courseID, PersonID: who.ID, Student: id}); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: courseID, SubjectID: who.ID, Action: "add", Detail: "Added by a signed submission, as nobody on the roster had its id.", At: in.DB.Now(),
		})
	})
	return who, err
}

// findMember returns the zero Person if nobody has the id.
func findMember(ctx context.Context, q *query.Queries, courseID int64, id string) (account.Person, error) {
	rows, err := q.ListMatches(ctx, query.ListMatchesParams{CourseID: courseID, Student: id})
	switch {
	case err != nil || len(rows) == 0:
		return account.Person{}, err
	case len(rows) > 1 && rows[0].Kind == rows[1].Kind:
		return account.Person{}, classroom.Errorf(classroom.Conflict, "Several people on the roster have the id %q. An instructor can correct or merge them under People.", id)
	case rows[0].Admin == 1 || course.Role(rows[0].Role).Staff():
		return account.Person{}, classroom.Errorf(classroom.Forbidden, "The id %q belongs to one of the staff. Signed submissions are for students only.", id)
	case rows[0].RemovedAt.Valid:
		return account.Person{}, classroom.Errorf(classroom.Forbidden, "The student %q has been removed from the course. Its staff can restore them under People.", id)
	}
	return account.Person{ID: rows[0].ID, Name: rows[0].Name}, nil
}
