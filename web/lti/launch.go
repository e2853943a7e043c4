package lti

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"sparkler/classroom"
	"sparkler/classroom/lti"
)

type claims struct {
	profile
	Issuer     string           `json:"iss"`
	Subject    id               `json:"sub"`
	Audience   jwt.Audience     `json:"aud"`
	Party      string           `json:"azp"`
	Expires    *jwt.NumericDate `json:"exp"`
	Issued     *jwt.NumericDate `json:"iat"`
	NotBefore  *jwt.NumericDate `json:"nbf"`
	Nonce      string           `json:"nonce"`
	Version    string           `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
	Message    string           `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
	Deployment id               `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
	Roles      []string         `json:"https://purl.imsglobal.org/spec/lti/claim/roles"`
	// Custom is a list, not an object, where PHP has written an empty one.
	Custom  any `json:"https://purl.imsglobal.org/spec/lti/claim/custom"`
	Context struct {
		ID    id     `json:"id"`
		Title string `json:"title"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/context"`
	LIS struct {
		Number id `json:"person_sourcedid"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/lis"`
	Presentation struct {
		ReturnURL string `json:"return_url"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/launch_presentation"`
	Grades struct {
		Columns string `json:"lineitems"`
		Column  string `json:"lineitem"`
	} `json:"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"`
	Roster struct {
		URL string `json:"context_memberships_url"`
	} `json:"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"`
	Linking struct {
		ReturnURL string          `json:"deep_link_return_url"`
		Types     []string        `json:"accept_types"`
		Multiple  any             `json:"accept_multiple"`
		Data      json.RawMessage `json:"data"`
	} `json:"https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"`
}

// Verify checks the form that a platform sent to LaunchPath. sameBrowser says that its login began in this browser.
func (t *Tool) Verify(ctx context.Context, form url.Values, sameBrowser bool) (lti.Launch, error) {
	var none lti.Launch
	switch {
	case form.Has("oauth_consumer_key"), form.Has("lti_message_type"):
		return none, refuse("The LMS sent an LTI 1.1 launch, which Sparkler does not take. The administrator should set the tool's LTI version to 1.3.")
	case len(form) == 0:
		return none, refuse("This address takes an LMS's launches, and has no page of its own. Open the activity in the LMS. If that leads here, the administrator should check that it is an LTI 1.3 tool and not a plain link.")
	}
	l, err := t.readState(form.Get("state"))
	if err != nil {
		return none, err
	}
	if form.Has("error") {
		return none, refuse("The LMS refused the login: %.200q. Sign in to the LMS again. If this lasts, the administrator should check the client ID and the tool's redirection URI.",
			form.Get("error")+" "+form.Get("error_description"))
	}
	if !sameBrowser {
		return none, refuse("This launch was used already, or began in another browser. Open the activity again. If this lasts, the administrator should check that the tool's login URL and redirection URI have the same host.")
	}
	p, err := t.Platform(ctx, l.platformID)
	if err != nil {
		return none, err
	}
	launch, err := t.open(ctx, p, l, form.Get("id_token"))
	if err != nil && classroom.CodeOf(err) != classroom.Internal {
		t.log.WarnContext(ctx, "a launch was refused", "platform", p.Name, "reason", err)
	}
	return launch, err
}

func (t *Tool) open(ctx context.Context, p lti.Platform, l login, text string) (none lti.Launch, err error) {
	token, err := jose.ParseSignedCompact(text, []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512})
	if err != nil {
		return none, refuse("The launch has no token that is signed with RSA. The administrator should check that the tool is set up as LTI 1.3.")
	}
	payload, err := t.verify(ctx, p, token)
	if err != nil {
		return none, err
	}
	var c claims
	if err := json.Unmarshal(payload, &c); err != nil {
		return none, refuse("The launch cannot be read (%.200v). The administrator should check that the tool is set up as LTI 1.3.", err)
	}
	if err := c.check(p, t.clock.Now()); err != nil {
		return none, err
	}
	if c.Nonce != l.nonce || !t.spend(l) {
		return none, refuse("This launch was used already, or answers another login. Open the activity again.")
	}
	return c.launch(p)
}

func (c claims) check(p lti.Platform, now time.Time) error {
	switch {
	case c.Issuer != p.Issuer:
		return refuse("The launch comes from %.200q, not from the registered issuer. The administrator should check the issuer under Server, LMS.", c.Issuer)
	case !c.Audience.Contains(p.ClientID), c.Party != p.ClientID && (c.Party != "" || len(c.Audience) > 1):
		return refuse("The launch is meant for another tool. The administrator should check the client ID under Server, LMS.")
	case c.Expires == nil || now.After(c.Expires.Time().Add(skew)):
		return refuse("The launch has expired. Open the activity again. If this lasts, the administrator should check both servers' clocks.")
	case c.Issued == nil || c.Issued.Time().After(now.Add(skew)) || c.NotBefore.Time().After(now.Add(skew)):
		return refuse("The launch has no date, or one in the future. The administrator should check both servers' clocks.")
	case c.Version != "1.3.0":
		return refuse("The launch is of version %.20q. The administrator should check that the tool is set up as LTI 1.3.", c.Version)
	case c.Deployment == "" || len(p.Deployments) > 0 && !slices.Contains(p.Deployments, string(c.Deployment)):
		return refuse("The deployment %.200q is not registered. The administrator should check the deployment IDs under Server, LMS.", c.Deployment)
	case c.Subject == "" || len(c.Subject) > maxID:
		return refuse("The launch does not say who you are. Sign in to the LMS: guests cannot use this tool.")
	case c.Context.ID == "" || len(c.Context.ID) > maxID:
		return refuse("The launch comes from outside any course. The administrator should place the tool inside courses.")
	}
	return nil
}

func (c claims) launch(p lti.Platform) (lti.Launch, error) {
	custom, _ := c.Custom.(map[string]any)
	target, _ := custom[targetParameter].(string)
	l := lti.Launch{
		PlatformID: p.ID, DeploymentID: string(c.Deployment), User: c.user(string(c.Subject), string(c.LIS.Number), c.Roles),
		ContextID: string(c.Context.ID), Title: c.Context.Title, Target: lti.ParseTarget(target),
		RosterURL: c.Roster.URL, ColumnsURL: c.Grades.Columns, ColumnURL: c.Grades.Column, Framers: p.Origins(),
	}
	for _, address := range []string{c.Presentation.ReturnURL, c.Linking.ReturnURL} {
		if origin := lti.Origin(address); origin != "" && !slices.Contains(l.Framers, origin) {
			l.Framers = append(l.Framers, origin)
		}
	}
	switch {
	case c.Message == "LtiResourceLinkRequest":
	case c.Message != "LtiDeepLinkingRequest":
		return l, refuse("Sparkler does not answer the message %.80q. The administrator should check the tool's placements.", c.Message)
	case lti.Origin(c.Linking.ReturnURL) == "" || !slices.Contains(c.Linking.Types, "ltiResourceLink"):
		return l, refuse("The LMS asks for content, but takes no LTI link here or gave no HTTPS address to return to. The administrator should check the tool's placements.")
	default:
		l.Request = &lti.Request{ReturnURL: c.Linking.ReturnURL, Data: c.Linking.Data, Multiple: fmt.Sprint(c.Linking.Multiple) == "true"}
	}
	return l, nil
}
