package web_test

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/recovery"
)

func setUpAccounts(t *testing.T, w *walk) []string {
	t.Helper()
	ctx, boss := t.Context(), w.clients[admin].Person
	keyOf := func(who account.Person) string {
		token, createErr := w.Accounts.CreateOwnKey(ctx, who, "To revoke", account.ScopeRun)
		key, useErr := w.Accounts.UseKey(ctx, token)
		if err := errors.Join(createErr, useErr); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(key.ID)
	}
	colleague := w.Member(w.other, "Forgetful", course.Assistant).Person
	link, err := recovery.New(w.DB, w.Accounts).ForAdministrator(ctx, "")
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"{admin-key}", keyOf(boss), "{colleague-key}", keyOf(colleague),
		"{colleague}", fmt.Sprint(colleague.ID), "{recovery}", link.Token,
	}
}

func init() {
	setUps = append(setUps, setUpAccounts)
	admins, empty := []caller{admin}, url.Values{}
	maps.Copy(rules, map[string][]rule{
		"GET /account":           {{path: "/account", admits: signedIn}},
		"POST /account/password": {{path: "/account/password", body: url.Values{"again": {"differs"}}, admits: signedIn, status: 400}},
		"POST /account/signout":  {{path: "/account/signout", admits: signedIn, signsOut: true}},
		"POST /account/keys":     {{path: "/account/keys", body: empty, admits: []caller{outsider, assistant, admin}, status: 400}},
		"POST /account/keys/:id/revoke": {
			{path: "/account/keys/{admin-key}/revoke", admits: admins},
			{path: "/account/keys/{colleague-key}/revoke", admits: admins},
		},
		"GET /account/keys":  {{path: "/account/keys", admits: admins}},
		"GET /account/staff": {{path: "/account/staff", admits: admins}},
		"POST /account/staff/:id/recover": {
			{path: "/account/staff/{colleague}/recover", admits: admins},
			{path: "/account/staff/{student}/recover"},
		},
		"GET /account/recover": {
			{path: "/account/recover?token={recovery}", admits: everybody},
			{path: "/account/recover?token={token}"},
		},
		"POST /account/recover": {{path: "/account/recover", body: url.Values{"token": {"unknown"}}}},
		// This server has no provider. Package accounts walks these with one.
		"POST /account/sso":            {{path: "/account/sso", body: empty}},
		"POST /account/sso/:id/unlink": {{path: "/account/sso/1/unlink"}},
		"GET /signin/sso":              {{path: "/signin/sso"}},
		"GET /signin/sso/callback":     {{path: "/signin/sso/callback"}},
		"GET /signin/sso/join":         {{path: "/signin/sso/join"}},
		"POST /signin/sso/join":        {{path: "/signin/sso/join", body: empty}},
	})
}
