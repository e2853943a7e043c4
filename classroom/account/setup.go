package account

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// NeedsSetup reports whether the server still lacks its first administrator.
func (r *Registry) NeedsSetup(ctx context.Context) (bool, error) {
	admins, err := query.New(r.db).CountAdministrators(ctx)
	return err == nil && admins == 0, err
}

// NewSetupToken returns the token of a link that makes the first administrator,
// and voids the earlier ones. It is empty once there is an administrator.
func (r *Registry) NewSetupToken(ctx context.Context) (token string, err error) {
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if admins, err := q.CountAdministrators(ctx); err != nil || admins > 0 {
			return err
		}
		if err := q.DeleteSetupLinks(ctx); err != nil {
			return err
		}
		token = newToken()
		return q.CreateSetupLink(ctx, query.CreateSetupLinkParams{TokenHash: HashToken(token), Now: r.db.Now().UnixMilli()})
	})
	return token, err
}

// CheckSetupToken returns a Forbidden error unless SetUp would take the token.
func (r *Registry) CheckSetupToken(ctx context.Context, token string) error {
	return checkSetupToken(ctx, query.New(r.db), token)
}

func checkSetupToken(ctx context.Context, q *query.Queries, token string) error {
	links, err := q.CountSetupLinks(ctx, HashToken(token))
	if err == nil && links == 0 {
		return classroom.Errorf(classroom.Forbidden, "This link has been used, or a later start of the server replaced it. Sign in, or open the link that the server printed last.")
	}
	return err
}

// SetUp uses up the token to make the first administrator, who instructs the
// built-in course, and signs them in.
func (r *Registry) SetUp(ctx context.Context, token, name, password string) (session Session, err error) {
	if err := r.CheckSetupToken(ctx, token); err != nil {
		return Session{}, err
	}
	if name, err = cleanName(name); err != nil {
		return Session{}, err
	}
	secret, err := r.hashPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		// Only this check, on the one writer, decides a race.
		if err := checkSetupToken(ctx, q, token); err != nil {
			return err
		}
		if err := q.DeleteSetupLinks(ctx); err != nil {
			return err
		}
		who, err := r.create(ctx, q, Person{Name: name, Admin: true}, serverIdentity(name), secret)
		if err != nil {
			return err
		}
		if err := q.InstructBuiltinCourse(ctx, query.InstructBuiltinCourseParams{PersonID: who.ID, Now: r.db.Now().UnixMilli()}); err != nil {
			return err
		}
		session, err = r.startSession(ctx, q, who)
		return err
	})
	return session, err
}
