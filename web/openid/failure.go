package openid

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sparkler/classroom"
)

var (
	errStale = classroom.Errorf(classroom.Invalid, "This browser has no sign-in under way. It may be finished, have taken over %.0f minutes, or have begun before the server restarted. "+
		"Start again. If this keeps happening, check that the browser accepts this site's cookies.", Life.Minutes())
	errOtherFlow = classroom.Errorf(classroom.Invalid, "This answer from the provider is not for the sign-in that this browser started last. Close other tabs that are signing in, and start again.")
)

// fail returns what the person is told. The cause, which may quote the provider, goes to the log alone.
func (c *Client) fail(code classroom.Code, cause error, format string, args ...any) error {
	err := classroom.Errorf(code, format, args...)
	if cause == nil {
		cause = err
	}
	c.log.Warn("single sign-on failed", "error", fmt.Sprintf("%.500v", cause))
	return err
}

func (c *Client) discoveryFailed(err error) error {
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return c.fail(classroom.Unavailable, err, "The provider calls itself “%.200s”. The operator should check that --oidc-issuer is exactly that, to the last slash.", mismatch.Discovered)
	}
	return c.fail(classroom.Unavailable, err, "The provider is not answering as it should. Try again in a moment. If it lasts, the operator should check --oidc-issuer, "+
		"and that the server can reach it and trusts its certificate. The server's log has the cause.")
}

// declined explains a return without a code. Anybody can write such an address, so none of its text is shown.
func (c *Client) declined(query url.Values) error {
	cause := fmt.Errorf("the provider answered %q: %q", query.Get("error"), query.Get("error_description"))
	switch query.Get("error") {
	case "access_denied":
		return c.fail(classroom.Forbidden, cause, "The sign-in was cancelled, or the provider does not let you use this application. If you did not cancel it, ask whoever runs the provider for access.")
	case "temporarily_unavailable", "server_error":
		return c.fail(classroom.Unavailable, cause, "The provider has a problem of its own. Try again in a moment.")
	}
	return c.fail(classroom.Invalid, cause, "The provider turned down the request. The operator should check that this client may use the authorization code flow "+
		"with the scopes “openid”, “profile” and “email”. The server's log has the provider's words.")
}

func (c *Client) exchangeFailed(err error, callback string) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		switch refusal.ErrorCode {
		case "invalid_client", "unauthorized_client":
			return c.fail(classroom.Unavailable, err, "The provider does not accept this server. The operator should check --oidc-client-id and --oidc-client-secret, which may have expired.")
		case "invalid_grant":
			return c.fail(classroom.Invalid, err, "The provider refused its own code, which has expired or been used. Start again. "+
				"If this keeps happening, the operator should check the client's secret, and that its redirect address is %s.", callback)
		}
	}
	return c.fail(classroom.Unavailable, err, "The provider's token endpoint is not answering as it should. Try again in a moment. If it lasts, the operator should read the server's log.")
}

func (c *Client) verificationFailed(err error) error {
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return c.fail(classroom.Forbidden, err, "The provider's token has expired. Start again. If this keeps happening, the operator should check this server's clock.")
	}
	return c.fail(classroom.Forbidden, err, "The provider's token could not be verified. The operator should check that --oidc-issuer signs its tokens with a key that it publishes, "+
		"that the server can fetch those keys, and this server's clock. The server's log has the cause.")
}
