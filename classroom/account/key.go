package account

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

const (
	// keyPrefix lets people and secret scanners recognise a key.
	keyPrefix = "spk_"
	// maxKeys bounds one person's keys.
	maxKeys = 20
	// useGrain is how exact a key's last use is, so that few requests wait for a write.
	useGrain = time.Minute
)

// Scope narrows a key to some of its owner's rights. Which routes a scope opens is left to the route table.
type Scope string

// The scopes. ScopeOperator is that of the keys made in the shell, and of no others.
const (
	ScopeRun      Scope = "run"
	ScopeRead     Scope = "read"
	ScopeAuthor   Scope = "author"
	ScopeFull     Scope = "full"
	ScopeOperator Scope = "operator"
)

// Key describes an API key.
type Key struct {
	ID    int64
	Name  string
	Scope Scope
	Owner Person
	// Suspended says that the key is refused, because its owner is no longer staff.
	Suspended bool
	Created   time.Time
	// Used is zero for a key that has never been used.
	Used time.Time
}

func keyOf(row query.FindKeyRow) Key {
	key := Key{
		ID: row.ID, Name: row.Name, Scope: Scope(row.Scope), Created: time.UnixMilli(row.CreatedAt),
		Owner: Person{ID: row.OwnerID, Name: row.OwnerName, Admin: row.Admin == 1}, Suspended: row.OwnerIsStaff == 0,
	}
	if row.UsedAt.Valid {
		key.Used = time.UnixMilli(row.UsedAt.Int64)
	}
	return key
}

// CreateKey returns a new API key with an operator's rights. The key acts as a
// person of its own, so that what it submits counts for nobody else.
func (r *Registry) CreateKey(ctx context.Context, name string) (token string, err error) {
	if name, err = cleanName(name); err != nil {
		return "", err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		id, err := q.CreatePerson(ctx, query.CreatePersonParams{Name: name, Admin: 1, Now: r.db.Now().UnixMilli()})
		if err == nil {
			token, err = r.storeKey(ctx, q, id, name, ScopeOperator)
		}
		return err
	})
	return token, err
}

// CreateOwnKey returns a new API key that acts as who, within a scope. It is for staff.
func (r *Registry) CreateOwnKey(ctx context.Context, who Person, name string, scope Scope) (token string, err error) {
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		staff, err := q.CountAsStaff(ctx, who.ID)
		if err != nil {
			return err
		}
		if staff == 0 {
			return classroom.Errorf(classroom.Forbidden, "Only instructors and assistants can make API keys.")
		}
		card, err := usesCard(ctx, q, who.ID)
		if err != nil {
			return err
		}
		if card {
			return classroom.Errorf(classroom.Conflict, "Change your password first. Others may know the one from a sign-in card or a merged account, and a key would outlast it.")
		}
		if name, err = cleanName(name); err != nil {
			return err
		}
		keys, err := listKeys(ctx, q, who.ID)
		switch {
		case err != nil:
			return err
		case !slices.Contains([]Scope{ScopeRun, ScopeRead, ScopeAuthor, ScopeFull}, scope):
			return classroom.Errorf(classroom.Invalid, "Choose what the key may do: run, read, author or full.")
		case slices.ContainsFunc(keys, func(k Key) bool { return foldName(k.Name) == foldName(name) }):
			return classroom.Errorf(classroom.Conflict, "You already have a key named “%s”. Choose another name, or revoke that key if you did not copy it.", name)
		case len(keys) >= maxKeys:
			return classroom.Errorf(classroom.Conflict, "You have %d keys, which is the limit. Revoke one that you no longer use.", maxKeys)
		}
		token, err = r.storeKey(ctx, q, who.ID, name, scope)
		return err
	})
	return token, err
}

func (r *Registry) storeKey(ctx context.Context, q *query.Queries, owner int64, name string, scope Scope) (string, error) {
	token := keyPrefix + newToken()
	return token, q.CreateKey(ctx, query.CreateKeyParams{
		TokenHash: HashToken(token), PersonID: owner, Name: name, Scope: string(scope), Now: r.db.Now().UnixMilli(),
	})
}

// UseKey returns the key with a token, and notes its use. Its owner is read anew each time.
func (r *Registry) UseKey(ctx context.Context, token string) (Key, error) {
	row, err := query.New(r.db).FindKey(ctx, HashToken(token))
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.Unauthenticated, "This server does not know that API key, or it was revoked. Make one on your account's page, or with: sparkler key create NAME")
	}
	if err != nil {
		return Key{}, err
	}
	key := keyOf(row)
	if key.Suspended {
		return Key{}, classroom.Errorf(classroom.Unauthenticated, "This API key is suspended, because its owner is no longer on any course's staff.")
	}
	if now := r.db.Now(); now.Sub(key.Used) >= useGrain {
		// A full disk must not turn away a request that stores nothing.
		_ = r.db.Write(ctx, func(tx *db.Tx) error {
			return query.New(tx).MarkKeyUsed(ctx, query.MarkKeyUsedParams{ID: key.ID, Now: now.UnixMilli()})
		})
	}
	return key, nil
}

// ByKey returns the person as whom an API key acts, whatever its scope.
func (r *Registry) ByKey(ctx context.Context, token string) (Person, error) {
	key, err := r.UseKey(ctx, token)
	return key.Owner, err
}

// AllKeys returns everybody's keys, newest first. It is for administrators.
func (r *Registry) AllKeys(ctx context.Context, who Person) ([]Key, error) {
	if !who.Admin {
		return nil, classroom.Errorf(classroom.Forbidden, "Only an administrator can see everybody's keys.")
	}
	return listKeys(ctx, query.New(r.db), 0)
}

func listKeys(ctx context.Context, q *query.Queries, owner int64) ([]Key, error) {
	rows, err := q.ListKeys(ctx, owner)
	keys := make([]Key, len(rows))
	for i, row := range rows {
		keys[i] = keyOf(query.FindKeyRow(row))
	}
	return keys, err
}

// RevokeKey deletes one of who's keys, or anybody's for an administrator, and returns its name and its owner's ID.
func (r *Registry) RevokeKey(ctx context.Context, who Person, id int64) (name string, ownerID int64, err error) {
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		row, err := query.New(tx).DeleteKey(ctx, query.DeleteKeyParams{ID: id, Viewer: who.ID})
		if errors.Is(err, sql.ErrNoRows) {
			return classroom.Errorf(classroom.NotFound, "You have no such key. It may have been revoked already.")
		}
		name, ownerID = row.Name, row.PersonID
		return err
	})
	return name, ownerID, err
}
