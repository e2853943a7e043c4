package signed

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/signed/internal/query"
)

// secretPrefix lets people and secret scanners recognise a course's secret.
const secretPrefix = "sps_"

// SecretMade tells a course's instructors when its secret was made. The time is zero if it has none.
func (in *Inbox) SecretMade(ctx context.Context, who account.Person, courseID int64) (time.Time, error) {
	taught, err := in.Courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return time.Time{}, err
	}
	made, err := query.New(in.DB).FindSecretTime(ctx, taught.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return time.UnixMilli(made), err
}

// NewSecret gives a course a random secret, in place of any that it had. Only its instructors may.
func (in *Inbox) NewSecret(ctx context.Context, who account.Person, courseID int64) (string, error) {
	taught, err := in.Courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return "", err
	}
	secret, now := secretPrefix+rand.Text()+rand.Text(), in.DB.Now()
	return secret, in.DB.Write(ctx, func(tx *db.Tx) error {
		if err := query.New(tx).SetSecret(ctx, query.SetSecretParams{CourseID: taught.ID, Secret: secret, Now: now.UnixMilli()}); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: taught.ID, ActorID: who.ID, Action: "secret", Detail: "A new secret for signed submissions is made.", At: now,
		})
	})
}

// RemoveSecret leaves a course without a secret of its own. Only its instructors may.
func (in *Inbox) RemoveSecret(ctx context.Context, who account.Person, courseID int64) error {
	taught, err := in.Courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	return in.DB.Write(ctx, func(tx *db.Tx) error {
		removed, err := query.New(tx).DeleteSecret(ctx, taught.ID)
		if err != nil || removed == 0 {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: taught.ID, ActorID: who.ID, Action: "secret", Detail: "The secret for signed submissions is removed.", At: in.DB.Now(),
		})
	})
}
