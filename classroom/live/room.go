package live

import (
	"time"

	"sparkler/classroom/draft"
	"sparkler/classroom/mistake"
)

// room is a live class with its students.
type room struct {
	Class
	students map[int64]*student
	// resumedAt is the class's start or the end of its last pause: nobody is stuck from before it.
	resumedAt time.Time
	// mistakes has those that walls were shown, so that a hint can be kept for a group that has dissolved.
	mistakes map[groupID]mistake.Mistake
	// front is nil until a view asks for it.
	front *front
}

// student is one of the people whom a class is for.
type student struct {
	id   int64
	name string
	// arrivedAt is zero until they open or work on one of the class's exercises.
	arrivedAt time.Time
	// leftAt is when they last closed the class's pages.
	leftAt time.Time
	// exerciseID is where they were last, or 0.
	exerciseID int64
	work       map[int64]*work
}

// in returns the student's work in an exercise, which may be blank.
func (s *student) in(exerciseID int64) *work {
	if s.work[exerciseID] == nil {
		s.work[exerciseID] = &work{}
	}
	return s.work[exerciseID]
}

// visit notes that the student was in an exercise.
func (s *student) visit(exerciseID int64, at time.Time) {
	s.exerciseID = exerciseID
	if s.arrivedAt.IsZero() {
		s.arrivedAt = at
	}
}

// code is a draft's files, with the place of its last edit.
type code struct {
	files    []draft.File
	version  int64
	file     string
	position int
}

// seats calls each for every class that has the place. The caller holds mu.
func (h *Hub) seats(at place, each func(*room, *student)) {
	for _, r := range h.rooms {
		if s := r.students[at.personID]; s != nil {
			if _, included := r.exercise(at.exerciseID); included {
				each(r, s)
			}
		}
	}
}

// connected reports whether a student has one of the class's exercises open. The caller holds mu.
func (h *Hub) connected(r *room, s *student) bool {
	for v := range h.desks[s.id] {
		if _, included := r.exercise(v.exerciseID); included {
			return true
		}
	}
	return false
}

// seat brings a student's place in a class into line with their open pages. The caller holds mu.
func (h *Hub) seat(r *room, s *student) {
	var newest *View
	for v := range h.desks[s.id] {
		if _, included := r.exercise(v.exerciseID); included && (newest == nil || v.openedAt.After(newest.openedAt)) {
			newest = v
		}
	}
	if newest != nil {
		s.visit(newest.exerciseID, h.db.Now())
	}
}

// showChange marks what shows a student's code or console. The caller holds mu.
func (h *Hub) showChange(r *room, s *student) {
	for v := range h.walls {
		if v.classID != r.ID {
			continue
		}
		if v.shown[s.id] {
			v.mark(partTiles)
		}
		if v.opened == s.id {
			v.mark(partOpened)
		}
	}
}

// follows tells a student's pages if their tile is about to turn to another exercise. The caller holds mu.
func (h *Hub) follows(s *student, to place) {
	if s.exerciseID != to.exerciseID {
		h.markDesks(s.id, partWatchers)
	}
}
