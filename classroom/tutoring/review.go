package tutoring

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/tutoring/internal/query"
)

// Overview is an assignment's tutor as its staff see it.
type Overview struct {
	Assignment assignment.Assignment
	Setting    Setting
	// Askers start with the one who asked last.
	Askers []Asker
	Total  Use
}

// Use is how much the tutor has said.
type Use struct {
	// Withheld counts those of the Answers that had code taken out.
	Answers, Withheld, Tokens int64
}

// Asker is somebody who has had an answer.
type Asker struct {
	ID   int64
	Name string
	Last time.Time
	Use
}

// Overview is for the staff of the assignment's course.
func (s *Store) Overview(ctx context.Context, who account.Person, assignmentID int64) (o Overview, err error) {
	if o.Assignment, err = s.assignments.Get(ctx, who, assignmentID); err != nil {
		return Overview{}, err
	}
	read := query.New(s.db)
	if o.Setting, err = findSetting(ctx, read, assignmentID); err != nil {
		return Overview{}, err
	}
	rows, err := read.ListAskers(ctx, assignmentID)
	for _, row := range rows {
		o.Askers = append(o.Askers, Asker{row.ID, row.Name, time.UnixMilli(row.LastAt), Use{row.Answers, row.Withheld, row.Tokens}})
		o.Total = Use{o.Total.Answers + row.Answers, o.Total.Withheld + row.Withheld, o.Total.Tokens + row.Tokens}
	}
	return o, err
}

// Transcript is all that one person and the tutor said in an assignment.
type Transcript struct {
	Assignment assignment.Assignment
	Name       string
	// Exchanges are by exercise id.
	Exchanges map[int64][]Exchange
}

// Transcript is for the staff of the assignment's course, and has what was withheld too.
func (s *Store) Transcript(ctx context.Context, who account.Person, assignmentID, personID int64) (Transcript, error) {
	a, err := s.assignments.Get(ctx, who, assignmentID)
	if err != nil {
		return Transcript{}, err
	}
	read, t := query.New(s.db), Transcript{Assignment: a, Exchanges: map[int64][]Exchange{}}
	rows, err := read.ListExchanges(ctx, query.ListExchangesParams{AssignmentID: a.ID, PersonID: personID})
	if err != nil {
		return Transcript{}, err
	}
	if len(rows) == 0 {
		return Transcript{}, classroom.Errorf(classroom.NotFound, "This assignment has no such conversation.")
	}
	for _, row := range rows {
		t.Exchanges[row.ExerciseID] = append(t.Exchanges[row.ExerciseID], Exchange{
			At: time.UnixMilli(row.AskedAt), Question: row.Question, Reply: row.Reply, Withheld: Reason(row.Withheld), Original: row.Original, Work: row.Work,
		})
	}
	t.Assignment.Exercises = slices.DeleteFunc(a.Exercises, func(e assignment.Item) bool { return t.Exchanges[e.ID] == nil })
	t.Name, err = read.FindName(ctx, personID)
	return t, err
}
