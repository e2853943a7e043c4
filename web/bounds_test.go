package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/web/webtest"
)

const kb, mb = 1 << 10, 1 << 20

// bound goes one past a figure of docs/limits.md, and returns the refusal.
type bound struct {
	what string
	nth  int
	past func(n int) any
}

// bounds is a server with an administrator, a student and an operator's key.
type bounds struct {
	*webtest.Server
	t                 *testing.T
	who               account.Person
	admin, pupil, key *webtest.Client
}

// TestStatedLimits reads each figure from the docs, and wants the refusal of one more to name it.
func TestStatedLimits(t *testing.T) {
	t.Parallel()
	b := newBounds(t)
	b.check([]boundsUnder{
		{"Requests", b.requests}, {"Drafts", b.drafts}, {"Terminals", b.terminals}, {"Playground", b.playground}, {"Replay", b.replay},
		{"Replay", b.longReplay}, {"Streaming", b.streaming},
		{"Uploads and imports", b.uploads}, {"Embedding", b.embedding}, {"An LMS", b.lms},
		{"The sandbox API", b.sandboxes}, {"MCP", b.mcp}, {"Judge0's API", b.judge0}, {"Piston's API", b.piston}, {"Jobe's API", b.jobe},
		{"Marking", b.marking}, {"Exams", b.exams},
		// These fill the course.
		{"Assignments", b.assignments}, {"Exercises", b.exercises}, {"Courses and people", b.people},
	})
}

// boundsUnder are those under one heading of the page.
type boundsUnder struct {
	heading string
	bounds  func() []bound
}

func newBounds(t *testing.T) bounds {
	s := webtest.Start(t, webtest.Echo(t))
	admin := s.Admin("Admin")
	return bounds{Server: s, t: t, who: admin.Person, admin: admin, pupil: s.Student("Pupil"), key: s.Operator()}
}

func (b bounds) check(parts []boundsUnder) {
	t, rows := b.t, statedLimits(b.t)
	for _, part := range parts {
		for _, limit := range part.bounds() {
			n := stated(t, rows, part.heading, limit.what, limit.nth)
			got := fmt.Sprint(limit.past(n))
			// A message may count in a smaller unit.
			if !regexp.MustCompile(fmt.Sprintf(`\b(%d|%d KB|%d (seconds|MB))\b`, n, n*kb, n*24*3600)).MatchString(got) {
				t.Errorf("%s, %s: got %.300s, want a refusal that names %d", part.heading, limit.what, got, n)
			}
		}
	}
}

func text(n int) string { return strings.Repeat("x", n) }

func refusalOf[T any](_ T, err error) error { return err }

// said is the body of a refusal. A success names no figure.
func said(r webtest.Response) string {
	if r.Status < http.StatusBadRequest {
		return "a success"
	}
	return r.Body
}

func (b bounds) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// fill runs an INSERT that selects from n, whose i counts from 1 to rows.
func (b bounds) fill(rows int, insert string, args ...any) {
	b.t.Helper()
	b.must(b.DB.Write(b.t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(b.t.Context(), fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) %s", rows, insert), args...)
		return err
	}))
}

// announce sends the headers of a body and none of it, so an answer shows that the body was not waited for.
func (b bounds) announce(who *webtest.Client, request string, size int) string {
	b.t.Helper()
	conn, err := new(net.Dialer).DialContext(b.t.Context(), "tcp", strings.TrimPrefix(b.URL, "http://"))
	b.must(err)
	defer func() { _ = conn.Close() }()
	var headers strings.Builder
	b.must(who.Header.Write(&headers))
	_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: %s\r\n%sExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", request, conn.RemoteAddr(), &headers, size)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	b.must(err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return said(webtest.Response{Status: response.StatusCode, Body: string(body)})
}

// burst tries until it is throttled. Turns come back meanwhile, so that may take more than n.
func burst(n int, try func() error) string {
	for i := range 2 * n {
		if err := try(); classroom.CodeOf(err) == classroom.Throttled && i >= n {
			return fmt.Sprintf("%v, after a burst of %d", err, n)
		} else if classroom.CodeOf(err) == classroom.Throttled {
			return "a refusal that came early"
		}
	}
	return "no refusal"
}
