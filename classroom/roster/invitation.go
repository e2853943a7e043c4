package roster

import (
	"context"
	"crypto/rand"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster/internal/query"
)

const (
	// InvitationLife is how long an invitation's link works.
	InvitationLife = 7 * 24 * time.Hour
	maxInvitations = 100
)

// Invitation is an unused link that makes somebody one of a course's staff.
type Invitation struct {
	ID   int64
	Role course.Role
	// Note is its author's reminder of whom it is for.
	Note    string
	Expires time.Time
}

// Invite returns the token of a new invitation, which cannot be had again. Only instructors may.
func (s *Store) Invite(ctx context.Context, who account.Person, courseID int64, role course.Role, note string) (string, error) {
	token := rand.Text()
	err := s.instruct(ctx, who, courseID, func(e edit) error {
		if !role.Staff() {
			return classroom.Errorf(classroom.Invalid, "An invitation is for an assistant or an instructor.")
		}
		note, err := cleanText(note, "The note", account.MaxName)
		if err != nil {
			return err
		}
		now := s.db.Now()
		if err := e.q.DeleteExpiredInvitations(ctx, now.UnixMilli()); err != nil {
			return err
		}
		open, err := e.invitations(ctx, now)
		if err != nil {
			return err
		}
		if len(open) >= maxInvitations {
			return classroom.Errorf(classroom.Conflict, "A course can have %d unused invitations. Withdraw one first.", maxInvitations)
		}
		if err := e.q.CreateInvitation(ctx, query.CreateInvitationParams{
			TokenHash: account.HashToken(token), CourseID: e.course.ID, Role: string(role), Note: note,
			AuthorID: who.ID, ExpiresAt: now.Add(InvitationLife).UnixMilli(),
		}); err != nil {
			return err
		}
		return e.record(ctx, 0, "invite", "Made an invitation for an %s.", role)
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// Invitations returns a course's unused invitations, oldest first, to its staff.
func (s *Store) Invitations(ctx context.Context, who account.Person, courseID int64) ([]Invitation, error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	return v.invitations(ctx, s.db.Now())
}

func (v view) invitations(ctx context.Context, now time.Time) ([]Invitation, error) {
	rows, err := v.q.ListInvitations(ctx, query.ListInvitationsParams{CourseID: v.course.ID, Now: now.UnixMilli()})
	invitations := make([]Invitation, len(rows))
	for i, row := range rows {
		invitations[i] = Invitation{ID: row.ID, Role: course.Role(row.Role), Note: row.Note, Expires: time.UnixMilli(row.ExpiresAt)}
	}
	return invitations, err
}

// Withdraw voids an unused invitation. Only instructors may.
func (s *Store) Withdraw(ctx context.Context, who account.Person, courseID, id int64) error {
	return s.instruct(ctx, who, courseID, func(e edit) error {
		deleted, err := e.q.DeleteInvitation(ctx, query.DeleteInvitationParams{ID: id, CourseID: e.course.ID})
		if err != nil {
			return err
		}
		if deleted == 0 {
			return classroom.Errorf(classroom.Conflict, "That invitation has been used or withdrawn already. Check the list of staff.")
		}
		return e.record(ctx, 0, "invite", "Withdrew an invitation.")
	})
}
