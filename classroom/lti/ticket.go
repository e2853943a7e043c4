package lti

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/lti/internal/query"
)

// errand is what a ticket is good for. A ticket travels in its page's form and
// not in a session, so that two tabs never take each other's.
type errand struct {
	name string
	life time.Duration
	// gone is said of a ticket that is unknown, used or old.
	gone string
}

var (
	registering = errand{"register", 7 * 24 * time.Hour, "This registration address is unknown, used or over 7 days old. The administrator can make another under Server, LMS."}
	connecting  = errand{"connect", 24 * time.Hour, "That connection code is unknown, used or over a day old. Make another on the course's LMS page in Sparkler."}
	settingUp   = errand{"set up", time.Hour, "This page is used or over an hour old. Open the activity in your LMS again."}
	picking     = errand{"pick", time.Hour, "This page is used or over an hour old. Close it, and choose the content in your LMS again."}
)

func (s *Store) issue(ctx context.Context, q *query.Queries, e errand, content any) (string, error) {
	text, err := json.Marshal(content)
	if err != nil {
		return "", err
	}
	if err := q.DeleteExpiredTickets(ctx, s.now()); err != nil {
		return "", err
	}
	token := rand.Text()
	return token, q.CreateTicket(ctx, query.CreateTicketParams{
		TokenHash: account.HashToken(token), Errand: e.name, Content: string(text), ExpiresAt: s.now() + e.life.Milliseconds(),
	})
}

func (s *Store) read(ctx context.Context, q *query.Queries, e errand, token string, content any) error {
	text, err := q.FindTicket(ctx, query.FindTicketParams{TokenHash: account.HashToken(strings.TrimSpace(token)), Errand: e.name, Now: s.now()})
	if errors.Is(err, sql.ErrNoRows) {
		return classroom.Errorf(classroom.Forbidden, "%s", e.gone)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), content)
}

// redeem is read for the last time.
func (s *Store) redeem(ctx context.Context, q *query.Queries, e errand, token string, content any) error {
	if err := s.read(ctx, q, e, token, content); err != nil {
		return err
	}
	return q.DeleteTicket(ctx, account.HashToken(strings.TrimSpace(token)))
}
