// Package ltitest is an LMS for tests, on loopback. It refuses what Moodle or
// Canvas would, and shares no code with the tool that it tries.
package ltitest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// Flavor is the product whose habits a Platform has.
type Flavor string

// The flavors. Brightspace differs from the standard only in the audience that it wants.
const (
	Moodle      Flavor = "Moodle"
	Canvas      Flavor = "Canvas"
	Brightspace Flavor = "Brightspace"
)

// Roles, and the prefix of most claims.
const (
	Learner    = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
	Instructor = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
	Assistant  = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
	SiteAdmin  = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"
	TestUser   = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
	Claim      = "https://purl.imsglobal.org/spec/lti/claim/"
)

// The ids that every Platform gives its tool.
const (
	ClientID   = "client-7"
	Deployment = "deployment-3"
	Audience   = "https://audience.test/token"
)

// User is a member of a course.
type User struct {
	Subject, Name, Email string
	Roles                []string
	// RosterRoles stand in the roster in place of Roles.
	RosterRoles []string
}

// Course is a course of the platform.
type Course struct {
	ID          string
	Members     []User
	Activities  []*Activity
	Unpublished bool
}

// Activity is a link to the tool. It has a column if Maximum is not 0.
type Activity struct {
	Title, Resource string
	Custom          map[string]string
	Maximum         float64
	Due             time.Time
	// Placement is the data of the request that made it.
	Placement string
	Grades    map[string]*Grade

	course *Course
	number int
}

// Grade is an entry of the gradebook.
type Grade struct {
	// Points is nil for a grade that was erased.
	Points *float64
	Late   bool
	// Attempts counts the scores that were taken for new submissions.
	Attempts int

	stamp time.Time
}

// Platform is the LMS. Once it is in use, its fields and its courses are changed within Change.
type Platform struct {
	Flavor Flavor
	URL    string
	// Now is its clock.
	Now func() time.Time
	// Tool is the address of the tool, once it is registered.
	Tool string
	// Tamper changes each launch's claims, and Forger signs in place of the platform.
	Tamper func(claims map[string]any)
	Forger *jose.SigningKey
	// Intercept answers in place of a service, if it returns true.
	Intercept func(w http.ResponseWriter, r *http.Request) bool

	t       testing.TB
	mu      sync.Mutex
	key     jose.JSONWebKey
	courses map[string]*Course
	// hints are those of the logins under way, tokens the scopes of access tokens, and seen the ids of assertions.
	hints  map[string]visit
	tokens map[string]string
	seen   map[string]bool
}

// NewKey returns a new RSA key.
func NewKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
}

var firstKey = sync.OnceValue(NewKey)

// Start starts a platform, which stops when the test ends. Its host is localhost, so that it is another site than 127.0.0.1.
func Start(t testing.TB, flavor Flavor, now func() time.Time) *Platform {
	p := &Platform{
		Flavor: flavor, Now: now, t: t, key: jose.JSONWebKey{Key: firstKey(), KeyID: "first"},
		courses: map[string]*Course{}, hints: map[string]visit{}, tokens: map[string]string{}, seen: map[string]bool{},
	}
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /keys": p.showKeys, "GET /configuration": p.showConfiguration, "POST /register": p.register,
		"GET /courses/{course}/open": p.open, "GET /auth": p.authorize, "POST /courses/{course}/return": p.takeLinks,
		"POST /token": p.grant, "GET /courses/{course}/members": p.listMembers,
		"GET /courses/{course}/columns": p.listColumns, "POST /courses/{course}/columns/{column}/scores": p.takeScore,
	} {
		mux.Handle(pattern, handler)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Change(func() {
			if p.Intercept == nil || !p.Intercept(w, r) {
				mux.ServeHTTP(w, r)
			}
		})
	}))
	t.Cleanup(server.Close)
	p.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return p
}

// Change runs a function while the platform answers nothing.
func (p *Platform) Change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// RotateKey makes the platform sign with a new key.
func (p *Platform) RotateKey() {
	key := jose.JSONWebKey{Key: NewKey(), KeyID: rand.Text()}
	p.Change(func() { p.key = key })
}

// AddCourse makes a course.
func (p *Platform) AddCourse(id string, members ...User) *Course {
	c := &Course{ID: id, Members: members}
	p.Change(func() { p.courses[id] = c })
	return c
}

// AddActivity puts a copy of an activity, without its grades, into a course.
func (p *Platform) AddActivity(c *Course, like *Activity) (a *Activity) {
	p.Change(func() { a = c.add(*like) })
	return a
}

func (c *Course) add(a Activity) *Activity {
	a.course, a.number, a.Grades = c, len(c.Activities)+1, map[string]*Grade{}
	c.Activities = append(c.Activities, &a)
	return &a
}

func (c *Course) member(subject string) (User, bool) {
	for _, u := range c.Members {
		if u.Subject == subject {
			return u, true
		}
	}
	return User{}, false
}

// Gradebook writes a user's entry as "7.5", "7.5 late", "erased" or "none".
func (p *Platform) Gradebook(a *Activity, u User) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch g := a.Grades[u.Subject]; {
	case g == nil:
		return "none"
	case g.Points == nil:
		return "erased"
	case g.Late:
		return fmt.Sprintf("%.4g late", *g.Points)
	default:
		return fmt.Sprintf("%.4g", *g.Points)
	}
}

func (p *Platform) showKeys(w http.ResponseWriter, _ *http.Request) {
	answer(w, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{p.key.Public()}})
}

// readSigned checks a token against the tool's published keys and the clock, with no leeway.
func (p *Platform) readSigned(r *http.Request, text, audience string, more any) (claims jwt.Claims, err error) {
	token, err := jwt.ParseSigned(text, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return claims, err
	}
	fetch, err := http.NewRequestWithContext(r.Context(), http.MethodGet, p.Tool+"/lti/keys", nil)
	if err != nil {
		return claims, err
	}
	fetch.Close = true
	published, err := http.DefaultClient.Do(fetch)
	if err != nil {
		return claims, err
	}
	defer published.Body.Close()
	var set jose.JSONWebKeySet
	if err := json.NewDecoder(published.Body).Decode(&set); err != nil {
		return claims, err
	}
	if err := token.Claims(set, &claims, more); err != nil {
		return claims, err
	}
	// The platform's clock is a little behind.
	return claims, claims.ValidateWithLeeway(jwt.Expected{Issuer: ClientID, AnyAudience: jwt.Audience{audience}, Time: p.Now().Add(-5 * time.Second)}, 0)
}

func answer(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

// fault refuses a request that no correct tool makes, and fails the test.
func (p *Platform) fault(w http.ResponseWriter, format string, args ...any) {
	p.t.Errorf("the platform refuses: "+format, args...)
	http.Error(w, "bad request", http.StatusBadRequest)
}
