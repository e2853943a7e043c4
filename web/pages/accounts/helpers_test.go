package accounts_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// browser keeps cookies and follows redirects.
type browser struct {
	*http.Client
	t      *testing.T
	server *webtest.Server
}

// newBrowser returns a browser with the session of a client, or of nobody for nil.
func newBrowser(t *testing.T, s *webtest.Server, as *webtest.Client) browser {
	t.Helper()
	b := browser{&http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{DisableKeepAlives: true}}, t, s}
	if as != nil {
		b.Jar.SetCookies(must(url.Parse(s.URL)), []*http.Cookie{{Name: door.CookieName, Value: as.Token, Path: "/"}})
	}
	return b
}

type shown struct {
	*http.Response
	t    *testing.T
	text string
}

// open gets an address, or posts to it if there are names and values.
func (b browser) open(address string, fields ...string) shown {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.server.URL + address
	}
	method, form := http.MethodGet, url.Values{}
	for i := 0; i < len(fields); i += 2 {
		method = http.MethodPost
		form.Set(fields[i], fields[i+1])
	}
	request := must(http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	return shown{response, b.t, html.UnescapeString(string(must(io.ReadAll(response.Body))))}
}

// press posts a form that has no fields.
func (b browser) press(address string) shown {
	b.t.Helper()
	return b.open(address, "", "")
}

// person returns whom the browser is signed in as, or the zero Person.
func (b browser) person() account.Person {
	for _, cookie := range b.Jar.Cookies(must(url.Parse(b.server.URL))) {
		if cookie.Name == door.CookieName {
			who, _ := b.server.Accounts.BySession(b.t.Context(), cookie.Value)
			return who
		}
	}
	return account.Person{}
}

func (s shown) want(status int, texts ...string) shown {
	s.t.Helper()
	_, main, _ := strings.Cut(s.text, "<main")
	for _, text := range append(texts, "") {
		if s.StatusCode != status || !strings.Contains(s.text, text) {
			s.t.Fatalf("%s: got %d %s, want %d with %q", s.Request.URL.Path, s.StatusCode, main, status, text)
		}
	}
	return s
}

func (s shown) find(pattern string) string {
	s.t.Helper()
	found := regexp.MustCompile(pattern).FindString(s.text)
	if found == "" {
		s.t.Fatalf("got %s, want a match of %s", s.text, pattern)
	}
	return found
}

func signsIn(t *testing.T, s *webtest.Server, code, name, password string) bool {
	t.Helper()
	_, err := s.Accounts.SignIn(t.Context(), account.Credentials{Code: code, Name: name, Password: password})
	return err == nil
}

// wantClosed fails unless the server closes the socket before it first pings it, which is when it would look by itself.
func wantClosed(t *testing.T, socket *webtest.Socket) {
	t.Helper()
	socket.SetPingHandler(func(string) error { return io.ErrNoProgress })
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	if _, _, err := socket.ReadMessage(); !websocket.IsCloseError(err, websocket.ClosePolicyViolation) {
		t.Errorf("got %v, want the socket closed for its sign-in", err)
	}
}

// carded is a member with a sign-in card, whose quick hash keeps these tests short.
type carded struct {
	*webtest.Client
	password string
}

func enrol(t *testing.T, s *webtest.Server, in course.Course, name string, role course.Role, email, login string) carded {
	t.Helper()
	ctx, c := t.Context(), s.Stranger()
	password, secret, err := s.Accounts.CardPassword(ctx)
	if err == nil {
		err = s.DB.Write(ctx, func(tx *db.Tx) error {
			enrolment := s.Accounts.Enrolment(tx, in.ID)
			who, _, err := enrolment.Add(ctx, name, string(role), secret)
			if err != nil {
				return err
			}
			c.Person, c.Token = who, must(enrolment.SignIn(ctx, who)).Token
			_, err = tx.ExecContext(ctx, "UPDATE member SET email = ?, login = ? WHERE person_id = ?", email, login, who.ID)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	c.Header.Set("Cookie", door.CookieName+"="+c.Token)
	return carded{c, password}
}

func execute(t *testing.T, s *webtest.Server, statement string, args ...any) {
	t.Helper()
	err := s.DB.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
