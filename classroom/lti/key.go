package lti

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

const (
	keyBits = 2048
	// keyOverlap is how long a key is published before it signs and after, since platforms cache the set.
	keyOverlap = 24 * time.Hour
)

// Key is one of this server's signing keys.
type Key struct {
	ID        string
	Private   *rsa.PrivateKey
	SignsFrom time.Time
	// Signs is true of exactly one key.
	Signs bool
}

// Keys returns the keys to publish, newest first. It makes the first one.
func (s *Store) Keys(ctx context.Context) ([]Key, error) {
	s.makingKey.Lock()
	defer s.makingKey.Unlock()
	keys, err := s.keys(ctx, query.New(s.db))
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	if err := s.addKey(ctx, true); err != nil {
		return nil, err
	}
	return s.keys(ctx, query.New(s.db))
}

func (s *Store) keys(ctx context.Context, q *query.Queries) (keys []Key, err error) {
	rows, err := q.ListKeys(ctx)
	if err != nil {
		return nil, err
	}
	now, signing := s.db.Now(), false
	for i, row := range rows {
		key := Key{ID: row.ID, SignsFrom: time.UnixMilli(row.SignsFrom)}
		if key.Private, err = x509.ParsePKCS1PrivateKey(row.Private); err != nil {
			return nil, err
		}
		// The oldest signs even if the clock has been set back.
		key.Signs = !signing && (!key.SignsFrom.After(now) || i == len(rows)-1)
		keys, signing = append(keys, key), signing || key.Signs
		if now.Sub(key.SignsFrom) > keyOverlap {
			break
		}
	}
	return keys, nil
}

// Rotate lets an administrator replace the signing key: with an overlap, or at once if it has leaked.
func (s *Store) Rotate(ctx context.Context, who account.Person, atOnce bool) error {
	if err := checkAdmin(who); err != nil {
		return err
	}
	s.makingKey.Lock()
	defer s.makingKey.Unlock()
	return s.addKey(ctx, atOnce)
}

func (s *Store) addKey(ctx context.Context, atOnce bool) error {
	private, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		rows, err := q.ListKeys(ctx)
		if err != nil {
			return err
		}
		added := query.CreateKeyParams{ID: rand.Text(), Private: x509.MarshalPKCS1PrivateKey(private), SignsFrom: s.now()}
		kept := 0
		for _, row := range rows {
			// The key that signs stays, and so does the one before it, which may still be published.
			if !atOnce && row.SignsFrom <= s.now() && kept < 2 {
				kept++
			} else if err := q.DeleteKey(ctx, row.ID); err != nil {
				return err
			}
		}
		if kept > 0 {
			added.SignsFrom += keyOverlap.Milliseconds()
		}
		return q.CreateKey(ctx, added)
	})
}
