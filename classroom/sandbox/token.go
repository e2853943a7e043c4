package sandbox

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"time"

	"sparkler/classroom"
)

const (
	tokenPrefix = "sbt_"
	tokenLife   = 24 * time.Hour
	// maxTokens is how many of a sandbox's latest tokens are good. A client may go on using one after it has asked for the next.
	maxTokens = 100
)

type token struct {
	Hash    [sha256.Size]byte
	Expires time.Time
}

// NewToken returns a secret that opens this sandbox and nothing else. Only its hash is kept.
func (s *Sandbox) NewToken(ctx context.Context) (secret string, expires time.Time, err error) {
	f := s.fleet
	secret = tokenPrefix + rand.Text()
	t := token{sha256.Sum256([]byte(secret)), f.config.Clock.Now().Add(tokenLife)}
	f.mu.Lock()
	if len(s.tokens) == maxTokens {
		delete(f.tokens, s.tokens[0].Hash)
		s.tokens = slices.Delete(s.tokens, 0, 1)
	}
	s.tokens, f.tokens[t.Hash] = append(s.tokens, t), s
	f.mu.Unlock()
	return secret, t.Expires, s.store(ctx)
}

// ByToken returns the sandbox that a token opens.
func (f *Fleet) ByToken(secret string) (*Sandbox, error) {
	hash := sha256.Sum256([]byte(secret))
	f.mu.Lock()
	s := f.tokens[hash]
	expired := s != nil && slices.ContainsFunc(s.tokens, func(t token) bool { return t.Hash == hash && !f.config.Clock.Now().Before(t.Expires) })
	f.mu.Unlock()
	if s == nil {
		return nil, classroom.Errorf(classroom.Unauthenticated, "No sandbox has this token. Send the one that came with the sandbox, and not an API key.")
	}
	if err := s.checkAlive(); err != nil {
		return nil, err
	}
	if expired {
		return nil, classroom.Errorf(TokenExpired, "The sandbox's token expired. Ask for a new one.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.info.Requests++
	return s, nil
}
