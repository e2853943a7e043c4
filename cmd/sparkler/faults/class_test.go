package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/web/door"
)

const (
	starter  = "# Print twice the number.\n"
	exercise = `id: double
title: Double
language: python
description: Print twice the number that you read.
starter_code: |
  ` + starter + `test_cases:
  - {name: One, input: "1", expected_output: "2"}
  - {name: Two, input: "2", expected_output: "4", hidden: true}
`
	// beingGraded is the name that a submitted program gives its process.
	beingGraded = "being-graded"
	// answer doubles the numbers up to a limit, so that limit sets its score. It sleeps so that faults find it running.
	answer = `import time
open("/proc/self/comm", "w").write("` + beingGraded + `")
time.sleep(%g)
n = int(input())
print(2 * n if n <= %d else 0)
`
)

// serve returns a server that has the exercise.
func (w *world) serve(args ...string) *program {
	folder := filepath.Join(w.dir, "exercises")
	w.must(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "double.yaml"), []byte(exercise), 0o600))
	return w.program("server", append([]string{"serve", "--listen=:8080", "--data", w.data, "--exercises", folder, "--backup-every=0"}, args...)...)
}

// class is students who type and submit without pause, and try again as their pages do.
type class struct {
	w          *world
	host       string
	exerciseID int64
	students   []*student
	// graded counts the results that they have seen.
	graded  atomic.Int64
	leave   context.CancelFunc
	working sync.WaitGroup
}

type student struct {
	*class
	account.Session
	// typed is all that the server has acknowledged, and scores has the right one for each receipt.
	typed  string
	scores map[int64]float64
	// results counts those that the student has seen.
	results atomic.Int64
}

// enrol waits for the server at host, and signs students in through its data folder.
func (w *world) enrol(server *program, host string, students int) *class {
	w.await("the server is ready", func() bool { return strings.Contains(read(server.log), "Ctrl-C") })
	ctx, c := w.Context(), &class{w: w, host: host}
	d, err := db.OpenBeside(ctx, w.data)
	w.must(err)
	defer d.Close()
	var courseID int64
	w.must(d.QueryRowContext(ctx, "SELECT id, course_id FROM exercise WHERE slug = 'double'").Scan(&c.exerciseID, &courseID))
	w.must(d.Write(ctx, func(tx *db.Tx) error {
		enrolment := account.New(d).Enrolment(tx, courseID)
		for i := range students {
			s := &student{class: c, typed: starter, scores: map[int64]float64{}}
			who, _, err := enrolment.Add(ctx, fmt.Sprint("Student ", i+1), string(course.Student), account.Secret{})
			if err == nil {
				s.Session, err = enrolment.SignIn(ctx, who)
			}
			if err != nil {
				return err
			}
			c.students = append(c.students, s)
		}
		return nil
	}))
	return c
}

// begin sets the students to work. Each run of their programs takes nap.
func (c *class) begin(seed uint64, nap time.Duration) {
	ctx, leave := context.WithCancel(c.w.Context())
	c.leave = leave
	c.w.Cleanup(c.working.Wait)
	for i, s := range c.students {
		c.working.Go(func() { s.keepTyping(ctx) })
		c.working.Go(func() { s.keepSubmitting(ctx, rand.New(rand.NewPCG(seed, uint64(i))), nap) })
	}
}

// awaitResults returns when the students have seen n more.
func (c *class) awaitResults(n int64) {
	c.w.Helper()
	want := c.graded.Load() + n
	c.w.await("grading goes on", func() bool { return c.graded.Load() >= want })
}

// end returns when each student has the result of their last submission.
func (c *class) end() {
	c.w.Helper()
	c.leave()
	var gone atomic.Bool
	go func() {
		c.working.Wait()
		gone.Store(true)
	}()
	c.w.await("every submission is graded", gone.Load)
}

func (s *student) header() http.Header {
	return http.Header{"Cookie": {door.CookieName + "=" + s.Token}, "Origin": {"http://" + s.host}, "Content-Type": {"application/json"}}
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}

// call repeats a request until the server takes it. It reports false if the test is over or has failed.
func (s *student) call(path string, request, answer any) bool {
	method, body := http.MethodGet, []byte(nil)
	if request != nil {
		method = http.MethodPost
		body, _ = json.Marshal(request)
	}
	for ctx := s.w.Context(); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		r, _ := http.NewRequestWithContext(ctx, method, "http://"+s.host+path, bytes.NewReader(body))
		r.Header = s.header()
		response, err := client.Do(r)
		if err != nil {
			continue
		}
		text, err := io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil || response.StatusCode == http.StatusTooManyRequests {
			continue
		}
		if response.StatusCode != http.StatusOK || json.Unmarshal(text, answer) != nil {
			s.w.Errorf("%s: got %s %.300s", path, response.Status, text)
			return false
		}
		return true
	}
	return false
}

func (s *student) keepTyping(ctx context.Context) {
	const path = "/api/exercises/double/draft"
	var opened draft.Snapshot
	if !s.call(path, nil, &opened) {
		return
	}
	for seq := int64(1); ctx.Err() == nil; seq++ {
		key := string(rune('a' + seq%26))
		edit := draft.Edit{Kind: draft.Change, File: "main.py", Changes: fmt.Appendf(nil, `[%d,[0,%q]]`, len(s.typed), key), Client: "a-page-under-faults", Seq: seq}
		var got struct{ Version int64 }
		if !s.call(path, draft.Batch{Draft: opened.Draft, Version: opened.Version + seq - 1, Edits: []draft.Edit{edit}}, &got) {
			return
		}
		// One that is sent again, because its answer was lost, must not count twice.
		if got.Version != opened.Version+seq {
			s.w.Errorf("edit %d: got version %d, want %d", seq, got.Version, opened.Version+seq)
			return
		}
		s.typed += key
		time.Sleep(100 * time.Millisecond)
	}
}

func (s *student) keepSubmitting(ctx context.Context, random *rand.Rand, nap time.Duration) {
	for attempt := 1; ctx.Err() == nil; attempt++ {
		var receipt struct {
			ID      int64
			Attempt int
			Status  string
		}
		limit := random.IntN(3)
		request := map[string]string{"key": fmt.Sprint(attempt), "code": fmt.Sprintf(answer, nap.Seconds(), limit)}
		if !s.call("/api/exercises/double/submissions", request, &receipt) {
			return
		}
		s.scores[receipt.ID] = 50 * float64(limit)
		for receipt.Status == "queued" {
			if !s.call(fmt.Sprintf("/api/submissions/%d?wait=5", receipt.ID), nil, &receipt) {
				return
			}
		}
		if receipt.Status != "graded" || receipt.Attempt != attempt {
			s.w.Errorf("got %+v, want attempt %d graded", receipt, attempt)
			return
		}
		s.results.Add(1)
		s.graded.Add(1)
	}
}

// checkRecord reads the data folder of the stopped server. It allows for so many failures to grade.
func (c *class) checkRecord(mostFailures int) {
	w, ctx := c.w, c.w.Context()
	d, err := db.Open(ctx, w.data)
	w.must(err)
	defer d.Close()
	ask := func(query string, into any, args ...any) {
		w.Helper()
		w.must(d.QueryRowContext(ctx, query, args...).Scan(into))
	}
	var integrity string
	if ask("PRAGMA integrity_check", &integrity); integrity != "ok" {
		w.Errorf("got %q from the integrity check", integrity)
	}
	var submissions, edits int
	for _, s := range c.students {
		submissions, edits = submissions+len(s.scores), edits+len(s.typed)-len(starter)
		for id, want := range s.scores {
			var scores string
			ask("SELECT coalesce(group_concat(score), 'none') FROM result JOIN submission ON id = submission_id WHERE id = ? AND person_id = ? AND status = 'graded'", &scores, id, s.Person.ID)
			if scores != fmt.Sprintf("%.1f", want) {
				w.Errorf("submission %d: got the scores %s, want %g once", id, scores, want)
			}
		}
		var attempts int
		if ask("SELECT attempts FROM progress WHERE person_id = ?", &attempts, s.Person.ID); attempts != len(s.scores) {
			w.Errorf("%s: got %d attempts, want %d", s.Person.Name, attempts, len(s.scores))
		}
		saved, err := draft.New(d, course.New(d)).Peek(ctx, s.Person.ID, c.exerciseID)
		if w.must(err); saved.Files[0].Content.String() != s.typed || s.typed == starter {
			w.Errorf("%s: got the draft %q, want %q", s.Person.Name, saved.Files[0].Content.String(), s.typed)
		}
	}
	var stored, failures int
	ask("SELECT count(*) FROM submission", &stored)
	if ask("SELECT sum(failures) FROM submission", &failures); stored != submissions || failures > mostFailures {
		w.Errorf("got %d submissions with %d failures, want %d with at most %d", stored, failures, submissions, mostFailures)
	}
	w.Logf("%d submissions and %d edits are as acknowledged; grading failed %d times", submissions, edits, failures)
}

// awaitEveryone returns when each student has seen one more result.
func (c *class) awaitEveryone() {
	c.w.Helper()
	var before []int64
	for _, s := range c.students {
		before = append(before, s.results.Load())
	}
	for i, s := range c.students {
		c.w.await(s.Person.Name+" has a result", func() bool { return s.results.Load() > before[i] })
	}
}
