package tutoring

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/tutoring/internal/query"
)

var errNoTutor = classroom.Errorf(classroom.NotFound, "This exercise has no tutor.")

// Conversation is what somebody and the tutor have said about an exercise, and how that stands.
type Conversation struct {
	Exercise  course.Exercise
	Exchanges []Exchange
	// Question is being answered, unless Failure says why it got no answer.
	Question, Failure string
	// Left counts the answers that the asker may still have. ClassSpent says that the class's budget is what ran out.
	Left       int64
	ClassSpent bool

	assignmentID int64
}

// Waiting reports whether an answer is on its way.
func (c Conversation) Waiting() bool { return c.Question != "" && c.Failure == "" }

// Spent returns the refusal of a further question, or nil while the budget allows one.
func (c Conversation) Spent() error {
	switch {
	case c.Left > 0:
		return nil
	case c.ClassSpent:
		return classroom.Errorf(classroom.Conflict, "The class has used all the tutor’s answers for this assignment. Ask your teacher.")
	}
	return classroom.Errorf(classroom.Conflict, "You have used all your questions for this assignment. Ask your teacher.")
}

// settingOf is the one rule of whether somebody has a tutor in an exercise that they have reached.
func (s *Store) settingOf(ctx context.Context, who account.Person, e course.Exercise) (query.FindSettingOfRow, error) {
	if who.InExam() || e.ExamID != 0 {
		return query.FindSettingOfRow{}, errNoTutor
	}
	row, err := query.New(s.db).FindSettingOf(ctx, e.ID)
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoTutor
	}
	return row, err
}

// Offered reports whether somebody has a tutor in an exercise that they have reached.
func (s *Store) Offered(ctx context.Context, who account.Person, e course.Exercise) (bool, error) {
	_, err := s.settingOf(ctx, who, e)
	if errors.Is(err, errNoTutor) {
		return false, nil
	}
	return err == nil, err
}

// Conversation returns the asker's own, while they have a tutor in the exercise.
func (s *Store) Conversation(ctx context.Context, who account.Person, courseID int64, slug string) (Conversation, error) {
	e, err := s.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return Conversation{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conversation(ctx, who, e)
}

// conversation needs mu, under which each answer is either stored or among the turns, and never both.
func (s *Store) conversation(ctx context.Context, who account.Person, e course.Exercise) (Conversation, error) {
	setting, err := s.settingOf(ctx, who, e)
	if err != nil {
		return Conversation{}, err
	}
	read, c := query.New(s.db), Conversation{Exercise: e, assignmentID: setting.AssignmentID}
	used, err := read.CountAnswers(ctx, query.CountAnswersParams{AssignmentID: setting.AssignmentID, PersonID: who.ID})
	if err != nil {
		return Conversation{}, err
	}
	for person, turn := range s.turns {
		if turn.assignmentID == setting.AssignmentID && turn.Waiting() {
			used.AllAnswers++
			if person == who.ID {
				used.OwnAnswers++
			}
		}
	}
	if own := s.turns[who.ID]; own != nil && own.Exercise.ID == e.ID {
		c.Question, c.Failure = own.Question, own.Failure
	}
	c.Left = max(0, setting.PerStudent-used.OwnAnswers)
	if shared := max(0, setting.PerClass-used.AllAnswers); setting.PerClass > 0 && shared < c.Left {
		c.Left, c.ClassSpent = shared, shared == 0
	}
	rows, err := read.ListOwnExchanges(ctx, query.ListOwnExchangesParams{ExerciseID: e.ID, PersonID: who.ID})
	for _, row := range rows {
		c.Exchanges = append(c.Exchanges, Exchange{At: time.UnixMilli(row.AskedAt), Question: row.Question, Reply: row.Reply, Withheld: Reason(row.Withheld)})
	}
	return c, err
}
