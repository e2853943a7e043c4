package gradebook

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/gradebook/internal/query"
)

// MaxReason is the most characters in the reason for an override.
const MaxReason = 500

// Override is a score that stands in place of whatever the submissions earn.
type Override struct {
	// Score is from 0 to 100.
	Score  float64
	Reason string
	// AuthorName is empty if its author was erased.
	AuthorName string
	At         time.Time
}

// Place is one student in one exercise of a course.
type Place struct {
	CourseID, StudentID int64
	Slug                string
}

func (b *Book) pickPlace(ctx context.Context, who account.Person, p Place) (*selection, error) {
	if p.StudentID == 0 || p.Slug == "" {
		return nil, classroom.Errorf(classroom.NotFound, "Name a student and an exercise.")
	}
	return b.pick(ctx, who, Filter{CourseID: p.CourseID, Slug: p.Slug}, p.StudentID)
}

// Standing returns a student's work in one exercise to the course's staff.
func (b *Book) Standing(ctx context.Context, who account.Person, p Place) (student Student, standing Standing, err error) {
	s, err := b.pickPlace(ctx, who, p)
	if err != nil {
		return student, standing, err
	}
	err = s.eachStudent(ctx, s.students, func(found Student, line []work) error {
		student, standing = found, s.standing(found.ID, s.exercises[0], line[0])
		return nil
	})
	return student, standing, err
}

// SetOverride sets or changes a grade. It is given as typed: points such as
// "7.5" or "7,5", a fraction such as "3/4", or a percentage such as "75%". Any of the course's staff may.
func (b *Book) SetOverride(ctx context.Context, who account.Person, p Place, grade, reason string) error {
	s, err := b.pickPlace(ctx, who, p)
	if err != nil {
		return err
	}
	score, err := parseGrade(grade, s.exercises[0].Points)
	if err != nil {
		return err
	}
	return b.override(ctx, who, s, &score, reason)
}

// RemoveOverride lets the submissions give the grade again. Any of the course's staff may.
func (b *Book) RemoveOverride(ctx context.Context, who account.Person, p Place, reason string) error {
	s, err := b.pickPlace(ctx, who, p)
	if err != nil {
		return err
	}
	return b.override(ctx, who, s, nil, reason)
}

// override stores a score for the selection's one student and exercise. A nil score removes it.
func (b *Book) override(ctx context.Context, who account.Person, s *selection, score *float64, reason string) error {
	reason, err := checkReason(reason)
	if err != nil {
		return err
	}
	e, studentID := s.exercises[0], s.students[0].ID
	return b.db.Write(ctx, func(tx *db.Tx) error {
		// What the log says was replaced is read where nothing else can change it.
		s.queries = query.New(tx)
		var before Cell
		if err := s.eachStudent(ctx, s.students, func(_ Student, line []work) error {
			before = s.cell(studentID, e, line[0])
			return nil
		}); err != nil {
			return err
		}
		earned := "no grade"
		if before.Earned.SubmissionID != 0 {
			earned = inWords(before.Earned.Score, e)
		}
		event := audit.Event{CourseID: s.Course.ID, ActorID: who.ID, SubjectID: studentID, Action: "override", At: s.now}
		switch {
		case score == nil && !before.Overridden:
			return classroom.Errorf(classroom.Conflict, "This grade has no override. Somebody may have just removed it.")
		case score == nil:
			event.Detail = fmt.Sprintf("Removed the override of “%s”: from %s back to %s.", e.Title, inWords(before.Score, e), earned)
		case before.Overridden:
			event.Detail = fmt.Sprintf("Changed the override of “%s” from %s to %s.", e.Title, inWords(before.Score, e), inWords(*score, e))
		default:
			event.Detail = fmt.Sprintf("Overrode the grade in “%s” from %s to %s.", e.Title, earned, inWords(*score, e))
		}
		event.Detail += " Reason: " + reason
		if err := audit.Record(ctx, tx, event); err != nil {
			return err
		}
		if score == nil {
			return s.queries.RemoveOverride(ctx, query.RemoveOverrideParams{ExerciseID: e.ID, PersonID: studentID})
		}
		return s.queries.SetOverride(ctx, query.SetOverrideParams{
			ExerciseID: e.ID, PersonID: studentID, Score: *score, Reason: reason,
			AuthorID: sql.NullInt64{Int64: who.ID, Valid: true}, Now: s.now.UnixMilli(),
		})
	})
}

func decimal(x float64) string { return strconv.FormatFloat(hundredths(x), 'f', -1, 64) }

func inWords(score float64, e assignment.Item) string {
	if e.Points == 0 {
		return decimal(score) + "%"
	}
	return decimal(score*e.Points/100) + " of " + decimal(e.Points) + " points"
}

// typedGrade takes two decimals at most, so that "1,000" is never read as 1.
var typedGrade = regexp.MustCompile(`^(\d+|\d*[.,]\d\d?) ?(?:(%)|/ ?(\d+|\d*[.,]\d\d?))?$`)

// parseGrade returns a score from 0 to 100. In an exercise worth no points, a bare number is a percentage.
func parseGrade(text string, worth float64) (float64, error) {
	wanted := "a percentage from 0% to 100%"
	if worth > 0 {
		wanted = "points from 0 to " + decimal(worth) + ", or a percentage such as 75%"
	}
	refusal := classroom.Errorf(classroom.Invalid, "The grade must be %s, with two decimals at most.", wanted)
	parts := typedGrade.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, refusal
	}
	if parts[2] == "%" || worth == 0 {
		worth = 100
	}
	read := func(text string) (float64, error) { return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) }
	if parts[3] != "" {
		var err error
		if worth, err = read(parts[3]); err != nil || worth == 0 {
			return 0, refusal
		}
	}
	number, err := read(parts[1])
	if err != nil || number > hundredths(worth) {
		return 0, refusal
	}
	return min(100, percent(number, worth)), nil
}

func checkReason(reason string) (string, error) {
	reason = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(reason, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if reason == "" {
		return "", classroom.Errorf(classroom.Invalid, "Give a reason. It is kept in the audit log.")
	}
	if n := utf8.RuneCountInString(reason); n > MaxReason {
		return "", classroom.Errorf(classroom.Invalid, "The reason has %d characters, and may have %d.", n, MaxReason)
	}
	return reason, nil
}
