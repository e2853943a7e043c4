package lti

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/lti"
)

// RegisterItself carries out the dynamic registration that a platform's fields ask
// for. They hold an invitation, which names the only site that is called, then or later.
func (t *Tool) RegisterItself(ctx context.Context, fields url.Values, server string) (lti.Platform, error) {
	site, err := t.Invited(ctx, fields.Get("invitation"))
	if err != nil {
		return lti.Platform{}, err
	}
	address := fields.Get("openid_configuration")
	if address == "" {
		return lti.Platform{}, classroom.Errorf(classroom.Invalid, "Paste this address into the LMS, where it asks for a tool's registration URL.")
	}
	if lti.Origin(address) != site {
		return lti.Platform{}, refuse("This registration address was made for %s, and the LMS gave %.200q. Make another under Server, LMS.", site, address)
	}
	p, err := t.enrol(ctx, site, address, fields.Get("registration_token"), server)
	if failed, ok := errors.AsType[*lti.Setback](err); ok {
		err = classroom.Errorf(classroom.Unavailable, "%s", failed.Reason)
	}
	if err != nil {
		return p, err
	}
	return p, t.Register(ctx, fields.Get("invitation"), p)
}

func (t *Tool) enrol(ctx context.Context, site, address, token, server string) (p lti.Platform, err error) {
	got, err := t.call(ctx, []string{site}, request{method: http.MethodGet, url: address, bearer: token})
	if err != nil {
		return p, err
	}
	var config struct {
		Issuer       string `json:"issuer"`
		Auth         string `json:"authorization_endpoint"`
		Token        string `json:"token_endpoint"`
		Keys         string `json:"jwks_uri"`
		Registration string `json:"registration_endpoint"`
		Audience     string `json:"authorization_server"`
	}
	if !got.ok() || json.Unmarshal(got.body, &config) != nil || config.Issuer == "" || config.Registration == "" {
		return p, setback(false, "The LMS's configuration cannot be read (%s). Register by hand instead.", got)
	}
	for _, named := range []string{config.Auth, config.Token, config.Keys, config.Registration} {
		if lti.Origin(named) != site {
			return p, refuse("This registration address was made for %s, and the LMS's configuration names %.200q, which is elsewhere. Register by hand instead.", site, named)
		}
	}
	p = lti.Platform{
		Name: site[strings.Index(site, "//")+2:], Issuer: config.Issuer, Sites: []string{site},
		AuthURL: config.Auth, TokenURL: config.Token, KeysURL: config.Keys, Audience: config.Audience,
	}
	body, err := json.Marshal(description(server))
	if err != nil {
		return p, err
	}
	got, err = t.call(ctx, []string{site}, request{
		method: http.MethodPost, url: config.Registration, bearer: token, contentType: "application/json", body: string(body),
	})
	if err != nil {
		return p, err
	}
	var answer struct {
		ClientID id `json:"client_id"`
		Tool     struct {
			Deployment id `json:"deployment_id"`
		} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	if !got.ok() || json.Unmarshal(got.body, &answer) != nil || answer.ClientID == "" {
		return p, setback(false, "The LMS refused the registration (%s).", got)
	}
	p.ClientID, p.Deployments = string(answer.ClientID), strings.Fields(string(answer.Tool.Deployment))
	return p, nil
}

// description is this server as dynamic registration presents it.
func description(server string) map[string]any {
	return map[string]any{
		"application_type": "web", "client_name": "Sparkler", "token_endpoint_auth_method": "private_key_jwt",
		"response_types": []string{"id_token"}, "grant_types": []string{"implicit", "client_credentials"},
		"initiate_login_uri": server + LoginPath, "redirect_uris": []string{server + LaunchPath}, "jwks_uri": server + KeysPath,
		"scope": scopeScore + " " + scopeColumns + " " + scopeRoster,
		"https://purl.imsglobal.org/spec/lti-tool-configuration": map[string]any{
			"domain": server[strings.Index(server, "//")+2:], "target_link_uri": server + LaunchPath,
			"description": "Programming exercises that grade themselves.",
			"claims":      []string{"iss", "sub", "name", "given_name", "family_name", "email"},
			"https://canvas.instructure.com/lti/privacy_level": "public",
			"messages": []map[string]any{{
				"type": "LtiDeepLinkingRequest", "target_link_uri": server + LaunchPath, "label": "Sparkler",
				"placements": []string{"ContentArea", "assignment_selection", "link_selection"},
			}},
		},
	}
}
