// Package accounts renders a person's own account, API keys, single sign-on and
// the recovery of staff's passwords. The rules are those of packages account,
// sso and recovery. No API key reaches any of its routes.
package accounts

import (
	"net/http"

	"sparkler/classroom/account"
	"sparkler/classroom/recovery"
	"sparkler/classroom/sso"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/openid"
)

// Config is what the pages work with.
type Config struct {
	Accounts *account.Registry
	Recovery *recovery.Store
	Links    *sso.Store
	// Provider is nil without single sign-on.
	Provider *openid.Client
	Framer   page.Framer
	// ClassURL is the server's address as other computers reach it, or empty.
	ClassURL string
}

type site struct{ Config }

// Routes returns the pages.
func Routes(config Config) []door.Route {
	s := site{config}
	const get, post = http.MethodGet, http.MethodPost
	routes := []door.Route{
		{Method: get, Path: "/account", Access: door.SignedIn, Handler: s.showAccount},
		{Method: post, Path: "/account/password", Access: door.SignedIn, Handler: s.changePassword},
		{Method: post, Path: "/account/signout", Access: door.SignedIn, Handler: s.signOutEverywhere},
		{Method: post, Path: "/account/keys", Access: door.SignedIn, Handler: s.createKey},
		{Method: post, Path: "/account/keys/:id/revoke", Access: door.SignedIn, Handler: s.revokeKey},
		{Method: get, Path: "/account/keys", Access: door.Admin, Handler: s.showAllKeys},
		{Method: get, Path: "/account/staff", Access: door.Admin, Handler: s.showStaff},
		{Method: post, Path: "/account/staff/:id/recover", Access: door.Admin, Handler: s.makeRecoveryLink},
		{Method: get, Path: "/account/recover", Access: door.Public, Handler: s.showRecovery},
		{Method: post, Path: "/account/recover", Access: door.Public, Handler: s.useRecovery},
		{Method: post, Path: "/account/sso", Access: door.SignedIn, Handler: s.withProvider(s.startLink)},
		{Method: post, Path: "/account/sso/:id/unlink", Access: door.SignedIn, Handler: s.unlink},
		{Method: get, Path: ssoPath, Access: door.Public, Handler: s.withProvider(s.startSignIn)},
		{Method: get, Path: callbackPath, Access: door.Public, Handler: s.withProvider(s.callback)},
		{Method: get, Path: joinPath, Access: door.Public, Handler: s.withProvider(s.showJoin)},
		{Method: post, Path: joinPath, Access: door.Public, Handler: s.withProvider(s.join)},
	}
	for i := range routes {
		routes[i].Keys = door.NoKeys
	}
	return routes
}
