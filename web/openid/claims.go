package openid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sparkler/classroom"
	"sparkler/classroom/sso"
)

// maxClaim is the most bytes in a claim that is used. It is the standard's limit for a subject.
const maxClaim = 255

type fields map[string]any

func (f fields) text(name string) string {
	if text, _ := f[name].(string); len(text) <= maxClaim {
		return strings.TrimSpace(text)
	}
	return ""
}

// redeem trades a code for an ID token, and verifies that.
func (c *Client) redeem(ctx context.Context, f flow, code string) (sso.Claims, error) {
	provider, err := c.discover(ctx)
	if err != nil {
		return sso.Claims{}, err
	}
	tokens, err := c.oauth(provider, f.Callback).Exchange(ctx, code, oauth2.VerifierOption(f.Verifier))
	if err != nil {
		return sso.Claims{}, c.exchangeFailed(err, f.Callback)
	}
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return sso.Claims{}, c.fail(classroom.Unavailable, nil, "The provider sent no ID token. The operator should check that this client may use the scope “openid”.")
	}
	// The issuer and signature are the library's to check. The rest is checked here, to name what failed.
	token, err := provider.Verifier(&oidc.Config{SkipClientIDCheck: true, Now: c.clock.Now}).Verify(ctx, raw)
	var said fields
	if err == nil {
		err = token.Claims(&said)
	}
	if err != nil {
		return sso.Claims{}, c.verificationFailed(err)
	}
	party := said.text("azp")
	switch id := c.config.ClientID; {
	case !slices.Contains(token.Audience, id) || party != id && (party != "" || len(token.Audience) > 1):
		return sso.Claims{}, c.fail(classroom.Forbidden, fmt.Errorf("audience %q, party %q", token.Audience, party),
			"The provider's token is meant for another application. The operator should check --oidc-client-id, and the token's audience at the provider.")
	case token.Nonce != f.Nonce:
		return sso.Claims{}, c.fail(classroom.Forbidden, nil, "The provider's token belongs to another sign-in: its nonce is not the one that this browser was given. Start again.")
	case token.Subject == "" || len(token.Subject) > maxClaim:
		return sso.Claims{}, c.fail(classroom.Forbidden, nil, "The provider's token does not say whom it is about. The operator should check its claim “sub”.")
	}

	claims := c.read(sso.Claims{Issuer: c.config.Issuer, Subject: token.Subject}, said)
	// Some providers keep all but the subject out of the token.
	if provider.UserInfoEndpoint() == "" || claims.Email != "" && (c.config.LoginClaim == "" || claims.Login != "") {
		return claims, nil
	}
	if said, err = userInfo(ctx, provider, tokens, token.Subject); err != nil {
		return sso.Claims{}, c.fail(classroom.Unavailable, err,
			"The provider did not give your details. The operator should check its UserInfo endpoint, and that this client may use the scopes “email” and “profile”.")
	}
	return c.read(claims, said), nil
}

func userInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, subject string) (said fields, err error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, err
	}
	if info.Subject != subject {
		return nil, errors.New("the details are of another subject")
	}
	err = info.Claims(&said)
	return said, err
}

// read fills in what the claims lack. An address and its being verified always come from one source.
func (c *Client) read(claims sso.Claims, said fields) sso.Claims {
	claims.Name = cmp.Or(claims.Name, said.text("name"))
	if claims.Email == "" {
		// Some providers quote the boolean.
		claims.Email, claims.EmailVerified = said.text("email"), said["email_verified"] == true || said["email_verified"] == "true"
	}
	if c.config.LoginClaim != "" {
		claims.Login = cmp.Or(claims.Login, said.text(c.config.LoginClaim))
	}
	return claims
}
