// Package tutoring keeps which assignments have a tutor, its budget, and its
// conversations, with the rules of who may ask and who may read. What the tutor
// says is left to package assistant/tutor.
package tutoring

import (
	"sync"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/throttle"
)

// A question that gets no answer uses no budget, so questions also have a rate.
const questionBurst, questionEvery = 10, 15 * time.Second

// Store keeps the tutoring of one database. A server has one, since it also knows which questions are being answered.
type Store struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
	questions   *throttle.Throttle

	mu sync.Mutex
	// turns has, by person, the question that is being answered or that last failed.
	turns map[int64]*Turn
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog) *Store {
	return &Store{
		db: d, courses: courses, assignments: assignment.New(d, courses),
		questions: throttle.New(d.Clock(), "questions", questionBurst, questionEvery), turns: map[int64]*Turn{},
	}
}

// Reason is why code was taken out of a reply. The zero Reason is that none was.
type Reason string

// The reasons.
const (
	// Passes is code that would pass.
	Passes Reason = "passes"
	// Unchecked is code that could not be graded.
	Unchecked Reason = "unchecked"
)

// Exchange is a question with its answer.
type Exchange struct {
	At              time.Time
	Question, Reply string
	Withheld        Reason
	// Original is the reply before code was withheld, and Work the code and results that
	// the tutor read. Both are empty in a Conversation.
	Original, Work string
}
