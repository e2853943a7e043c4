package web_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/authoring"
	"sparkler/classroom/comment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/exam"
	"sparkler/classroom/lti"
	"sparkler/classroom/marking"
	"sparkler/classroom/playground"
	"sparkler/classroom/replay"
	"sparkler/classroom/roster"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/sheet"
	"sparkler/classroom/term"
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

func (b bounds) requests() []bound {
	return []bound{
		{"A program", 1, func(n int) any {
			return said(b.key.Post("/api/run", webtest.Message{"language": "python", "files": slices.Repeat([]webtest.Message{{"name": "main.py"}}, n+1)}))
		}},
		{"carries a program", 1, func(n int) any { return b.announce(b.pupil, "POST /api/run", n*mb+1) }},
		{"A form", 1, func(n int) any { return b.announce(b.Stranger(), "POST /join", n*kb+1) }},
		{"headers", 1, func(n int) any {
			c := b.Stranger()
			c.Header.Set("Padding", text(n*kb+4096)) // package http allows that much more
			if got := c.Get("/healthz"); got.Status != http.StatusRequestHeaderFieldsTooLarge {
				return got.Status
			}
			return n
		}},
		{"Open WebSockets", 1, func(n int) any {
			tabs := b.Student("Tabs")
			for range n {
				tabs.Dial("/ws/execute")
			}
			_, answer := tabs.Handshake("/ws/execute")
			return said(answer)
		}},
		{"REPL entries", 1, func(n int) any {
			socket := b.key.Dial("/ws/repl")
			defer func() { _ = socket.Close() }()
			for range n + 2 { // the first is running
				socket.Send(webtest.Message{"type": "execute", "code": "input()"})
			}
			for {
				if m := socket.Next(); m.Text("type") == "error" {
					return m
				}
			}
		}},
	}
}

func (b bounds) drafts() []bound {
	return []bound{
		{"A batch", 2, func(n int) any { return b.announce(b.pupil, "POST /api/exercises/echo/draft", n*mb+1) }},
		{"A batch", 3, func(n int) any {
			socket := b.pupil.Dial("/ws/exercises/echo/draft")
			socket.Send(webtest.Message{"padding": text(n * kb)})
			for {
				if m := socket.Next(); m.Text("type") == "error" {
					return m
				}
			}
		}},
	}
}

func (b bounds) terminals() []bound {
	return []bound{
		{"The names", 1, func(n int) any {
			_, answer := b.pupil.Handshake("/ws/terminal?project=" + text(n+1))
			return said(answer)
		}},
		{"Processes of one person", 1, func(n int) any {
			busy, last := b.Student("Busy"), webtest.Message{}
			for i := range n + 1 {
				socket := busy.Dial(fmt.Sprint("/ws/terminal?terminal=", i))
				socket.Send(webtest.Message{"type": "start", "mode": "shell", "language": "python", "files": []webtest.Message{{"name": "main.py"}}})
				for last = socket.Next(); last.Text("type") != "started" && last.Text("type") != "error"; {
					last = socket.Next()
				}
			}
			return last.Text("message")
		}},
	}
}

func (b bounds) playground() []bound {
	ctx, store := b.t.Context(), playground.New(b.DB, b.Drafts, b.Grader.Languages)
	return []bound{
		{"New projects", 1, func(n int) any {
			return burst(n, func() error { return refusalOf(store.Create(ctx, b.pupil.Person, "A project", "python")) })
		}},
		{"Requests for links", 1, func(n int) any {
			return burst(n, func() error { return refusalOf(store.Shared(ctx, playground.Reader{Address: "a network"}, "guess")) })
		}},
	}
}

func (b bounds) replay() []bound {
	store := replay.New(b.DB, b.Courses, b.Submissions)
	return []bound{{"Requests", 1, func(n int) any {
		return burst(n, func() error {
			return refusalOf(store.Starter(b.t.Context(), b.pupil.Person, draft.Address{Slug: "echo"}))
		})
	}}}
}

func (b bounds) uploads() []bound {
	return []bound{
		{"upload", 1, func(n int) any { return b.announce(b.key, "POST /api/library", n*mb+1) }},
		{"upload", 2, func(n int) any {
			var body bytes.Buffer
			form := multipart.NewWriter(&body)
			for range n + 1 {
				b.must(refusalOf(form.CreateFormFile("files", "a.yaml")))
			}
			b.must(form.Close())
			request, err := http.NewRequestWithContext(b.t.Context(), http.MethodPost, b.URL+"/library/upload", &body)
			b.must(err)
			request.Header, request.Close = b.admin.Header.Clone(), true
			request.Header.Set("Content-Type", form.FormDataContentType())
			response, err := new(http.Transport).RoundTrip(request)
			b.must(err)
			defer response.Body.Close()
			page, _ := io.ReadAll(response.Body)
			return regexp.MustCompile(`Choose from[^<]*`).FindString(string(page))
		}},
	}
}

func (b bounds) embedding() []bound {
	return []bound{{"A request", 1, func(n int) any { return b.announce(b.Stranger(), "POST /api/embed/any/run", n*kb+1) }}}
}

func (b bounds) lms() []bound {
	store := lti.New(b.DB, b.Accounts, b.Courses)
	register := func(deployments int) error {
		// Nothing calls a platform that has no course.
		return store.SavePlatform(b.t.Context(), b.who, lti.Platform{
			Name: "An LMS", Issuer: b.URL, ClientID: "tool", AuthURL: b.URL, TokenURL: b.URL, KeysURL: b.URL, Deployments: make([]string, deployments),
		})
	}
	return []bound{
		{"Registrations", 2, func(n int) any { return register(n + 1) }},
		{"Registrations", 1, func(n int) any {
			b.fill(n, "INSERT INTO lti_platform SELECT NULL, i, i, '', '', '', '', '', '', '' FROM n")
			return register(0)
		}},
	}
}

func (b bounds) sandboxes() []bound {
	ctx := b.t.Context()
	create := func(o sandbox.Options) error { return refusalOf(b.Sandboxes.Create(ctx, sandbox.Local, o)) }
	box, err := b.Sandboxes.Create(ctx, sandbox.Local, sandbox.Options{})
	b.must(err)
	start := func(j sandbox.Job) error { return refusalOf(box.Start(j)) }
	var made struct {
		Token string `json:"auth_token"`
	}
	b.must(json.Unmarshal([]byte(b.key.Post("/v1/sandboxes", webtest.Message{}).Body), &made))
	agent := b.Stranger()
	agent.Header.Set("Authorization", "Bearer "+made.Token)
	// Each is refused before the address, which is this server's own, is looked at.
	callback := func(path, header string) string {
		return said(agent.Post("/v1/agent/execute/async", webtest.Message{"code": "1", "callback_url": b.URL + path, "callback_headers": webtest.Message{"A": header}}))
	}
	return []bound{
		{"A time-out", 1, func(n int) any { return create(sandbox.Options{Timeout: time.Duration(n)*24*time.Hour + time.Second}) }},
		{"A time-out", 1, func(n int) any {
			return start(sandbox.Job{Code: "1", Timeout: time.Duration(n)*24*time.Hour + time.Second})
		}},
		{"Memory", 2, func(n int) any { return create(sandbox.Options{Memory: int64(n-1) * mb}) }},
		{"Memory", 3, func(n int) any { return create(sandbox.Options{Memory: int64(n+1) * mb}) }},
		{"Disk", 3, func(n int) any { return create(sandbox.Options{Disk: int64(n+1) * mb}) }},
		{"A request", 1, func(n int) any { return b.announce(agent, "POST /v1/agent/execute", n*mb+1) }},
		{"A request", 2, func(n int) any { return start(sandbox.Job{Code: text(n*mb + 1)}) }},
		{"A request", 3, func(n int) any { return start(sandbox.Job{Args: []string{text(n*kb + 1)}}) }},
		{"A request", 4, func(n int) any { return start(sandbox.Job{Code: "1", Name: text(n + 1)}) }},
		{"The environment", 1, func(n int) any {
			env := map[string]string{}
			for i := range n + 1 {
				env[fmt.Sprint("V", i)] = ""
			}
			return create(sandbox.Options{Env: env})
		}},
		{"The environment", 2, func(n int) any { return create(sandbox.Options{Env: map[string]string{"V": text(n * kb)}}) }},
		{"A result", 1, func(n int) any {
			r, err := box.Run(ctx, sandbox.Job{Args: []string{"head", "-c", fmt.Sprint(n*mb + 1), "/dev/zero"}})
			if b.must(err); !r.Truncated {
				return "all of it"
			}
			return fmt.Sprint(len(r.Stdout)/kb, " KB")
		}},
		{"Files", 2, func(n int) any { return b.announce(agent, "POST /v1/agent/files/write", n*mb+1) }},
		{"Files", 3, func(n int) any { return b.announce(agent, "POST /v1/agent/files/upload", n*mb+1) }},
		{"A callback", 1, func(n int) any { return callback("/"+text(n-len(b.URL)), "") }},
		{"A callback", 2, func(n int) any { return callback("/", text(n*kb)) }},
		{"Readers", 1, func(n int) any {
			e, err := box.Start(sandbox.Job{Args: []string{"true"}})
			b.must(err)
			for range n {
				reader, err := e.Follow(0)
				b.must(err)
				defer reader.Close()
			}
			return refusalOf(e.Follow(0))
		}},
	}
}

func (b bounds) mcp() []bound {
	b.key.Header.Set("Accept", "application/json, text/event-stream")
	return []bound{
		{"A run", 2, func(n int) any {
			call := webtest.Message{"name": "execute_code_isolated", "arguments": webtest.Message{"code": "", "timeout": n + 1}}
			return b.key.Post("/mcp", webtest.Message{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).Body
		}},
		{"A request", 1, func(n int) any { return b.announce(b.key, "POST /mcp", n*mb+1) }},
	}
}

func (b bounds) judge0() []bound {
	const python = 71
	submit := func(field, value string) string {
		sent := webtest.Message{"language_id": python, "source_code": "1"}
		sent[field] = value
		return said(b.key.Post("/submissions", sent))
	}
	return []bound{
		{"Source", 1, func(n int) any { return submit("source_code", text(n*mb+1)) }},
		{"Source", 2, func(n int) any { return submit("stdin", text(n*mb+1)) }},
		{"Source", 3, func(n int) any { return submit("expected_output", text(n*mb+1)) }},
		{"Source", 4, func(n int) any { return b.announce(b.key, "POST /submissions", n*mb+1) }},
		{"additional_files", 1, func(n int) any {
			var packed bytes.Buffer
			archive := zip.NewWriter(&packed)
			for i := range n + 1 {
				b.must(refusalOf(archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i)})))
			}
			b.must(archive.Close())
			return submit("additional_files", base64.StdEncoding.EncodeToString(packed.Bytes()))
		}},
		{"A batch", 1, func(n int) any {
			return said(b.key.Post("/submissions/batch", webtest.Message{"submissions": slices.Repeat([]webtest.Message{{}}, n+1)}))
		}},
	}
}

func (b bounds) piston() []bound {
	execute := func(field string, value any) string {
		job := webtest.Message{"language": "python", "files": []webtest.Message{{"content": ""}}}
		job[field] = value
		return said(b.key.Post("/api/v2/execute", job))
	}
	return []bound{
		{"run_timeout", 3, func(n int) any { return execute("compile_timeout", n+1) }},
		{"run_cpu_time", 1, func(n int) any { return execute("run_cpu_time", n+1) }},
		{"Files", 1, func(n int) any { return execute("files", slices.Repeat([]webtest.Message{{"content": ""}}, n+1)) }},
		{"Files", 2, func(n int) any { return execute("files", []webtest.Message{{"content": text(n*mb + 1)}}) }},
		{"args", 1, func(n int) any { return execute("args", make([]string, n+1)) }},
		{"args", 2, func(n int) any { return execute("args", []string{text(n*kb + 1)}) }},
	}
}

func (b bounds) jobe() []bound {
	const api = "/jobe/index.php/restapi/"
	site := b.Stranger()
	site.Header.Set("X-API-KEY", b.key.Token)
	put := func(size int) string {
		return said(site.Do(http.MethodPut, api+"files/abcdef12", `{"file_contents":"`+base64.StdEncoding.EncodeToString(make([]byte, size))+`"}`))
	}
	run := func(files int, input string) string {
		var list [][]string
		for i := range files {
			list = append(list, []string{"abcdef12", fmt.Sprint(i)})
		}
		return said(site.Post(api+"runs", webtest.Message{"run_spec": webtest.Message{"language_id": "python3", "sourcecode": "1", "file_list": list, "input": input}}))
	}
	return []bound{
		{"A file", 1, func(n int) any { return put(n*mb + 1) }},
		{"A run", 1, func(n int) any { put(0); return run(n, "") }},
		{"A run", 2, func(n int) any { put(mb); return run(n, "") }},
		{"A run", 3, func(n int) any { return run(0, text(n*mb+1)) }},
		{"A run", 4, func(n int) any { return b.announce(site, "POST "+api+"runs", n*mb+1) }},
	}
}

func (b bounds) marking() []bound {
	ctx, store, place := b.t.Context(), marking.New(b.DB, b.Courses, b.Submissions), marking.Place{CourseID: b.Course.ID, Slug: "echo"}
	rubric := func(outOf int, items ...marking.ItemForm) error {
		return refusalOf(store.SetRubric(ctx, b.who, place, marking.RubricForm{OutOf: fmt.Sprint(outOf), Share: "0", Items: items}))
	}
	b.must(rubric(10))
	work, err := b.Submissions.Submit(ctx, b.pupil.Person, b.Course.ID, "echo", "key", course.Source{Code: new("print(input())")})
	b.must(err)
	return []bound{
		{"Items", 1, func(n int) any {
			return rubric(10, slices.Repeat([]marking.ItemForm{{Title: "A", Points: "0"}}, n+1)...)
		}},
		{"Items", 2, func(n int) any { return rubric(10, marking.ItemForm{Title: text(n + 1), Points: "1"}) }},
		{"A full mark", 1, func(n int) any { return rubric(n + 1) }},
		{"A full mark", 1, func(n int) any { return rubric(10, marking.ItemForm{Title: "A", Points: fmt.Sprint(n + 1)}) }},
		{"Characters in a note", 1, func(n int) any { return store.Save(ctx, b.who, work.ID, marking.MarkForm{Note: text(n + 1)}) }},
		{"Characters in a note", 1, func(n int) any { return store.Ask(ctx, b.pupil.Person, work.ID, text(n+1)) }},
		{"Saved comments", 1, func(n int) any {
			b.fill(n, "INSERT INTO saved_comment (exercise_id, body) SELECT exercise_id, i FROM n, rubric")
			return store.Keep(ctx, b.who, place, "One more")
		}},
		{"Comments on", 1, func(n int) any {
			b.fill(n, "INSERT INTO line_comment (submission_id, file, line, body, created_at) SELECT ?, 'main.py', 1, i, 0 FROM n", work.ID)
			return refusalOf(comment.New(b.DB).Add(ctx, b.who, work.ID, "main.py", 1, "One more"))
		}},
	}
}

// assign makes an assignment of one exercise, once change has had its say.
func (b bounds) assign(slug string, change func(*assignment.Assignment)) (int64, error) {
	a := assignment.Assignment{
		CourseID: b.Course.ID, Title: "Set", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: slug}, Points: 1}},
		Rules: assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
	}
	change(&a)
	return assignment.New(b.DB, b.Courses).Create(b.t.Context(), b.who, a)
}

func (b bounds) exams() []bound {
	ctx := b.t.Context()
	set := func(e assignment.Exam) (int64, error) {
		return b.assign("fibonacci", func(a *assignment.Assignment) { a.Exam = &e })
	}
	var id int64
	return []bound{
		{"Time limit", 1, func(n int) any { return refusalOf(set(assignment.Exam{Minutes: n + 1})) }},
		{"Room password", 1, func(n int) any { return refusalOf(set(assignment.Exam{Minutes: 1, Password: text(n + 1)})) }},
		{"Addresses", 1, func(n int) any {
			return refusalOf(set(assignment.Exam{Minutes: 1, Networks: strings.Repeat("::1 ", n+1)}))
		}},
		{"Extra time", 1, func(n int) any { return b.Exams.SetExtraTime(ctx, b.who, b.Course.ID, b.pupil.Person.ID, n+1) }},
		{"Time added", 1, func(n int) any {
			var err error
			id, err = set(assignment.Exam{Minutes: 600, Password: "tulip"})
			b.must(err)
			return refusalOf(b.Exams.AddTimeForAll(ctx, b.who, id, n+1, false))
		}},
		{"Announcements", 2, func(n int) any { return b.Exams.Announce(ctx, b.who, id, text(n+1)) }},
		{"Announcements", 1, func(n int) any {
			b.fill(n, "INSERT INTO announcement (assignment_id, body, created_at) SELECT ?, i, 0 FROM n", id)
			return b.Exams.Announce(ctx, b.who, id, "One more")
		}},
		{"Browsers", 1, func(n int) any {
			sitter, seated := b.Student("Sitter").Person, 0
			for i := range n + 1 {
				b.must(b.Exams.Enter(ctx, sitter, id, exam.Computer{Token: fmt.Sprint(i)}, "tulip"))
			}
			for i := range n + 1 {
				_, bar, err := b.Exams.Sitting(ctx, sitter.ID, exam.Computer{Token: fmt.Sprint(i)})
				if b.must(err); bar == 0 {
					seated++
				}
			}
			return seated
		}},
	}
}

func (b bounds) assignments() []bound {
	type set = assignment.Assignment
	try := func(change func(*set)) error { return refusalOf(b.assign("echo", change)) }
	var id int64
	extend := func(attempts int, reason string) error {
		return assignment.New(b.DB, b.Courses).Extend(b.t.Context(), b.who, id, assignment.Extension{PersonID: b.pupil.Person.ID, ExtraAttempts: attempts, Reason: reason})
	}
	return []bound{
		{"Exercises in", 1, func(n int) any { return try(func(a *set) { a.Exercises = slices.Repeat(a.Exercises, n+1) }) }},
		{"Points", 1, func(n int) any { return try(func(a *set) { a.Exercises[0].Points = float64(n) + 0.01 }) }},
		{"attempts", 1, func(n int) any { return try(func(a *set) { a.MaxAttempts = n + 1 }) }},
		{"A title", 1, func(n int) any { return try(func(a *set) { a.Title = text(n + 1) }) }},
		{"attempts", 1, func(n int) any {
			var err error
			id, err = b.assign("echo", func(a *set) { a.MaxAttempts = n })
			b.must(err)
			return extend(n+1, "Ill")
		}},
		{"A title", 2, func(n int) any { return extend(1, text(n+1)) }},
		{"Assignments in", 1, func(n int) any {
			b.fill(n-2, `INSERT INTO assignment (course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
				SELECT course_id, i, 0, 0, 0, counts, show_hidden, show_solutions, 0 FROM n, assignment WHERE id = ?`, id)
			return try(func(a *set) { a.Exercises, a.Published = nil, false })
		}},
	}
}

func (b bounds) exercises() []bound {
	return []bound{{"Exercises in a course", 1, func(n int) any {
		other, err := b.Courses.Create(b.t.Context(), b.who, "Full")
		b.must(err)
		b.fill(n, "INSERT INTO exercise (course_id, slug, source, position, listed, published) SELECT ?, 'e' || i, 'library', i, 0, 0 FROM n", other.ID)
		return refusalOf(authoring.New(b.DB, b.Courses, b.Grader).Create(b.t.Context(), b.who, other.ID, "One more", "python"))
	}}}
}

func (b bounds) people() []bound {
	ctx, in, store, terms := b.t.Context(), b.Course.ID, roster.New(b.DB, b.Accounts, b.Courses), term.New(b.DB, b.Accounts, b.Courses)
	return []bound{
		{"Students in one list", 1, func(n int) any {
			return refusalOf(store.PreviewImport(ctx, b.who, in, roster.Import{Reading: sheet.Reading{Students: make([]sheet.Student, n+1)}}))
		}},
		{"Students in one list", 1, func(n int) any {
			return refusalOf(store.PreviewReset(ctx, b.who, in, roster.Selection{People: make([]int64, n+1)}))
		}},
		{"Characters in a name", 1, func(n int) any { return store.Rename(ctx, b.who, in, b.pupil.Person.ID, text(n+1)) }},
		{"Characters in a name", 2, func(n int) any { return refusalOf(store.AddSection(ctx, b.who, in, text(n+1))) }},
		{"Characters in a name", 3, func(n int) any {
			return store.SetDetails(ctx, b.who, in, b.pupil.Person.ID, roster.Details{Login: text(n + 1)})
		}},
		{"Sections", 1, func(n int) any {
			b.fill(n, "INSERT INTO section (course_id, name) SELECT ?, i FROM n", in)
			return refusalOf(store.AddSection(ctx, b.who, in, "One more"))
		}},
		{"invitations", 1, func(n int) any {
			b.fill(n, `INSERT INTO invitation (token_hash, course_id, role, note, author_id, expires_at)
				SELECT randomblob(32), ?, 'assistant', '', ?, ? FROM n`, in, b.who.ID, b.DB.Now().Add(time.Hour).UnixMilli())
			return refusalOf(store.Invite(ctx, b.who, in, course.Assistant, ""))
		}},
		{"Changes of", 1, func(n int) any {
			b.fill(n, "INSERT INTO retired_code (code, course_id) SELECT i, ? FROM n", in)
			return refusalOf(store.ChangeCode(ctx, b.who, in))
		}},
		{"title", 1, func(n int) any {
			return refusalOf(terms.Create(ctx, b.who, term.Settings{Title: text(n + 1), TimeZone: "UTC"}, false))
		}},
		{"instructs", 1, func(n int) any {
			teacher := b.Member(b.Course, "Teacher", course.Instructor).Person
			b.fill(n-1, "INSERT INTO course (title, code, created_at) SELECT 'Filler', i, 0 FROM n")
			b.fill(1, "INSERT INTO member (course_id, person_id, role, joined_at) SELECT id, ?, 'instructor', 0 FROM course WHERE title = 'Filler'", teacher.ID)
			return refusalOf(terms.Create(ctx, teacher, term.Settings{Title: "One more", TimeZone: "UTC"}, false))
		}},
		{"Members", 1, func(n int) any {
			b.fill(n, "INSERT INTO person (name, created_at) SELECT 'Filler', 0 FROM n")
			b.fill(1, `INSERT INTO member (course_id, person_id, role, joined_at) SELECT ?1, id, 'student', 0 FROM person WHERE name = 'Filler'
				LIMIT ?2 - (SELECT count(*) FROM member WHERE course_id = ?1)`, in, n)
			return refusalOf(b.Accounts.Join(ctx, account.Credentials{Code: b.Course.Code, Name: "One more", Password: webtest.Password}))
		}},
	}
}

// longReplay moves a draft's version on, since an outline reads no edit after its start.
func (b bounds) longReplay() []bound {
	return []bound{{"Edits in", 1, func(n int) any {
		typist := b.Student("Typist")
		typist.Get("/api/exercises/echo/draft").Want(http.StatusOK)
		b.fill(1, "UPDATE draft SET version = ? WHERE person_id = ?", n+1, typist.Person.ID)
		o, err := replay.New(b.DB, b.Courses, b.Submissions).Outline(b.t.Context(), typist.Person, draft.Address{Slug: "echo"})
		if b.must(err); !o.Shortened || o.From != 1 {
			return "not the latest"
		}
		return o.To - o.From
	}}}
}

func (b bounds) streaming() []bound {
	return []bound{{"A message", 1, func(n int) any {
		var made struct {
			Token string `json:"auth_token"`
		}
		b.must(json.Unmarshal([]byte(b.key.Post("/v1/sandboxes", webtest.Message{}).Body), &made))
		agent := b.Stranger()
		agent.Header.Set("Authorization", "Bearer "+made.Token)
		socket := agent.Dial("/v1/agent/terminal")
		socket.Send(webtest.Message{"type": "input", "data": text(n * kb)})
		for {
			if m := socket.Next(); m.Text("type") != "output" {
				return m
			}
		}
	}}}
}
