package account

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// keyPrefix lets people and secret scanners recognise a key.
const keyPrefix = "spk_"

// CreateKey returns a new API key with an operator's rights. The key acts as a
// person of its own, so that what it submits counts for nobody else.
func (r *Registry) CreateKey(ctx context.Context, name string) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	key := keyPrefix + newToken()
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q, now := query.New(tx), r.db.Now().UnixMilli()
		id, err := q.CreatePerson(ctx, query.CreatePersonParams{Name: name, Admin: 1, Now: now})
		if err != nil {
			return err
		}
		return q.CreateOperatorKey(ctx, query.CreateOperatorKeyParams{TokenHash: hashToken(key), PersonID: id, Name: name, Now: now})
	})
	if err != nil {
		return "", err
	}
	return key, nil
}

// ByKey returns the person as whom an API key acts.
func (r *Registry) ByKey(ctx context.Context, key string) (Person, error) {
	row, err := query.New(r.db).FindOperatorKey(ctx, hashToken(key))
	if errors.Is(err, sql.ErrNoRows) {
		return Person{}, classroom.Errorf(classroom.Unauthenticated, "This server does not know that API key. Make one with: sparkler key create NAME")
	}
	return Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1}, err
}
