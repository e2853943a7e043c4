package exam

import (
	"context"
	"net/netip"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/exam/internal/query"
)

// DropAfter is how long the server goes without a word from a student's pages before they count as dropped off.
const DropAfter = 30 * time.Second

// State is how a student stands in an exam.
type State string

// The states.
const (
	NotStarted State = "not_started"
	Working    State = "working"
	// Dropped is in mid-exam, with no page that reaches the server.
	Dropped  State = "dropped"
	Finished State = "finished"
)

// Room is an exam as its invigilators see it.
type Room struct {
	assignment.Assignment
	Course course.Course
	Now    time.Time
	// Candidates are the course's students, by name.
	Candidates    []Candidate
	Announcements []Announcement
}

// Candidate is one student in a Room.
type Candidate struct {
	assignment.Student
	State   State
	Sitting Sitting
	// Heard is when their page last reached the server, or zero if it has not since the server started.
	Heard time.Time
	// Barred is valid while a computer at that address is being kept out of their sitting.
	Barred netip.Addr
	// Moving says that they have been moved, and have yet to join again.
	Moving bool
	// Submitted counts the exercises that they have submitted to, and Late the late edits that wait for a decision.
	Submitted, Late int
}

// Room returns an exam to its staff.
func (h *Hall) Room(ctx context.Context, who account.Person, id int64) (Room, error) {
	a, in, err := h.asStaff(ctx, who, id)
	if err != nil {
		return Room{}, err
	}
	students, err := h.assignments.Students(ctx, who, id)
	if err != nil {
		return Room{}, err
	}
	read, r := query.New(h.db), Room{Assignment: a, Course: in, Now: h.db.Now()}
	rows, err := read.ListCandidates(ctx, id)
	if err != nil {
		return Room{}, err
	}
	started := map[int64]query.ListCandidatesRow{}
	for _, row := range rows {
		started[row.Sitting.PersonID] = row
	}
	for _, student := range students {
		c := Candidate{Student: student, State: NotStarted}
		if row, ok := started[student.ID]; ok {
			h.observe(&c, row, r.Now)
			c.Moving = c.Sitting.Running() && row.Seats == 0 && (a.Exam.OneSession || a.Exam.Password != "")
		}
		r.Candidates = append(r.Candidates, c)
	}
	r.Announcements, err = listAnnouncements(ctx, read, id)
	return r, err
}

func (h *Hall) observe(c *Candidate, row query.ListCandidatesRow, now time.Time) {
	h.mu.Lock()
	last := h.heard[row.Sitting.ID]
	h.mu.Unlock()
	c.Sitting, c.Heard, c.Submitted, c.Late = sittingOf(row.Sitting, now), last.at, int(row.Submitted), int(row.Late)
	recent := now.Add(-DropAfter)
	switch {
	case !c.Sitting.Running():
		c.State = Finished
		return
	case last.at.After(recent) || c.Sitting.Started.After(recent) || h.opened.After(recent):
		c.State = Working
	default:
		c.State = Dropped
	}
	if last.barredAt.After(recent) {
		c.Barred = last.barredFrom
	}
}
