package marking

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

// seatLife outlasts the minute by which a browser delays a hidden tab's timers.
const seatLife = 90 * time.Second

// seats knows whose work each marker has open in each exercise. A restart loses
// that only until their pages next report.
type seats struct {
	mu    sync.Mutex
	taken map[seat]sitting
}

type seat struct{ markerID, exerciseID int64 }

type sitting struct {
	studentID int64
	name      string
	seen      time.Time
}

// others names the other markers who have a student's work open. It needs the lock.
func (s *seats) others(at seat, studentID int64, now time.Time) (names []string) {
	maps.DeleteFunc(s.taken, func(_ seat, other sitting) bool { return now.Sub(other.seen) > seatLife })
	for place, other := range s.taken {
		if place != at && place.exerciseID == at.exerciseID && other.studentID == studentID {
			names = append(names, other.name)
		}
	}
	slices.Sort(names)
	return names
}

// take seats a marker at the first of the students whom nobody else has open, or
// else at the first, and returns its index with who else is there.
func (s *seats) take(who account.Person, exerciseID int64, students []int64, now time.Time) (int, []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := seat{who.ID, exerciseID}
	i := max(0, slices.IndexFunc(students, func(id int64) bool { return len(s.others(at, id, now)) == 0 }))
	if s.taken == nil {
		s.taken = map[seat]sitting{}
	}
	s.taken[at] = sitting{students[i], who.Name, now}
	return i, s.others(at, students[i], now)
}

func (s *seats) leave(who account.Person, exerciseID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.taken, seat{who.ID, exerciseID})
}

// Company is what a marker should know of others while they have work open.
type Company struct {
	// Others have the same student's work open.
	Others []string
	// Mark is the stored one, or nil.
	Mark *Mark
}

// Stay notes that a marker still has a submission open.
func (s *Store) Stay(ctx context.Context, who account.Person, submissionID int64) (c Company, err error) {
	work, err := s.staffWork(ctx, who, submissionID)
	if err != nil {
		return c, err
	}
	_, c.Others = s.seats.take(who, work.Exercise.ID, []int64{work.PersonID}, s.db.Now())
	c.Mark, err = readMark(ctx, query.New(s.db), submissionID)
	return c, err
}

// Next returns the submission that a marker should do next, or 0 if there is none.
// It goes on from the one called after, round to the start: through their own, then
// anybody's, and with helping through the others' too. It prefers work that nobody has open.
func (s *Store) Next(ctx context.Context, who account.Person, p Place, after int64, helping bool) (int64, error) {
	pile, err := s.Pile(ctx, who, p)
	if err != nil {
		return 0, err
	}
	if pile.Rubric == nil {
		return 0, errNoRubric
	}
	start := slices.IndexFunc(pile.Scripts, func(s Script) bool { return s.SubmissionID == after }) + 1
	var own, free, theirs []Script
	for _, script := range slices.Concat(pile.Scripts[start:], pile.Scripts[:start]) {
		switch {
		case script.Marked:
		case script.MarkerID == who.ID:
			own = append(own, script)
		case script.MarkerID == 0:
			free = append(free, script)
		case helping:
			theirs = append(theirs, script)
		}
	}
	waiting := slices.Concat(own, free, theirs)
	if len(waiting) == 0 {
		s.seats.leave(who, pile.ID)
		return 0, nil
	}
	students := make([]int64, len(waiting))
	for i, script := range waiting {
		students[i] = script.personID
	}
	i, _ := s.seats.take(who, pile.ID, students, s.db.Now())
	return waiting[i].SubmissionID, nil
}
