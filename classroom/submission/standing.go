package submission

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/submission/internal/query"
)

// Standing is how one person stands in one exercise.
type Standing struct {
	course.Entry
	// Attempts counts the graded submissions.
	Attempts  int
	BestScore float64
	Completed bool
	// Withheld says that the asker may not know the scores yet. BestScore,
	// Completed and any Grade that depends on the tests are then unset.
	Withheld bool
	Terms    assignment.Terms
	// Grade is that of the submission that counts. It is nil with none, and in practice that nobody marks.
	Grade *assignment.Grade
	// MarkedID is the submission whose mark the asker should read, or 0. Unmarked
	// says that the grade waits for a mark, or for its release.
	MarkedID int64
	Unmarked bool
	// Override, unless nil, stands in the place of Grade.
	Override *Override
}

// Override is a score that staff gave. It is their word to the student, and so is never withheld.
type Override struct {
	Score  float64
	Reason string
}

// Counted returns the score that counts, or false if there is none to show.
func (s Standing) Counted() (float64, bool) {
	switch {
	case s.Override != nil:
		return s.Override.Score, true
	case s.Grade != nil:
		return s.Grade.Score, true
	}
	return 0, false
}

// Outlook is a standing with what a submission would meet at this moment.
type Outlook struct {
	Standing
	// Assignment is the title of the one that the exercise is in.
	Assignment string
	Now        time.Time
	// Used counts the attempts made, waiting ones included.
	Used int
}

// Outlook returns the asker's outlook in an exercise that they have reached.
func (q *Queue) Outlook(ctx context.Context, who account.Person, exercise course.Exercise) (Outlook, error) {
	in, err := q.courses.Course(ctx, who, exercise.CourseID)
	if err != nil {
		return Outlook{}, err
	}
	w, err := q.readWork(ctx, who, in, who.ID, exercise.ID)
	if err != nil {
		return Outlook{}, err
	}
	o := Outlook{Standing: w.standings[exercise.ID], Now: q.db.Now()}
	o.Entry, o.Terms = exercise.Entry, w.plan.Terms(who.ID, exercise.ID)
	for _, a := range w.plan.Assignments {
		if a.ID == o.Terms.AssignmentID {
			o.Assignment = a.Title
		}
	}
	used, err := countAttempts(ctx, query.New(q.db), o.Terms, who.ID, exercise.ID)
	o.Used = int(used)
	return o, err
}

// tally is one person's graded work in a course, as far as the asker may know of it.
type tally struct {
	Totals
	plan *assignment.Plan
	// standings are by exercise id, and lack their entries and terms.
	standings map[int64]Standing
}

// readWork tallies one exercise, or all for an exerciseID of 0.
func (q *Queue) readWork(ctx context.Context, who account.Person, in course.Course, personID, exerciseID int64) (tally, error) {
	read := query.New(q.db)
	rows, err := read.ListResults(ctx, query.ListResultsParams{
		Viewer: who.ID, CourseID: in.ID, PersonID: personID, Only: exerciseID, Now: q.db.Now().UnixMilli(),
	})
	if err != nil {
		return tally{}, err
	}
	w := tally{standings: map[int64]Standing{}}
	if w.plan, err = q.assignments().PlanFor(ctx, who, in, personID); err != nil {
		return tally{}, err
	}
	results := map[int64][]query.ListResultsRow{}
	for _, row := range rows {
		results[row.ExerciseID] = append(results[row.ExerciseID], row)
	}
	for id, rows := range results {
		terms, withheld := w.plan.Terms(personID, id), false
		rows = slices.DeleteFunc(rows, func(row query.ListResultsRow) bool { return terms.BeforeExam(time.UnixMilli(row.SubmittedAt)) })
		if len(rows) == 0 {
			continue
		}
		for i := 0; i < len(rows) && !withheld && !in.Role.Staff(); i++ {
			if withheld, err = q.withholds(ctx, terms, rows[i].VersionID); err != nil {
				return tally{}, err
			}
		}
		s := Standing{Attempts: len(rows), Withheld: withheld}
		if withheld {
			w.Withheld += len(rows)
		} else if terms.Marking == nil || !terms.Marking.Untested {
			w.add(&s, rows)
		}
		s.grade(terms, rows)
		w.standings[id] = s
	}
	overrides, err := read.ListOwnOverrides(ctx, query.ListOwnOverridesParams{CourseID: in.ID, PersonID: personID})
	for _, row := range overrides {
		s := w.standings[row.ExerciseID]
		s.Override = &Override{Score: row.Score, Reason: row.Reason}
		w.standings[row.ExerciseID] = s
	}
	return w, err
}

// add counts one exercise's results, in the totals and in its standing.
func (t *Totals) add(s *Standing, rows []query.ListResultsRow) {
	for _, row := range rows {
		s.BestScore, s.Completed = max(s.BestScore, row.Score), s.Completed || row.Passed == 1
		t.Successful += int(row.Passed)
	}
	t.Submissions += len(rows)
	if s.Completed {
		t.Completed++
	}
}

// grade sets what the results and marks earn. Nothing that it sets depends on a withheld score.
func (s *Standing) grade(terms assignment.Terms, rows []query.ListResultsRow) {
	attempts := make([]assignment.Attempt, len(rows))
	for i, row := range rows {
		attempts[i] = assignment.Attempt{SubmissionID: row.ID, At: time.UnixMilli(row.SubmittedAt), Score: row.Score}
		if _, marked := terms.Marking.Mark(row.ID); marked {
			s.MarkedID = max(s.MarkedID, row.ID)
		}
	}
	if s.Withheld && !terms.Marking.Alone() {
		s.Unmarked = terms.Marking.Counts() && s.MarkedID == 0
		return
	}
	if grade, ok := terms.Grade(attempts); ok && (terms.AssignmentID != 0 || terms.Marking.Counts()) {
		if s.Grade = &grade; terms.Marking.Counts() {
			s.MarkedID = grade.SubmissionID
		}
	}
	if terms.Marking.Counts() {
		_, s.Unmarked = terms.ToMark(attempts)
	}
}
