package ltitest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	scopeScore   = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
	scopeColumns = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
	scopeRoster  = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
	pageSize     = 50
)

var scopes = []string{scopeScore, scopeColumns, scopeRoster}

// RevokeTokens ends every access token.
func (p *Platform) RevokeTokens() { p.Change(func() { clear(p.tokens) }) }

func (p *Platform) grant(w http.ResponseWriter, r *http.Request) {
	audience := p.URL + "/token"
	if p.Flavor == Brightspace {
		audience = Audience
	}
	claims, err := p.readSigned(r, r.PostFormValue("client_assertion"), audience, new(struct{}))
	if err != nil || claims.Subject != ClientID || claims.ID == "" || p.seen[claims.ID] || r.PostFormValue("grant_type") != "client_credentials" ||
		r.PostFormValue("client_assertion_type") != "urn:ietf:params:oauth:client-assertion-type:jwt-bearer" {
		http.Error(w, `{"error":"invalid_client"}`, http.StatusBadRequest)
		return
	}
	token := rand.Text()
	p.seen[claims.ID], p.tokens[token] = true, r.PostFormValue("scope")
	answer(w, map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": 3600})
}

// admit returns the course of a service's request, or nil once it has refused it.
func (p *Platform) admit(w http.ResponseWriter, r *http.Request, scope, header, mediaType string) *Course {
	c := p.courses[r.PathValue("course")]
	switch {
	case r.UserAgent() == "" || strings.HasPrefix(r.UserAgent(), "Go-http-client"):
		p.fault(w, "%s has the User-Agent %q", r.URL, r.UserAgent())
	case r.Header.Get(header) != mediaType:
		p.fault(w, "%s: got %s %q, want %q", r.URL, header, r.Header.Get(header), mediaType)
	case scope != scopeRoster && r.URL.RawQuery != "type_id=1":
		p.fault(w, "%s has lost its query", r.URL)
	case !slices.Contains(strings.Fields(p.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]), scope):
		http.Error(w, "", http.StatusUnauthorized)
	case c.Unpublished:
		http.Error(w, `{"errors":{"message":"This course is unpublished"}}`, http.StatusUnprocessableEntity)
	default:
		return c
	}
	return nil
}

func (p *Platform) listMembers(w http.ResponseWriter, r *http.Request) {
	c := p.admit(w, r, scopeRoster, "Accept", "application/vnd.ims.lti-nrps.v2.membershipcontainer+json")
	if c == nil {
		return
	}
	from, _ := strconv.Atoi(r.FormValue("from"))
	if from+pageSize < len(c.Members) {
		w.Header().Set("Link", fmt.Sprintf(`<%[1]s>; rel="first",<%[1]s?from=%[2]d>; rel="next"`, p.URL+r.URL.Path, from+pageSize))
	}
	members := []map[string]any{}
	for _, u := range c.Members[from:min(from+pageSize, len(c.Members))] {
		roles := slices.Clone(u.Roles)
		if u.RosterRoles != nil {
			roles = slices.Clone(u.RosterRoles)
		}
		if p.Flavor == Moodle {
			for i, role := range roles {
				_, roles[i], _ = strings.Cut(role, "#")
			}
		}
		members = append(members, map[string]any{"user_id": u.Subject, "name": u.Name, "email": u.Email, "roles": roles, "status": "Active"})
	}
	answer(w, map[string]any{"members": members})
}

func (p *Platform) listColumns(w http.ResponseWriter, r *http.Request) {
	c := p.admit(w, r, scopeColumns, "Accept", "application/vnd.ims.lis.v2.lineitemcontainer+json")
	if c == nil {
		return
	}
	columns := []map[string]any{}
	for _, a := range c.Activities {
		if a.Maximum != 0 {
			columns = append(columns, map[string]any{"id": p.columnURL(a), "resourceId": a.Resource, "scoreMaximum": a.Maximum})
		}
	}
	answer(w, columns)
}

type score struct {
	UserID, ActivityProgress, GradingProgress string
	ScoreGiven, ScoreMaximum                  *float64
	Timestamp                                 time.Time
	Submission                                struct{ SubmittedAt time.Time }
	Canvas                                    struct {
		New *bool `json:"new_submission"`
	} `json:"https://canvas.instructure.com/lti/submission"`
}

func (p *Platform) takeScore(w http.ResponseWriter, r *http.Request) {
	c := p.admit(w, r, scopeScore, "Content-Type", "application/vnd.ims.lis.v1.score+json")
	if c == nil {
		return
	}
	n, _ := strconv.Atoi(r.PathValue("column"))
	a := c.Activities[n-1]
	body, _ := io.ReadAll(r.Body)
	var s score
	if err := json.Unmarshal(body, &s); err != nil || s.ActivityProgress == "" || s.Timestamp.IsZero() || s.ScoreGiven != nil && s.ScoreMaximum == nil {
		p.fault(w, "the score %s: %v", body, err)
		return
	}
	_, enrolled := c.member(s.UserID)
	g := a.Grades[s.UserID]
	if g == nil {
		g = new(Grade)
	}
	switch moodle := p.Flavor == Moodle; {
	case a.Maximum == 0:
		http.Error(w, "", http.StatusNotFound)
	case moodle && !enrolled:
		http.Error(w, "Incorrect score received"+string(body), http.StatusBadRequest)
	case !enrolled:
		http.Error(w, `{"errors":{"message":"User not found in course"}}`, http.StatusUnprocessableEntity)
	case moodle && s.Timestamp.Unix() <= g.stamp.Unix():
		http.Error(w, "", http.StatusConflict)
	case s.Timestamp.Before(g.stamp):
		http.Error(w, `{"errors":{"message":"The timestamp is before the last update"}}`, http.StatusBadRequest)
	default:
		a.Grades[s.UserID] = g
		p.record(a, g, s)
	}
}

func (p *Platform) record(a *Activity, g *Grade, s score) {
	g.stamp, g.Points = s.Timestamp, nil
	if s.ScoreGiven != nil && s.GradingProgress == "FullyGraded" {
		g.Points = new(*s.ScoreGiven / *s.ScoreMaximum * a.Maximum)
	}
	if p.Flavor != Canvas {
		return
	}
	at := s.Submission.SubmittedAt
	if s.Canvas.New == nil || *s.Canvas.New {
		g.Attempts++
		if at.IsZero() {
			at = p.Now()
		}
	}
	if !at.IsZero() {
		g.Late = !a.Due.IsZero() && at.After(a.Due.Add(time.Second))
	}
}
