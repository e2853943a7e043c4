// Package lti speaks LTI 1.3 Advantage as a tool: it checks launches, signs
// what goes back, and calls a platform's services. Whom a launch lets in and
// which grades leave is left to package classroom/lti, and pages to package lms.
package lti

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/lti"
)

// The paths that a platform is told of.
const (
	LoginPath    = "/lti/login"
	LaunchPath   = "/lti/launch"
	KeysPath     = "/lti/keys"
	RegisterPath = "/lti/register"
)

const (
	claimPrefix   = "https://purl.imsglobal.org/spec/lti/claim/"
	linkingPrefix = "https://purl.imsglobal.org/spec/lti-dl/claim/"

	scopeScore   = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
	scopeColumns = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
	scopeRoster  = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

	// targetParameter is the custom parameter that says what a link opens. Unlike a link's id, it survives a course's copy.
	targetParameter = "sparkler"

	// skew is how far a platform's clock may be from this one.
	skew = time.Minute
	// signedLife is how long this server's own tokens last.
	signedLife = 5 * time.Minute
)

// Tool is this server as its platforms see it.
type Tool struct {
	*lti.Outbox
	clock  *classroom.Clock
	log    *slog.Logger
	client *http.Client
	// secret signs the logins under way, which therefore end with the process.
	secret []byte

	mu sync.Mutex
	// used holds the logins that have led to a launch, until they expire.
	used    map[string]time.Time
	keySets map[string]*keySet
	tokens  map[grant]accessToken
}

// Start starts the tool with its outbox. Close stops it.
func Start(d *db.DB, accounts *account.Registry, courses *course.Catalog, log *slog.Logger) *Tool {
	t := &Tool{
		clock: d.Clock(), log: log, client: newClient(), secret: []byte(rand.Text()),
		used: map[string]time.Time{}, keySets: map[string]*keySet{}, tokens: map[grant]accessToken{},
	}
	// The outbox is at work as soon as it starts, and its calls sign with the store's keys.
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Outbox = lti.New(d, accounts, courses).Start(lti.Calls{Send: t.send, Roster: t.roster, Columns: t.columns}, log)
	return t
}

// Close stops the outbox and waits for it.
func (t *Tool) Close() {
	t.Outbox.Close()
	t.client.CloseIdleConnections()
}

// PublicKeys returns the set by which platforms check this server's tokens.
func (t *Tool) PublicKeys(ctx context.Context) (set jose.JSONWebKeySet, err error) {
	keys, err := t.Keys(ctx)
	for _, key := range keys {
		set.Keys = append(set.Keys, jose.JSONWebKey{Key: key.Private.Public(), KeyID: key.ID, Algorithm: string(jose.RS256), Use: "sig"})
	}
	return set, err
}

// sign adds the times, backdated for a platform whose clock is behind.
func (t *Tool) sign(ctx context.Context, claims map[string]any) (string, error) {
	keys, err := t.Keys(ctx)
	if err != nil {
		return "", err
	}
	var signing jose.JSONWebKey
	for _, key := range keys {
		if key.Signs {
			signing = jose.JSONWebKey{Key: key.Private, KeyID: key.ID}
		}
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: signing}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	issued := t.clock.Now().Add(-skew)
	claims["iat"], claims["exp"], claims["jti"] = issued.Unix(), issued.Add(signedLife).Unix(), rand.Text()
	return jwt.Signed(signer).Claims(claims).Serialize()
}
