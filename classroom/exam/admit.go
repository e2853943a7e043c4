package exam

import (
	"context"
	"database/sql"
	"errors"
	"net/netip"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/exam/internal/query"
)

// Computer is where a request comes from.
type Computer struct {
	// Token is a random name that the browser keeps, or empty.
	Token   string
	Address netip.Addr
}

// Bar is what keeps a computer out of a sitting. The zero Bar is nothing.
type Bar int

// The bars.
const (
	// Outside is an address that the exam does not allow.
	Outside Bar = iota + 1
	// Unknown is a browser that has yet to join, which it can.
	Unknown
	// Second is a browser that cannot join, since another has the exam's one session.
	Second
)

// Err returns the refusal of a computer, or nil.
func (b Bar) Err(at Computer) error {
	switch b {
	case Outside:
		return classroom.Errorf(classroom.InExam, "This exam can be sat only from the exam room's network, and this computer's address, %s, is outside it. Ask an invigilator.", at.Address)
	case Unknown:
		return classroom.Errorf(classroom.InExam, "This browser has not joined your exam. Open the exam's page to continue here.")
	case Second:
		return classroom.Errorf(classroom.InExam, "Your exam is open in another browser. Ask an invigilator to move you to this one.")
	}
	return nil
}

// bar judges a computer by an exam's rules. seats counts the browsers that have joined, and seated says that this is one.
func bar(rules assignment.Exam, at Computer, seats int64, seated bool) (Bar, error) {
	networks, err := assignment.ParseNetworks(rules.Networks)
	switch {
	case err != nil || !networks.Admit(at.Address):
		return Outside, err
	case seated:
		return 0, nil
	case rules.OneSession && seats > 0:
		return Second, nil
	case rules.OneSession || rules.Password != "":
		return Unknown, nil
	}
	return 0, nil
}

// contact is when the server last heard from a sitting's computers.
type contact struct {
	at time.Time
	// barredAt and barredFrom are of the last one that was kept out.
	barredAt   time.Time
	barredFrom netip.Addr
}

// Sitting returns the exam that a person is in the middle of, if any, and what keeps a computer out of it.
func (h *Hall) Sitting(ctx context.Context, personID int64, at Computer) (account.Sitting, Bar, error) {
	row, err := query.New(h.db).FindRunning(ctx, query.FindRunningParams{PersonID: personID, TokenHash: account.HashToken(at.Token), EndedBy: endedBy(h.db.Now())})
	if errors.Is(err, sql.ErrNoRows) {
		return account.Sitting{}, 0, nil
	} else if err != nil {
		return account.Sitting{}, 0, err
	}
	b, err := bar(assignment.Exam{Password: row.Password, Networks: row.Networks, OneSession: row.OneSession == 1}, at, row.Seats, row.Seated)
	return account.Sitting{ID: row.ID, ExamID: row.AssignmentID, CourseID: row.CourseID, Started: time.UnixMilli(row.StartedAt)}, b, err
}

// hear notes that a student's page is open on a computer.
func (h *Hall) hear(sittingID int64, at Computer, b Bar) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.heard[sittingID]
	if b == 0 {
		c.at = h.db.Now()
	} else {
		c.barredAt, c.barredFrom = h.db.Now(), at.Address
	}
	h.heard[sittingID] = c
}

// forgetAfter is how long the last word from a sitting is remembered.
const forgetAfter = 7 * 24 * time.Hour

func (h *Hall) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()
	old := h.db.Now().Add(-forgetAfter)
	for id, c := range h.heard {
		if c.at.Before(old) && c.barredAt.Before(old) {
			delete(h.heard, id)
		}
	}
}
