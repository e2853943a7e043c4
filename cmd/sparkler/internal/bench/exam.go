package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/vmm"
)

const (
	// Submissions are spread over the last minute, up to lastCall before the end.
	lastMinute, lastCall = time.Minute, 10 * time.Second
	// MinExam leaves two seconds before the last call.
	MinExam = lastCall + 2*time.Second
	// arrivalGap is the time between one student's press on Start and the next's.
	arrivalGap = 20 * time.Millisecond
	// pollEvery is how often the pages ask for the clock and for the room.
	pollEvery = 5 * time.Second
)

// Exam is a timed exam to simulate. Each student types five keys a second until they submit.
type Exam struct {
	Program  Program
	Students int
	// Languages are those of one exam after another.
	Languages []string
	// Length is from when all have started until the closing time.
	Length time.Duration
	// Runs are each student's, and are spread over the time before the submissions.
	Runs int
	// Memory, unless 0, is the bytes that the server and its sandboxes must fit in.
	Memory int64
	// Soak goes on to ten times as many runs, and compares what the server then holds.
	Soak bool
}

// sitting is an Exam in one language while it is held.
type sitting struct {
	Exam
	report     *Report
	server     *Server
	people     school
	exercise   exercise
	id         int64
	start      time.Time
	candidates []*candidate

	pages, runs, grades tally

	mu sync.Mutex
	// The waits are for the page, for a Run, and from Submit for the receipt and for the grade.
	toOpen, toRun, toReceipt, toGrade []time.Duration
}

// Run holds each exam on a server of its own.
func (e Exam) Run(ctx context.Context, out io.Writer) (*Report, error) {
	report := &Report{out: out}
	for _, id := range e.Languages {
		s := &sitting{Exam: e, report: report, exercise: sumExercise(languageOf(id))}
		report.heading("An exam in %s: %d students, %v", s.exercise.language.name, e.Students, e.Length)
		if err := s.hold(ctx); ctx.Err() != nil {
			return report, ctx.Err()
		} else if err != nil {
			report.promise(false, "%v", err)
		}
	}
	return report, nil
}

func (s *sitting) hold(ctx context.Context) (err error) {
	options := serverOptions{exercises: []exercise{s.exercise}, metered: true, memory: s.Memory}
	if s.Memory > 0 {
		// The server would choose this on a host of that size.
		options.flags = []string{"--memory-budget", strconv.FormatInt(s.Memory/2/vmm.MB, 10)}
	}
	logged := &errorCount{}
	s.Program.Log = io.MultiWriter(logged, s.Program.Log)
	if s.server, err = newServer(ctx, s.Program, options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.server.remove()) }()
	if err := s.prepare(ctx); err != nil {
		return err
	}
	var peak peaks
	stopWatching := meanwhile(ctx, func(ctx context.Context) error { return peak.watch(ctx, s.server) })
	err = s.sit(ctx)
	if err := errors.Join(err, stopWatching()); err != nil {
		return err
	}
	if err := peak.print(s.report, s.server); err != nil {
		return err
	}
	if err := s.server.stop(); err != nil {
		return err
	}
	// A failure that the server mended by trying again shows nowhere else.
	s.report.promise(logged.errors == 0, "%d errors in the server's log", logged.errors)
	return s.checkRecord(ctx)
}

// prepare enrols the class, publishes the exam, and plans everybody's keys.
func (s *sitting) prepare(ctx context.Context) (err error) {
	if s.people, err = s.server.enrol(ctx, s.Students, s.exercise.id); err != nil {
		return fmt.Errorf("enrol the class: %w", err)
	}
	teacher, l := newBrowser(s.server.host, s.people.teacher.Token), s.exercise.language
	defer teacher.client.CloseIdleConnections()
	if available, err := teacher.canRun(ctx, l); err != nil || !available {
		return errors.Join(fmt.Errorf("the server cannot run %s", l.name), err)
	}
	// The teacher has tried the exercise, so whatever the server makes once for a language is made.
	if err := s.server.warmUp(ctx, teacher, l, l.id); err != nil {
		return err
	}
	for i, session := range s.people.students {
		c := newCandidate(s.server.host, session, s.exercise, i)
		c.script = newNotes(i, l.comment, s.submitAt(i))
		s.candidates = append(s.candidates, c)
	}

	s.start = time.Now().Add(time.Second + time.Duration(s.Students)*arrivalGap)
	paper := assignment.Assignment{
		CourseID: s.people.exercise.CourseID, Title: "Final exam", Published: true,
		Rules:     assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
		Exercises: []assignment.Item{{Entry: s.people.exercise.Entry, Points: 100}},
		Exam:      &assignment.Exam{Minutes: assignment.MaxMinutes, OneSession: true},
	}
	// The closing time ends every clock at once. A soak takes as long as it takes, and is handed in.
	if !s.Soak {
		paper.Closes = s.start.Add(s.Length)
	}
	d, err := db.OpenBeside(ctx, s.server.data())
	if err != nil {
		return err
	}
	defer d.Close()
	s.id, err = assignment.New(d, course.New(d)).Create(ctx, s.people.teacher.Person, paper)
	return err
}

// rush is when the first student submits. A short exam gives half of its time to submitting.
func (s *sitting) rush() time.Duration { return max(s.Length-lastMinute, (s.Length-lastCall)/2) }

func (s *sitting) submitAt(i int) time.Duration {
	return s.rush() + (s.Length-lastCall-s.rush())*time.Duration(i)/time.Duration(s.Students)
}

// sit returns when everybody has a grade, and every clock has ended.
func (s *sitting) sit(ctx context.Context) error {
	var clocks, working, invigilator sync.WaitGroup
	ctx, leave := context.WithCancel(ctx)
	defer func() {
		leave()
		clocks.Wait()
		invigilator.Wait()
		for _, c := range s.candidates {
			c.leave()
		}
	}()
	invigilator.Go(func() { s.invigilate(ctx) })
	began, turns := time.Now(), rand.Perm(s.Students)
	for i, c := range s.candidates {
		working.Go(func() {
			sleep(ctx, time.Until(began.Add(time.Duration(i)*arrivalGap)))
			if s.arrive(ctx, c) {
				clocks.Go(func() { s.pages.add(s.followClock(ctx, c)) })
				working.Go(func() { s.runAll(ctx, c, turns[i]) })
				s.grades.add(s.typeAndSubmit(ctx, c, s.submitAt(i)))
			}
		})
	}
	working.Wait()
	s.printWaits()
	if s.Soak {
		if err := s.soak(ctx); err != nil {
			s.pages.printFirst(s.report)
			return err
		}
		leave()
	}
	clocks.Wait()
	s.report.promise(s.pages.failures() == 0, "%d pages and polls failed", s.pages.failures())
	s.pages.printFirst(s.report)
	return nil
}

func (s *sitting) note(waits *[]time.Duration, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*waits = append(*waits, wait)
}

func (s *sitting) arrive(ctx context.Context, c *candidate) bool {
	began := time.Now()
	err := c.enter(ctx, s.id)
	if err == nil {
		err = c.open(ctx)
	}
	s.pages.add(err)
	s.note(&s.toOpen, time.Since(began))
	return err == nil
}

// runAll makes a student's runs, at their turn among the class's.
func (s *sitting) runAll(ctx context.Context, c *candidate, turn int) {
	for k := range s.Runs {
		at := s.rush() / time.Duration(s.Runs*s.Students) * time.Duration(k*s.Students+turn)
		if !sleep(ctx, time.Until(s.start.Add(at))) {
			return
		}
		wait, err := c.run(ctx, c.script.pressedBy(time.Since(s.start)))
		s.runs.add(err)
		s.note(&s.toRun, wait)
	}
}

// typeAndSubmit hands in what is on screen at its time, whether or not the last keys are saved yet.
func (s *sitting) typeAndSubmit(ctx context.Context, c *candidate, at time.Duration) error {
	var typing sync.WaitGroup
	defer typing.Wait()
	patient, giveUp := context.WithDeadline(ctx, s.start.Add(s.Length))
	typing.Go(func() {
		defer giveUp()
		c.editor.typeAll(patient, c.script, s.start)
	})
	sleep(ctx, time.Until(s.start.Add(at)))
	began := time.Now()
	r, err := c.submit(ctx, s.exercise, c.text(len(c.script.keys)))
	if err != nil {
		return err
	}
	s.note(&s.toReceipt, time.Since(began))
	if r, err = c.await(ctx, r); err != nil {
		return err
	}
	s.note(&s.toGrade, time.Since(began))
	return r.check(s.exercise, c.passes)
}

// followClock asks as the page does, until the student's exam has ended.
func (s *sitting) followClock(ctx context.Context, c *candidate) error {
	for {
		var clock struct{ Ending string }
		err := c.call(ctx, http.MethodGet, fmt.Sprintf("/api/exams/%d/clock", s.id), nil, &clock)
		if ctx.Err() != nil || clock.Ending != "" {
			return nil
		} else if err != nil {
			return err
		}
		if !s.Soak && time.Since(s.start) > s.Length+vmm.Scale(grace) {
			return errors.New("a clock runs on after the closing time")
		}
		sleep(ctx, pollEvery)
	}
}

func (s *sitting) invigilate(ctx context.Context) {
	teacher := newBrowser(s.server.host, s.people.teacher.Token)
	defer teacher.client.CloseIdleConnections()
	for ctx.Err() == nil {
		if _, _, err := teacher.do(ctx, http.MethodGet, fmt.Sprintf("/exams/%d/room", s.id), "", nil, http.StatusOK); ctx.Err() == nil {
			s.pages.add(err)
		}
		sleep(ctx, pollEvery)
	}
}

func (s *sitting) printWaits() {
	for _, w := range []struct {
		label string
		waits []time.Duration
	}{{"start", s.toOpen}, {"Run", s.toRun}, {"receipt", s.toReceipt}, {"grade", s.toGrade}} {
		s.report.line(w.label, "%s, at worst %s", ranks(w.waits, 50, 95, 99), short(rank(w.waits, 100)))
	}
	s.runs.print(s.report, s.Students*s.Runs, "Runs right")
	s.grades.print(s.report, s.Students, "graded right")
}
