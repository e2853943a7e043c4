package similarity

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/similarity/internal/query"
	"sparkler/exercises"
	engine "sparkler/grader/similarity"
)

const (
	// maxWorks and maxBytes bound one comparison, earlier terms included.
	maxWorks = 10_000
	maxBytes = 128 << 20
	// maxStaffWorks is how many of the staff's newest submissions in a course are discounted.
	maxStaffWorks = 100
)

// class is all that one comparison reads.
type class struct {
	*Finder
	who account.Person
	// wanted are submissions that stand for their authors.
	wanted []int64

	exercise course.Entry
	terms    []Term
	// submissions matches works.
	works              []*Work
	submissions, given []engine.Submission
	staff, bytes       int
}

func (c *class) read(ctx context.Context, in Scope) error {
	rows, err := query.New(c.db).ListTerms(ctx, query.ListTermsParams{Viewer: c.who.ID, Slug: in.Slug})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(rows, func(row query.ListTermsRow) bool { return row.CourseID == in.CourseID })
	if i < 0 {
		return classroom.Errorf(classroom.NotFound, "There is no published exercise %.80q in this course.", in.Slug)
	}
	present := rows[i]
	c.exercise = course.Entry{ID: present.ID, CourseID: present.CourseID, Slug: in.Slug, Title: present.Title, Language: present.Language}
	others := slices.DeleteFunc(rows, func(row query.ListTermsRow) bool { return row == present || row.Language != present.Language })
	for _, id := range in.Earlier {
		if !slices.ContainsFunc(others, func(row query.ListTermsRow) bool { return row.CourseID == id }) {
			return classroom.Errorf(classroom.NotFound, "You teach no other course %d that has this exercise in the same language.", id)
		}
	}
	if err := c.readTerm(ctx, present, ""); err != nil {
		return err
	}
	for _, row := range others {
		term := Term{CourseID: row.CourseID, Title: row.CourseTitle, Included: slices.Contains(in.Earlier, row.CourseID)}
		if c.terms = append(c.terms, term); term.Included {
			if err := c.readTerm(ctx, row, term.Title); err != nil {
				return err
			}
		}
	}
	return nil
}

// readTerm adds one course's work, and what was handed out in it. The title is empty for the present course.
func (c *class) readTerm(ctx context.Context, term query.ListTermsRow, title string) error {
	rows, err := query.New(c.db).ListSubmissions(ctx, query.ListSubmissionsParams{CourseID: term.CourseID, ExerciseID: term.ID})
	if err != nil {
		return err
	}
	plan, err := c.assignments.Plan(ctx, c.who, term.CourseID)
	if err != nil {
		return err
	}
	byStudent, versions := map[int64][]query.ListSubmissionsRow{}, map[int64]bool{term.VersionID: true}
	var staff []query.ListSubmissionsRow
	for _, row := range rows {
		if versions[row.VersionID] = true; row.ByStudent == 1 {
			byStudent[row.PersonID] = append(byStudent[row.PersonID], row)
		} else {
			staff = append(staff, row)
		}
	}
	for id := range versions {
		e, err := c.courses.Version(ctx, id)
		if err != nil {
			return err
		}
		c.given = append(c.given, engine.Submission{Language: e.Language, Files: e.Starter}, engine.Submission{Language: e.Language, Files: e.Solution})
	}
	for _, row := range staff[max(0, len(staff)-maxStaffWorks):] {
		s, err := c.readFiles(ctx, row)
		if err != nil {
			return err
		}
		c.given, c.staff = append(c.given, s), c.staff+1
	}
	for _, personID := range slices.Sorted(maps.Keys(byStudent)) {
		row := c.choose(byStudent[personID], plan.Terms(personID, term.ID))
		s, err := c.readFiles(ctx, row)
		if err != nil {
			return err
		}
		s.Author, s.Earlier = strconv.FormatInt(personID, 10), title != ""
		c.submissions = append(c.submissions, s)
		c.works = append(c.works, &Work{
			SubmissionID: row.ID, PersonID: personID, CourseID: term.CourseID, Name: row.Name,
			SubmittedAt: time.UnixMilli(row.SubmittedAt), Term: title, Removed: row.RemovedAt.Valid, Files: s.Files,
		})
	}
	return nil
}

// choose picks one of a student's submissions: the one that is marked or counts, or else the newest.
func (c *class) choose(rows []query.ListSubmissionsRow, terms assignment.Terms) query.ListSubmissionsRow {
	var graded []assignment.Attempt
	for _, row := range rows {
		if slices.Contains(c.wanted, row.ID) {
			return row
		}
		if row.Score.Valid {
			graded = append(graded, assignment.Attempt{SubmissionID: row.ID, At: time.UnixMilli(row.SubmittedAt), Score: row.Score.Float64})
		}
	}
	counted, _ := terms.Grade(graded)
	id := counted.SubmissionID
	if toMark, unmarked := terms.ToMark(graded); unmarked {
		id = toMark
	}
	id = cmp.Or(id, rows[len(rows)-1].ID)
	return rows[slices.IndexFunc(rows, func(row query.ListSubmissionsRow) bool { return row.ID == id })]
}

// readFiles returns a submission without the teacher's read-only files. One that has just been erased is empty.
func (c *class) readFiles(ctx context.Context, row query.ListSubmissionsRow) (s engine.Submission, err error) {
	e, err := c.courses.Version(ctx, row.VersionID)
	if err != nil {
		return s, err
	}
	s.Language = e.Language
	text, err := query.New(c.db).FindFiles(ctx, row.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	if c.bytes += len(text); c.bytes > maxBytes || len(c.works) >= maxWorks {
		return s, classroom.Errorf(classroom.TooLarge, "At most %d submissions and %d MB are compared at once. Include fewer terms, or download the work and use sparkler similarity.", maxWorks, maxBytes>>20)
	}
	if err := json.Unmarshal([]byte(text), &s.Files); err != nil {
		return s, fmt.Errorf("read the files of submission %d: %w", row.ID, err)
	}
	s.Files = slices.DeleteFunc(s.Files, func(f exercises.File) bool { return slices.Contains(e.ReadOnly, f.Name) })
	return s, nil
}
