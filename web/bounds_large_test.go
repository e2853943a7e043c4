package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/draft"
	"sparkler/classroom/errand"
	"sparkler/classroom/replay"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/similarity"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

// TestLargeStatedLimits is TestStatedLimits for those that take thousands of rows, requests or kilobytes to reach.
func TestLargeStatedLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("SKIPPED: the large limits are tried by make test-all")
	}
	t.Parallel()
	b := newBounds(t)
	b.check([]boundsUnder{
		{"The sandbox API", b.floods}, {"Piston's API", b.pistonMemory}, {"Drafting and questions", b.errands}, {"Rates", b.keyRate},
		{"Jobe's API", b.jobeRuns}, {"Replay", b.marks}, {"Requests", b.crowds}, {"Marking", b.comparison},
	})
}

// submitted stores submissions to echo that are not due to be graded, one for each row of from.
func (b bounds) submitted(rows int, status, person, from string) {
	e, err := b.Courses.Exercise(b.t.Context(), b.who, b.Course.ID, "echo")
	b.must(err)
	b.fill(rows, `INSERT INTO submission (person_id, exercise_id, version_id, client_key, submitted_at, status, retry_at, files)
		SELECT `+person+`, ?, ?, i, i, ?, ?, '[]' FROM `+from, e.ID, e.VersionID, status, b.DB.Now().Add(time.Hour).UnixMilli())
}

func (b bounds) floods() []bound {
	ctx := b.t.Context()
	box, err := b.Sandboxes.Create(ctx, sandbox.Local, sandbox.Options{})
	b.must(err)
	run := func(args ...string) sandbox.Result {
		r, err := box.Run(ctx, sandbox.Job{Args: args})
		b.must(err)
		return r
	}
	return []bound{
		{"At once", 2, func(n int) any {
			const code = "import threading as t\ntry:\n  for _ in range(%d): t.Thread(target=t.Event().wait, daemon=True).start()\nfinally: print(t.active_count(), end='')"
			// Without cgroups, some tens more get through.
			r := run("python3", "-c", fmt.Sprintf(code, 2*n))
			if count, _ := strconv.Atoi(r.Stdout); count < n-1 || count >= n+100 {
				return "too few or too many: " + r.Stdout
			}
			return n
		}},
		{"A result", 4, func(n int) any { return run("head", "-c", fmt.Sprint(n*mb+1), "/dev/zero").Message }},
		{"A notebook", 1, func(n int) any {
			const file = `{"nbformat":4,"nbformat_minor":4,"metadata":{},"cells":[{"cell_type":"code","metadata":{},"outputs":[],"source":"print('x' * %d)"}]}`
			r, err := box.RunNotebook(ctx, sandbox.Notebook{Text: fmt.Sprintf(file, n*mb)})
			if b.must(err); !r.Truncated {
				return "all of it"
			}
			return (len(r.File) + mb/2) / mb
		}},
	}
}

func (b bounds) pistonMemory() []bound {
	return []bound{{"run_memory_limit", 1, func(n int) any {
		var got struct {
			Run struct{ Stdout, Signal string }
		}
		b.key.Post("/api/v2/execute", webtest.Message{
			"language": "python", "files": []webtest.Message{{"content": takeMemory(n)}}, "run_memory_limit": 2 * n * mb, "run_timeout": 30_000,
		}).Decode(&got)
		if got.Run.Stdout != "most\n" || got.Run.Signal != "SIGKILL" {
			return got
		}
		return n
	}}}
}

func (b bounds) errands() []bound {
	return []bound{{"Kept for", 1, func(n int) any {
		ctx, crew := b.t.Context(), errand.NewCrew(b.Log)
		defer crew.Close()
		desk := errand.NewDesk[struct{}](b.DB, b.Courses, crew, errand.Inquiry)
		b.fill(n, "INSERT INTO errand (course_id, person_id, kind, request, started_at, state) SELECT ?, ?, 'inquiry', i, 0, 'done' FROM n", b.Course.ID, b.who.ID)
		b.must(refusalOf(desk.Start(ctx, b.who, b.Course.ID, "One more", func(context.Context, string, func(struct{}) error) error { return nil })))
		kept, err := desk.List(ctx, b.who, b.Course.ID)
		if b.must(err); kept[0].Request != "One more" {
			return "the newest dropped"
		}
		return len(kept)
	}}}
}

// keyRate asks by turns with a key at Judge0's API and with its sandbox's token, so a refusal shows that both count.
func (b bounds) keyRate() []bound {
	return []bound{{"Requests and", 1, func(n int) any {
		key, agent := b.Key(b.Member(b.Course, "Eager", course.Instructor).Person, account.ScopeFull), b.Stranger()
		var made struct {
			Token string `json:"auth_token"`
		}
		b.must(json.Unmarshal([]byte(key.Post("/v1/sandboxes", webtest.Message{}).Body), &made))
		agent.Header.Set("Authorization", "Bearer "+made.Token)
		// The clock keeps to a quarter of the allowance, however slow the host.
		began, tries := b.DB.Now().Add(time.Minute), 0
		return burst(n, func() error {
			b.DB.Clock().Advance(began.Add(time.Duration(tries) * 5 * time.Millisecond).Sub(b.DB.Now()))
			who, path := key, "/statuses"
			if tries++; tries%2 == 0 {
				who, path = agent, "/v1/agent/files/exists?path=/workspace"
			}
			if got := who.Get(path); got.Status == http.StatusTooManyRequests {
				return classroom.Errorf(classroom.Throttled, "refused")
			} else if got.Status != http.StatusOK {
				b.t.Fatalf("%s: got %d %s", path, got.Status, got.Body)
			}
			return nil
		})
	}}}
}

func (b bounds) marks() []bound {
	return []bound{{"Submissions marked", 1, func(n int) any {
		b.pupil.Get("/api/exercises/echo/draft").Want(http.StatusOK)
		b.submitted(n+1, "held", fmt.Sprint(b.pupil.Person.ID), "n")
		o, err := replay.New(b.DB, b.Courses, b.Submissions).Outline(b.t.Context(), b.pupil.Person, draft.Address{Slug: "echo"})
		if b.must(err); len(o.Marks) == 0 || o.Marks[0].At != 2 {
			return "not the latest"
		}
		return len(o.Marks)
	}}}
}

func (b bounds) crowds() []bound {
	sockets := func(n int, first, second *webtest.Client) string {
		for range n {
			socket := first.Dial("/ws/execute")
			defer func() { _ = socket.Close() }()
		}
		_, answer := second.Handshake("/ws/execute")
		return said(answer)
	}
	return []bound{
		{"Open WebSockets", 2, func(n int) any {
			owner := b.Member(b.Course, "Scripts", course.Instructor).Person
			return sockets(n, b.Key(owner, account.ScopeRun), b.Key(owner, account.ScopeFull))
		}},
		{"Open WebSockets", 3, func(n int) any { return sockets(n, b.key, b.key) }},
		{"Submissions waiting", 2, func(n int) any {
			submit := func(key string) error {
				return refusalOf(b.Submissions.Submit(b.t.Context(), b.who, b.Course.ID, "echo", key, course.Source{Code: new("pass")}))
			}
			b.submitted(n-1, "queued", fmt.Sprint(b.who.ID), "n")
			b.must(submit("the last"))
			return submit("one more")
		}},
	}
}

func (b bounds) comparison() []bound {
	// twins make 528 pairs.
	const twins = 33
	compare := func(name string, students int, code string) (similarity.Report, error) {
		b.fill(students, "INSERT INTO person (name, created_at) SELECT ?, 0 FROM n", name)
		b.fill(1, "INSERT INTO member (course_id, person_id, role, joined_at) SELECT ?, id, 'student', 0 FROM person WHERE name = ?", b.Course.ID, name)
		b.submitted(1, "held", "person.id", "n, person WHERE name = '"+name+"'")
		files, err := submission.EncodeFiles([]exercises.File{{Name: "main.py", Content: code}})
		b.must(err)
		b.fill(1, "UPDATE submission SET files = ? WHERE person_id IN (SELECT id FROM person WHERE name = ?)", files, name)
		return similarity.New(b.DB, b.Courses).Report(b.t.Context(), b.who, similarity.Scope{CourseID: b.Course.ID, Slug: "echo"}, 0)
	}
	return []bound{
		{"Pairs", 1, func(n int) any {
			r, err := compare("Twin", twins, "total = 0\nfor n in range(int(input())):\n    if n % 3 == 0 or n % 5 == 0:\n        total += n * n\nprint(total)\n")
			if b.must(err); r.Total <= n {
				return "too few pairs"
			}
			return len(r.Pairs)
		}},
		{"compared", 2, func(n int) any {
			const first = " WHERE person_id = (SELECT min(id) FROM person WHERE name = 'Twin')"
			b.fill(1, "UPDATE submission SET files = json_array(hex(zeroblob(?)))"+first, n*mb/2)
			defer b.fill(1, "UPDATE submission SET files = '[]'"+first)
			return refusalOf(similarity.New(b.DB, b.Courses).Report(b.t.Context(), b.who, similarity.Scope{CourseID: b.Course.ID, Slug: "echo"}, 0))
		}},
		{"compared", 1, func(n int) any {
			// The pupil's work is the one more.
			refusal, _, _ := strings.Cut(fmt.Sprint(refusalOf(compare("Filler", n-twins, ""))), " and ")
			return refusal
		}},
	}
}

func (b bounds) jobeRuns() []bound {
	site := b.Stranger()
	site.Header.Set("X-API-KEY", b.key.Token)
	ends := func(n, outcome int, code string) any {
		var got struct {
			Outcome int
			Stdout  string
		}
		site.Post("/jobe/index.php/restapi/runs", webtest.Message{"run_spec": webtest.Message{
			"language_id": "python3", "sourcecode": code, "parameters": webtest.Message{"memorylimit": 0, "cputime": 60, "streamsize": 0.001},
		}}).Decode(&got)
		if got.Outcome != outcome || !strings.HasPrefix(got.Stdout, "most") {
			return got
		}
		return n
	}
	return []bound{
		{"Memory", 1, func(n int) any { return ends(n, 17, takeMemory(n)) }},
		{"Output", 1, func(n int) any { return ends(n, 13, fmt.Sprintf("print('most'.ljust(%d))", n*mb)) }},
	}
}

// takeMemory is Python that prints "most" with most of so many MB in use, and then takes the rest.
func takeMemory(n int) string {
	return fmt.Sprintf("a = b'x' * %d\nprint('most', flush=True)\nb = b'x' * %d\nimport time; time.sleep(20)\nprint('all')", (n-64)*mb, 64*mb)
}
