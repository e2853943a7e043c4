package tutoring

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/tutoring/internal/query"
)

// MaxQuestion is the most characters in a question.
const MaxQuestion = 2000

// Turn is a question that holds one answer of the budget, until Finish uses that or Fail gives it back.
type Turn struct {
	Conversation
	Asker account.Person

	at    time.Time
	store *Store
}

// Begin takes a question about an exercise that the asker has reached. A person has one turn at a time.
func (s *Store) Begin(ctx context.Context, who account.Person, e course.Exercise, question string) (*Turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := s.conversation(ctx, who, e)
	if err != nil {
		return nil, err
	}
	switch question = strings.TrimSpace(question); {
	case question == "":
		return nil, classroom.Errorf(classroom.Invalid, "Type a question first.")
	case utf8.RuneCountInString(question) > MaxQuestion:
		return nil, classroom.Errorf(classroom.TooLarge, "A question can have at most %d characters. The tutor sees your code, so you need not paste it.", MaxQuestion)
	case s.turns[who.ID] != nil && s.turns[who.ID].Waiting():
		return nil, classroom.Errorf(classroom.Conflict, "The tutor is still working on your last question.")
	case c.Spent() != nil:
		return nil, c.Spent()
	}
	if err := s.questions.Take(who.Owner()); err != nil {
		return nil, err
	}
	c.Question, c.Failure = question, ""
	s.turns[who.ID] = &Turn{Conversation: c, Asker: who, at: s.db.Now(), store: s}
	return s.turns[who.ID], nil
}

// Finish stores the answer, which cost so many tokens. After an error the turn is still to be ended with Fail.
func (t *Turn) Finish(ctx context.Context, answer Exchange, tokens int64) error {
	s := t.store
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).AddExchange(ctx, query.AddExchangeParams{
			PersonID: t.Asker.ID, ExerciseID: t.Exercise.ID, AskedAt: t.at.UnixMilli(), Tokens: tokens, Question: t.Question,
			Reply: answer.Reply, Withheld: string(answer.Withheld), Original: answer.Original, Work: answer.Work,
		})
	})
	if err == nil {
		delete(s.turns, t.Asker.ID)
	}
	return err
}

// Fail ends the turn at no cost. The asker is shown why until their next question.
func (t *Turn) Fail(why string) {
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	t.Failure, t.Exchanges, t.Exercise = why, nil, course.Exercise{Entry: t.Exercise.Entry}
}

// Names returns what the asker is known by, and what the course's other people are.
func (t *Turn) Names(ctx context.Context) (own, others []string, err error) {
	rows, err := query.New(t.store.db).ListPeople(ctx, t.Exercise.CourseID)
	for _, row := range rows {
		names := []string{row.Name, row.FirstName.String + " " + row.LastName.String, row.Email.String}
		if row.ID == t.Asker.ID {
			own = append(names, row.Login.String, row.StudentNumber.String)
		} else {
			others = append(others, names...)
		}
	}
	return own, others, err
}
