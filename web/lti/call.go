package lti

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom/lti"
)

// The limits on a call to a platform.
const (
	maxCallTime = 20 * time.Second
	maxReply    = 8 << 20
	maxQuoted   = 200
)

func newClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxResponseHeaderBytes = 64 << 10
	return &http.Client{
		Transport: transport, Timeout: maxCallTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type request struct {
	method, url                       string
	bearer, accept, contentType, body string
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) ok() bool { return r.status/100 == 2 }

// String quotes the start of the reply.
func (r reply) String() string {
	text := strings.Join(strings.Fields(strings.ToValidUTF8(string(r.body[:min(len(r.body), 4*maxQuoted)]), "")), " ")
	if text == "" || strings.HasPrefix(text, "<") {
		return fmt.Sprintf("status %d", r.status)
	}
	return fmt.Sprintf("status %d, %.*s", r.status, maxQuoted, text)
}

func (r reply) says(words string) bool {
	return strings.Contains(strings.ToLower(string(r.body)), words)
}

func setback(general bool, format string, args ...any) *lti.Setback {
	return &lti.Setback{Reason: fmt.Sprintf(format, args...), General: general}
}

func checkOrigin(origins []string, address string) error {
	if origin := lti.Origin(address); origin == "" || !slices.Contains(origins, origin) {
		return setback(false, "The LMS named %.200s, which is not at one of its registered addresses, so it was not called. The administrator can add its site under Server, LMS.", address)
	}
	return nil
}

// call is the one way out of this package. It reaches the given origins alone,
// and turns an outage or a throttle into a setback.
func (t *Tool) call(ctx context.Context, origins []string, r request) (reply, error) {
	if err := checkOrigin(origins, r.url); err != nil {
		return reply{}, err
	}
	out, err := http.NewRequestWithContext(ctx, r.method, r.url, strings.NewReader(r.body))
	if err != nil {
		return reply{}, err
	}
	out.Header.Set("User-Agent", "Sparkler")
	out.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	if r.bearer != "" {
		out.Header.Set("Authorization", "Bearer "+r.bearer)
	}
	if r.contentType != "" {
		out.Header.Set("Content-Type", r.contentType)
	}
	var got reply
	in, err := t.client.Do(out)
	if err == nil {
		defer in.Body.Close()
		got.status, got.header = in.StatusCode, in.Header
		got.body, err = io.ReadAll(io.LimitReader(in.Body, maxReply+1))
	}
	if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	switch {
	case ctx.Err() != nil:
		return got, ctx.Err()
	case err != nil:
		return got, setback(true, "The LMS cannot be reached at %s (%v).", lti.Origin(r.url), err)
	case len(got.body) > maxReply:
		return got, setback(false, "The LMS's answer is over %d MB.", maxReply>>20)
	case got.status == http.StatusTooManyRequests, got.status == http.StatusForbidden && got.says("rate limit"):
		slow := setback(true, "The LMS has asked Sparkler to slow down.")
		seconds, _ := strconv.ParseUint(got.header.Get("Retry-After"), 10, 16)
		slow.Wait = time.Duration(seconds) * time.Second
		return got, slow
	case got.status >= http.StatusInternalServerError:
		return got, setback(true, "The LMS is down or has failed (%s).", got)
	}
	return got, nil
}

// grant names an access token. Each scope has its own, since a platform may refuse one and allow another.
type grant struct{ url, clientID, scope string }

type accessToken struct {
	text    string
	expires time.Time
}

func (t *Tool) token(ctx context.Context, p lti.Platform, scope string, fresh bool) (string, error) {
	key := grant{p.TokenURL, p.ClientID, scope}
	t.mu.Lock()
	kept := t.tokens[key]
	t.mu.Unlock()
	if !fresh && t.clock.Now().Before(kept.expires) {
		return kept.text, nil
	}
	assertion, err := t.sign(ctx, map[string]any{"iss": p.ClientID, "sub": p.ClientID, "aud": cmp.Or(p.Audience, p.TokenURL)})
	if err != nil {
		return "", err
	}
	got, err := t.call(ctx, p.Origins(), request{method: http.MethodPost, url: p.TokenURL, contentType: "application/x-www-form-urlencoded", body: url.Values{
		"grant_type": {"client_credentials"}, "scope": {scope}, "client_assertion": {assertion},
		"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
	}.Encode()})
	if err != nil {
		return "", err
	}
	var answer struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	if !got.ok() || json.Unmarshal(got.body, &answer) != nil || answer.Token == "" {
		return "", setback(true, "The LMS gave Sparkler no access token (%s). The administrator should check the client ID, the token URL and audience, "+
			"that the LMS can fetch Sparkler's keyset URL, and that the tool may use this service.", got)
	}
	seconds, _ := answer.Seconds.Float64()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tokens[key] = accessToken{answer.Token, t.clock.Now().Add(time.Duration(min(seconds, 3600))*time.Second - skew)}
	return answer.Token, nil
}

// service is call with an access token, and with a new one if that is refused.
func (t *Tool) service(ctx context.Context, p lti.Platform, scope string, r request) (got reply, err error) {
	if err := checkOrigin(p.Origins(), r.url); err != nil {
		return got, err
	}
	for _, fresh := range []bool{false, true} {
		if r.bearer, err = t.token(ctx, p, scope, fresh); err != nil {
			return got, err
		}
		if got, err = t.call(ctx, p.Origins(), r); err != nil || got.status != http.StatusUnauthorized {
			break
		}
	}
	return got, err
}

// refusal explains what any service may answer.
func refusal(got reply) *lti.Setback {
	switch {
	case got.says("unpublished"), got.says("not published"):
		return setback(false, "The course or the activity is not published in the LMS. Publish it there.")
	case got.says("concluded"):
		return setback(false, "The course has ended in the LMS, which no longer takes changes to it.")
	case got.status == http.StatusUnauthorized, got.status == http.StatusForbidden:
		return setback(false, "The LMS does not allow this (%s). The administrator should check that the tool may use the grade and roster services in this course.", got)
	}
	return setback(false, "The LMS refused (%s).", got)
}
