package lti

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"sparkler/classroom"
)

// LoginLife is how long a platform has to answer a login with its launch.
const LoginLife = 10 * time.Minute

// login is what a state says. It is signed and not stored, so that strangers' logins cost nothing.
type login struct {
	platformID int64
	expires    time.Time
	nonce      string
}

func (t *Tool) mac(text string) string {
	h := hmac.New(sha256.New, t.secret)
	h.Write([]byte(text))
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Login begins the launch that a platform's fields ask for, and returns its state.
func (t *Tool) Login(ctx context.Context, fields url.Values) (string, error) {
	if fields.Get("iss") == "" || fields.Get("login_hint") == "" {
		return "", refuse("This address is where an LMS begins a launch, and the request lacks iss or login_hint. The administrator should check that the tool is set up as LTI 1.3.")
	}
	p, err := t.Registered(ctx, fields.Get("iss"), fields.Get("client_id"))
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("%d-%d-%s", p.ID, t.clock.Now().Add(LoginLife).Unix(), rand.Text())
	return text + "_" + t.mac(text), nil
}

func (t *Tool) readState(state string) (l login, err error) {
	text, mac, _ := strings.Cut(state, "_")
	var expires int64
	if _, err := fmt.Sscanf(text, "%d-%d-%s", &l.platformID, &expires, &l.nonce); err != nil || !hmac.Equal([]byte(mac), []byte(t.mac(text))) {
		return l, refuse("This launch did not begin here, or the server has restarted since. Open the activity again. If this lasts, the administrator should check the tool's login URL in the LMS.")
	}
	if l.expires = time.Unix(expires, 0); t.clock.Now().After(l.expires) {
		return l, refuse("This launch began over %.0f minutes ago. Open the activity again.", LoginLife.Minutes())
	}
	return l, nil
}

// Authorization returns the platform's address at which a login goes on. server is this server's own.
func (t *Tool) Authorization(ctx context.Context, state string, fields url.Values, server string) (string, error) {
	l, err := t.readState(state)
	if err != nil {
		return "", err
	}
	p, err := t.Platform(ctx, l.platformID)
	if err != nil {
		return "", err
	}
	address, err := url.Parse(p.AuthURL)
	if err != nil {
		return "", err
	}
	query := address.Query()
	maps.Copy(query, url.Values{
		"scope": {"openid"}, "response_type": {"id_token"}, "response_mode": {"form_post"}, "prompt": {"none"},
		"client_id": {p.ClientID}, "redirect_uri": {server + LaunchPath}, "login_hint": {fields.Get("login_hint")},
		"state": {state}, "nonce": {l.nonce},
	})
	if fields.Has("lti_message_hint") {
		query.Set("lti_message_hint", fields.Get("lti_message_hint"))
	}
	address.RawQuery = query.Encode()
	return address.String(), nil
}

// spend reports whether this is a login's first launch.
func (t *Tool) spend(l login) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, used := t.used[l.nonce]; used {
		return false
	}
	// Launches that come together must not each pay for a sweep.
	if len(t.used)%256 == 0 {
		stale := t.clock.Now().Add(-LoginLife)
		maps.DeleteFunc(t.used, func(_ string, expires time.Time) bool { return expires.Before(stale) })
	}
	t.used[l.nonce] = l.expires
	return true
}

func refuse(format string, args ...any) error {
	return classroom.Errorf(classroom.Forbidden, format, args...)
}
