package webtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/web/door"
)

// Password is the password of everybody whom this package signs up.
const Password = "a test's password"

// Client makes requests as one caller. It follows no redirect and keeps no new cookie.
type Client struct {
	Person account.Person
	// Token is the session's token or the API key.
	Token string
	// Header goes with every request.
	Header http.Header

	server *Server
}

// Stranger returns a client that is not signed in.
func (s *Server) Stranger() *Client { return &Client{Header: http.Header{}, server: s} }

func (s *Server) signedIn(session account.Session, err error) *Client {
	s.t.Helper()
	s.must(err)
	c := s.Stranger()
	c.Person, c.Token = session.Person, session.Token
	c.Header.Set("Cookie", door.CookieName+"="+session.Token)
	return c
}

// Student joins the built-in course.
func (s *Server) Student(name string) *Client {
	s.t.Helper()
	return s.Member(s.Course, name, course.Student)
}

// Member joins a course and is given a role in it.
func (s *Server) Member(in course.Course, name string, role course.Role) *Client {
	s.t.Helper()
	c := s.signedIn(s.Accounts.Join(s.t.Context(), account.Credentials{Code: in.Code, Name: name, Password: Password}))
	if role != course.Student {
		s.must(s.Courses.SetRole(s.t.Context(), s.Operator().Person, in.ID, c.Person.ID, role))
	}
	return c
}

// Admin uses the setup link, so it works once.
func (s *Server) Admin(name string) *Client {
	s.t.Helper()
	return s.signedIn(s.Accounts.SetUp(s.t.Context(), s.SetupToken, name, Password))
}

// SignIn starts another session for the administrator whom Admin made.
func (s *Server) SignIn(name string) *Client {
	s.t.Helper()
	return s.signedIn(s.Accounts.SignIn(s.t.Context(), account.Credentials{Name: name, Password: Password}))
}

// Operator returns a client with a new API key.
func (s *Server) Operator() *Client {
	s.t.Helper()
	c := s.Stranger()
	var err error
	c.Token, err = s.Accounts.CreateKey(s.t.Context(), "operator")
	s.must(err)
	c.Person, err = s.Accounts.ByKey(s.t.Context(), c.Token)
	s.must(err)
	c.Header.Set("Authorization", "Bearer "+c.Token)
	return c
}

// Response is an answer that has been read.
type Response struct {
	Status int
	Header http.Header
	Body   string

	t testing.TB
}

// Do makes a request. A body of url.Values is sent as a form, a string as it
// is, and anything else but nil as JSON.
func (c *Client) Do(method, path string, body any) Response {
	s := c.server
	s.t.Helper()
	var content io.Reader
	contentType := "application/json"
	switch body := body.(type) {
	case nil:
	case url.Values:
		content, contentType = strings.NewReader(body.Encode()), "application/x-www-form-urlencoded"
	case string:
		content = strings.NewReader(body)
	default:
		text, err := json.Marshal(body)
		s.must(err)
		content = bytes.NewReader(text)
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, content)
	s.must(err)
	request.Header = c.Header.Clone()
	if content != nil {
		request.Header.Set("Content-Type", contentType)
	}
	// A kept connection would be dead after a Restart.
	transport := &http.Transport{}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	s.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.must(err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text), t: s.t}
}

// Get is Do for a GET.
func (c *Client) Get(path string) Response {
	c.server.t.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// Post is Do for a POST.
func (c *Client) Post(path string, body any) Response {
	c.server.t.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Decode reads a 200 answer's JSON into v, and ends the test on any other answer.
func (r Response) Decode(v any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Body), v); err != nil || r.Status != http.StatusOK {
		r.t.Fatalf("got %d %s, want 200 with JSON (%v)", r.Status, r.Body, err)
	}
}
