package ltitest

import (
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// Browser follows a launch as a person's would: it keeps cookies, follows redirects and sends the forms that send themselves.
type Browser struct {
	Cookies map[string]string
	// StopAt is a path to which forms are not sent by themselves.
	StopAt string

	t testing.TB
}

// NewBrowser returns one with no cookies.
func NewBrowser(t testing.TB) *Browser { return &Browser{Cookies: map[string]string{}, t: t} }

// Page is where a browser has ended up.
type Page struct {
	URL    *url.URL
	Status int
	Header http.Header
	// Text is the body with its entities decoded.
	Text string
	// Action and Hidden are those of the page's forms.
	Action string
	Hidden url.Values
}

var (
	actionPattern = regexp.MustCompile(`<form[^>]* action="([^"]*)"`)
	hiddenPattern = regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`)
)

// Get opens an address.
func (b *Browser) Get(address string) Page {
	b.t.Helper()
	return b.Do(http.MethodGet, address, "")
}

// Submit sends a page's first form, with more names and values.
func (b *Browser) Submit(p Page, fields ...string) Page {
	b.t.Helper()
	address, err := p.URL.Parse(p.Action)
	if err != nil || p.Action == "" {
		b.t.Fatalf("got %d %s, want a form (%v)", p.Status, p.Text, err)
	}
	form, _ := url.ParseQuery(p.Hidden.Encode())
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return b.Do(http.MethodPost, address.String(), form.Encode())
}

// Do makes a request, whose body is a form or JSON.
func (b *Browser) Do(method, address, body string) Page {
	b.t.Helper()
	r, err := http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		b.t.Fatal(err)
	}
	r.Close = true
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range b.Cookies {
		r.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	got, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		b.t.Fatal(err)
	}
	defer got.Body.Close()
	raw, err := io.ReadAll(got.Body)
	if err != nil {
		b.t.Fatal(err)
	}
	for _, cookie := range got.Cookies() {
		if b.Cookies[cookie.Name] = cookie.Value; cookie.MaxAge < 0 {
			delete(b.Cookies, cookie.Name)
		}
	}
	if next, err := got.Location(); err == nil {
		return b.Get(next.String())
	}
	text := string(raw)
	p := Page{URL: r.URL, Status: got.StatusCode, Header: got.Header, Text: html.UnescapeString(text), Hidden: url.Values{}}
	if match := actionPattern.FindStringSubmatch(text); match != nil {
		p.Action = html.UnescapeString(match[1])
	}
	for _, match := range hiddenPattern.FindAllStringSubmatch(text, -1) {
		p.Hidden.Set(match[1], html.UnescapeString(match[2]))
	}
	sendsItself := strings.Contains(text, ".submit()") || strings.Contains(text, `id="lms-return"`)
	if sendsItself && (b.StopAt == "" || !strings.HasSuffix(p.Action, b.StopAt)) {
		return b.Submit(p)
	}
	return p
}
