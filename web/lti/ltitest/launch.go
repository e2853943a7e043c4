package ltitest

import (
	"crypto/rand"
	_ "embed" // for the pages
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

//go:embed pages.html
var pagesText string

var pages = template.Must(template.New("").Parse(pagesText))

// visit is a launch that has begun. With no activity it asks for content.
type visit struct {
	course    *Course
	user      User
	activity  *Activity
	placement string
}

// Page returns the address of the page with an activity in a frame, as a user sees it.
func (p *Platform) Page(a *Activity, u User) string {
	return fmt.Sprintf("%s/courses/%s/open?user=%s&activity=%d", p.URL, a.course.ID, u.Subject, a.number)
}

// PickerPage is Page for adding content at a placement in a course.
func (p *Platform) PickerPage(c *Course, u User, placement string) string {
	return fmt.Sprintf("%s/courses/%s/open?user=%s&placement=%s", p.URL, c.ID, u.Subject, placement)
}

func post(w http.ResponseWriter, action string, framed bool, fields url.Values) {
	_ = pages.ExecuteTemplate(w, "form", map[string]any{"Action": action, "Framed": framed, "Fields": fields})
}

func (p *Platform) open(w http.ResponseWriter, r *http.Request) {
	v := visit{course: p.courses[r.PathValue("course")], placement: r.FormValue("placement")}
	v.user, _ = v.course.member(r.FormValue("user"))
	if n, err := strconv.Atoi(r.FormValue("activity")); err == nil {
		v.activity = v.course.Activities[n-1]
	}
	hint := `{"launch":"` + rand.Text() + `"}`
	p.hints[hint] = v
	post(w, p.Tool+"/lti/login", true, url.Values{
		"iss": {p.URL}, "client_id": {ClientID}, "login_hint": {v.user.Subject}, "lti_message_hint": {hint}, "target_link_uri": {p.Tool + "/lti/launch"},
	})
}

// authorize answers each login once, as Moodle does.
func (p *Platform) authorize(w http.ResponseWriter, r *http.Request) {
	v, begun := p.hints[r.FormValue("lti_message_hint")]
	delete(p.hints, r.FormValue("lti_message_hint"))
	for name, want := range map[string]string{
		"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none",
		"client_id": ClientID, "redirect_uri": p.Tool + "/lti/launch", "login_hint": v.user.Subject,
	} {
		if got := r.FormValue(name); got != want || !begun || r.FormValue("nonce") == "" {
			p.fault(w, "the login %s: got %s = %q, want %q, a nonce and an unused hint", r.URL, name, got, want)
			return
		}
	}
	claims := p.claims(v, r.FormValue("nonce"))
	if p.Tamper != nil {
		p.Tamper(claims)
	}
	key := jose.SigningKey{Algorithm: jose.RS256, Key: p.key}
	if p.Forger != nil {
		key = *p.Forger
	}
	var token string
	signer, err := jose.NewSigner(key, nil)
	if err == nil {
		token, err = jwt.Signed(signer).Claims(claims).Serialize()
	}
	if err != nil {
		p.fault(w, "sign a launch: %v", err)
		return
	}
	post(w, r.FormValue("redirect_uri"), false, url.Values{"id_token": {token}, "state": {r.FormValue("state")}})
}

func (p *Platform) columnURL(a *Activity) string {
	return fmt.Sprintf("%s/courses/%s/columns/%d?type_id=1", p.URL, a.course.ID, a.number)
}

func (p *Platform) claims(v visit, nonce string) map[string]any {
	base := p.URL + "/courses/" + v.course.ID
	grades := map[string]any{"lineitems": base + "/columns?type_id=1"}
	claims := map[string]any{
		"iss": p.URL, "aud": ClientID, "sub": v.user.Subject, "nonce": nonce, "iat": p.Now().Unix(), "exp": p.Now().Unix() + 60,
		Claim + "version": "1.3.0", Claim + "deployment_id": Deployment, Claim + "roles": v.user.Roles,
		Claim + "context": map[string]string{"id": v.course.ID, "title": "Course " + v.course.ID},
		"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint":          grades,
		"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": map[string]string{"context_memberships_url": base + "/members"},
	}
	for name, value := range map[string]string{"name": v.user.Name, "email": v.user.Email} {
		if value != "" {
			claims[name] = value
		}
	}
	if v.activity == nil {
		claims[Claim+"message_type"] = "LtiDeepLinkingRequest"
		claims["https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"] = map[string]any{
			"deep_link_return_url": base + "/return?placement=" + v.placement, "data": v.placement,
			"accept_types": []string{"ltiResourceLink"}, "accept_multiple": p.Flavor == Moodle,
		}
		return claims
	}
	claims[Claim+"message_type"], claims[Claim+"custom"] = "LtiResourceLinkRequest", v.activity.Custom
	claims[Claim+"resource_link"] = map[string]string{"id": fmt.Sprint(v.course.ID, "-", v.activity.number)}
	if v.activity.Maximum != 0 {
		grades["lineitem"] = p.columnURL(v.activity)
	}
	return claims
}

func (p *Platform) takeLinks(w http.ResponseWriter, r *http.Request) {
	var got struct {
		Message    string `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
		Deployment string `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
		Data       string `json:"https://purl.imsglobal.org/spec/lti-dl/claim/data"`
		Items      []struct {
			Type     string            `json:"type"`
			Title    string            `json:"title"`
			URL      string            `json:"url"`
			Custom   map[string]string `json:"custom"`
			LineItem struct {
				ScoreMaximum float64 `json:"scoreMaximum"`
				ResourceID   string  `json:"resourceId"`
			} `json:"lineItem"`
			Submission struct {
				EndDateTime time.Time `json:"endDateTime"`
			} `json:"submission"`
		} `json:"https://purl.imsglobal.org/spec/lti-dl/claim/content_items"`
	}
	_, err := p.readSigned(r, r.PostFormValue("JWT"), p.URL, &got)
	if err != nil || got.Message != "LtiDeepLinkingResponse" || got.Deployment != Deployment || got.Data != r.FormValue("placement") {
		p.fault(w, "the links %+v at %s: %v", got, r.URL, err)
		return
	}
	for _, item := range got.Items {
		if item.Type != "ltiResourceLink" || item.URL != p.Tool+"/lti/launch" {
			p.fault(w, "the link %+v", item)
			return
		}
		p.courses[r.PathValue("course")].add(Activity{
			Title: item.Title, Custom: item.Custom, Maximum: item.LineItem.ScoreMaximum, Resource: item.LineItem.ResourceID,
			Due: item.Submission.EndDateTime, Placement: got.Data,
		})
	}
	_, _ = fmt.Fprint(w, "The content is added.")
}

const registrationToken = "registration-token"

// RegistrationQuery is what the platform adds to a tool's registration address.
func (p *Platform) RegistrationQuery() string {
	return "&openid_configuration=" + url.QueryEscape(p.URL+"/configuration") + "&registration_token=" + registrationToken
}

func (p *Platform) showConfiguration(w http.ResponseWriter, _ *http.Request) {
	config := map[string]string{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/auth", "token_endpoint": p.URL + "/token",
		"jwks_uri": p.URL + "/keys", "registration_endpoint": p.URL + "/register",
	}
	if p.Flavor == Brightspace {
		config["authorization_server"] = Audience
	}
	answer(w, config)
}

func (p *Platform) register(w http.ResponseWriter, r *http.Request) {
	var got struct {
		Login     string   `json:"initiate_login_uri"`
		Redirects []string `json:"redirect_uris"`
		Keys      string   `json:"jwks_uri"`
		Method    string   `json:"token_endpoint_auth_method"`
		Scope     string
		Tool      struct {
			Domain   string
			Messages []struct{ Type string }
		} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	err := json.NewDecoder(r.Body).Decode(&got)
	tool := "http://" + got.Tool.Domain
	if err != nil || r.Header.Get("Authorization") != "Bearer "+registrationToken || got.Method != "private_key_jwt" ||
		got.Login != tool+"/lti/login" || got.Keys != tool+"/lti/keys" || !slices.Contains(got.Redirects, tool+"/lti/launch") ||
		len(got.Tool.Messages) == 0 || got.Tool.Messages[0].Type != "LtiDeepLinkingRequest" ||
		slices.ContainsFunc(scopes, func(scope string) bool { return !slices.Contains(strings.Fields(got.Scope), scope) }) {
		p.fault(w, "the registration %+v: %v", got, err)
		return
	}
	p.Tool = tool
	answer(w, map[string]any{"client_id": ClientID, "https://purl.imsglobal.org/spec/lti-tool-configuration": map[string]string{"deployment_id": Deployment}})
}
