package signed

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/signed/internal/query"
	"sparkler/classroom/submission"
	"sparkler/vmm"
)

const (
	// maxSkew is how far a message's time may be from the server's, either way.
	maxSkew = 5 * time.Minute
	// patience is how long Submit waits for the result.
	patience = 2 * time.Minute
)

// Message is what a signed body says.
type Message struct {
	Student string
	// Assignment is an assignment's number or, from the server's secret, an exercise's slug.
	Assignment string
	// Exercise picks one of an assignment that has several.
	Exercise string
	// CourseID, unless 0, is the only course in which to look.
	CourseID int64
	Source   course.Source
	// Key, if set, makes a repeat count once.
	Key string
	// Sent, if set, is when the sender signed it.
	Sent time.Time
}

// Submit hands work in as the student would, and returns it as they would see
// it, once it is graded or has waited two minutes.
func (in *Inbox) Submit(ctx context.Context, from Sender, m Message) (submission.Submission, error) {
	if off := in.DB.Now().Sub(m.Sent); !m.Sent.IsZero() && off.Abs() > maxSkew {
		return submission.Submission{}, classroom.Errorf(classroom.Unauthenticated,
			`"timestamp" is %s, more than %g minutes from the server's time of %s. Check the clocks, and sign each retry anew.`,
			m.Sent.UTC().Format(time.RFC3339), maxSkew.Minutes(), in.DB.Now().UTC().Format(time.RFC3339))
	}
	if m.Student == "" || m.Assignment == "" {
		return submission.Submission{}, classroom.Errorf(classroom.Invalid, `A submission needs a "student_id" and an "assignment_id".`)
	}
	if m.Source.Code == nil && len(m.Source.Files) == 0 {
		return submission.Submission{}, classroom.Errorf(classroom.Invalid, `There is no program: send "code" or "files".`)
	}
	courseID, slug, err := in.findExercise(ctx, from, m)
	if err != nil {
		return submission.Submission{}, err
	}
	who, err := in.student(ctx, courseID, m.Student)
	if err != nil {
		return submission.Submission{}, err
	}
	s, err := in.Submissions.Submit(ctx, who, courseID, slug, m.key(from), m.Source)
	if err != nil {
		return submission.Submission{}, err
	}
	return in.Submissions.Wait(ctx, who, s.ID, vmm.Scale(patience))
}

// key names the submission among the student's. Equal bodies with a time in them are one message, sent twice.
func (m Message) key(from Sender) string {
	digest := from.digest
	if m.Key != "" || m.Sent.IsZero() {
		digest = sha256.Sum256([]byte(cmp.Or(m.Key, rand.Text())))
	}
	return "signed-" + hex.EncodeToString(digest[:])
}

func (in *Inbox) findExercise(ctx context.Context, from Sender, m Message) (courseID int64, slug string, err error) {
	read, within := query.New(in.DB), m.CourseID
	if !from.server {
		if from.courseID == 0 || within != 0 && within != from.courseID {
			return 0, "", classroom.Errorf(classroom.Forbidden, `This secret does not sign for the course that "course_id" names.`)
		}
		within = from.courseID
	}
	if id, err := strconv.ParseInt(m.Assignment, 10, 64); err == nil {
		assigned, err := read.ListAssigned(ctx, query.ListAssignedParams{ID: id, CourseID: within})
		if err != nil {
			return 0, "", err
		}
		if len(assigned) > 0 {
			slug, err := pick(assigned, m.Exercise)
			return assigned[0].CourseID, slug, err
		}
	}
	if !from.server {
		return 0, "", classroom.Errorf(classroom.NotFound, "This secret's course has no published assignment with the number %.80q.", m.Assignment)
	}
	courseID, err = read.FindExerciseCourse(ctx, query.FindExerciseCourseParams{Slug: m.Assignment, CourseID: within})
	if errors.Is(err, sql.ErrNoRows) && within != 0 {
		err = classroom.Errorf(classroom.NotFound, `No published assignment or exercise has the id %.80q in the course %d, which "course_id" names.`, m.Assignment, within)
	} else if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.NotFound, "No published assignment or exercise has the id %.80q.", m.Assignment)
	}
	return courseID, m.Assignment, err
}

// pick returns the exercise of an assignment that a message is for.
func pick(assigned []query.ListAssignedRow, named string) (string, error) {
	var slugs []string
	for _, row := range assigned {
		slugs = append(slugs, row.Slug)
	}
	switch {
	case slices.Contains(slugs, named):
		return named, nil
	case named == "" && len(slugs) == 1:
		return slugs[0], nil
	}
	return "", classroom.Errorf(classroom.Invalid, `"exercise_id" must name one of this assignment's exercises: %s.`, strings.Join(slugs, ", "))
}
