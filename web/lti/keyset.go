package lti

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"

	"sparkler/classroom"
	"sparkler/classroom/lti"
)

const (
	keySetLife = time.Hour
	// refetchEvery bounds the calls that tokens with unknown keys can cause.
	refetchEvery = 10 * time.Second
)

// keySet is a platform's public keys, as last fetched.
type keySet struct {
	mu             sync.Mutex
	keys           []jose.JSONWebKey
	fetched, tried time.Time
	failure        error
}

// verify returns a token's payload if one of the platform's keys signed it. If
// none did, the platform may have changed them, and they are fetched again.
func (t *Tool) verify(ctx context.Context, p lti.Platform, token *jose.JSONWebSignature) ([]byte, error) {
	t.mu.Lock()
	set := t.keySets[p.KeysURL]
	if set == nil {
		set = new(keySet)
		t.keySets[p.KeysURL] = set
	}
	t.mu.Unlock()

	set.mu.Lock()
	defer set.mu.Unlock()
	if payload, ok := set.verify(token, t.clock.Now()); ok {
		return payload, nil
	}
	if t.clock.Now().Sub(set.tried).Abs() >= refetchEvery {
		// Other launches wait for this call, so one browser's leaving must not end it.
		keys, err := t.fetchKeys(context.WithoutCancel(ctx), p)
		if set.tried, set.failure = t.clock.Now(), err; err == nil {
			set.keys, set.fetched = keys, set.tried
		}
		if payload, ok := set.verify(token, set.tried); ok {
			return payload, nil
		}
	}
	if set.failure != nil {
		return nil, classroom.Errorf(classroom.Unavailable, "The LMS's public keys could not be fetched. %v The administrator should check the public keyset URL, and that this server can reach it.", set.failure)
	}
	return nil, refuse("The launch is not signed by any of the LMS's keys. The administrator should check the public keyset URL under Server, LMS.")
}

func (s *keySet) verify(token *jose.JSONWebSignature, now time.Time) ([]byte, bool) {
	if now.Sub(s.fetched) > keySetLife {
		return nil, false
	}
	for _, key := range s.keys {
		if named := token.Signatures[0].Header.KeyID; named == "" || named == key.KeyID {
			if payload, err := token.Verify(key); err == nil {
				return payload, true
			}
		}
	}
	return nil, false
}

func (t *Tool) fetchKeys(ctx context.Context, p lti.Platform) (keys []jose.JSONWebKey, err error) {
	got, err := t.call(ctx, p.Origins(), request{method: http.MethodGet, url: p.KeysURL})
	if err != nil {
		return nil, err
	}
	var set struct{ Keys []json.RawMessage }
	if got.ok() && json.Unmarshal(got.body, &set) == nil {
		// One key of an unknown kind must not spoil the others.
		for _, text := range set.Keys {
			var key jose.JSONWebKey
			if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
				keys = append(keys, key)
			}
		}
	}
	if len(keys) == 0 {
		return nil, setback(false, "The answer, with status %d, has no key.", got.status)
	}
	return keys, nil
}
