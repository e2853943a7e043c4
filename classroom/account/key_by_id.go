package account

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
)

// KeyByID returns a key that is still good, for what was made with it earlier.
func (r *Registry) KeyByID(ctx context.Context, id int64) (Key, error) {
	row, err := query.New(r.db).FindKeyByID(ctx, id)
	key := keyOf(query.FindKeyRow(row))
	if errors.Is(err, sql.ErrNoRows) || err == nil && key.Suspended {
		return Key{}, classroom.Errorf(classroom.Unauthenticated, "The API key behind this request is revoked or suspended.")
	}
	return key, err
}
