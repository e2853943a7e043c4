package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
)

// grace is how long after the last key the editors, the runs and the wall may take.
const grace = time.Minute

// Class is a live class to simulate. Each student types five keys a second.
type Class struct {
	Students int
	Length   time.Duration
	// RunEvery is the time between a student's runs. The students are spread evenly over it.
	RunEvery time.Duration
	// Progress is told where the wall can be watched.
	Progress io.Writer
	// Meanwhile, if set, is called when the typing begins. It must leave the server running.
	Meanwhile func(context.Context, *Server) error
}

// Run holds the class on a server of its own, and checks every draft.
func (c Class) Run(ctx context.Context, program Program) (figures Figures, err error) {
	server, err := newServer(ctx, program, serverOptions{})
	if err != nil {
		return Figures{}, err
	}
	defer func() { err = errors.Join(err, server.remove()) }()
	people, err := server.enrol(ctx, c.Students, slug)
	if err != nil {
		return Figures{}, fmt.Errorf("enrol the class: %w", err)
	}
	l := &lesson{Class: c, server: server, people: people}
	if err := l.hold(ctx); err != nil {
		return Figures{}, err
	}
	if err := server.stop(); err != nil {
		return Figures{}, err
	}
	err = l.checkDrafts(ctx)
	return l.figures, err
}

// lesson is a Class while it is held.
type lesson struct {
	Class
	server   *Server
	people   school
	students []*student
	figures  Figures
}

func (l *lesson) hold(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, leave := context.WithCancel(ctx)
	defer leave()

	teacher, courseID := newBrowser(l.server.host, l.people.teacher.Token), l.people.exercise.CourseID
	form := url.Values{"on": {"exercise:" + slug}}.Encode()
	header, _, err := teacher.do(ctx, http.MethodPost, fmt.Sprint("/live?course=", courseID), "application/x-www-form-urlencoded", []byte(form), http.StatusSeeOther)
	if err != nil {
		return fmt.Errorf("start the class: %w", err)
	}
	wall := header.Get("Location")
	for i, session := range l.people.students {
		s, err := arrive(ctx, &background, l.server.host, courseID, session, newScript(i, l.Length))
		defer s.editor.close()
		if err != nil {
			return fmt.Errorf("open the exercise as %s: %w", session.Person.Name, err)
		}
		l.students = append(l.students, s)
	}
	socket, err := teacher.dial(ctx, "/ws"+wall)
	if err != nil {
		return fmt.Errorf("open the wall: %w", err)
	}
	v := &viewer{students: l.students, start: time.Now()}
	v.show(0)
	background.Go(func() { teacher.keep(ctx, "/ws"+wall, socket, v.use) })
	fmt.Fprintf(l.Progress, "%d students are typing for %v, with %s sandboxes. To watch, open http://%s%s as %s with the password %s\n",
		l.Students, l.Length, l.server.isolation, l.server.host, wall, teacherName, l.people.password)
	return l.work(ctx, v)
}

// work has everybody type and run, and takes the figures.
func (l *lesson) work(ctx context.Context, v *viewer) error {
	process := l.server.process
	cpuBefore, err := l.server.cpu()
	if err != nil {
		return err
	}
	typing, stopTyping := context.WithDeadline(ctx, v.start.Add(l.Length))
	defer stopTyping()
	patient, giveUp := context.WithDeadline(ctx, v.start.Add(l.Length+grace))
	defer giveUp()
	var working sync.WaitGroup
	working.Go(func() { v.scroll(typing) })
	for i, s := range l.students {
		working.Go(func() { s.editor.typeAll(patient, s.script, v.start) })
		working.Go(func() {
			first := l.RunEvery * time.Duration(2*i+1) / time.Duration(2*l.Students)
			for at := first; at < l.Length && sleep(patient, time.Until(v.start.Add(at))); at += l.RunEvery {
				s.run(patient, v.start)
			}
		})
	}
	if l.Meanwhile != nil {
		if err = l.Meanwhile(ctx, l.server); err != nil {
			giveUp()
		}
	}
	working.Wait()
	delays := v.finish(patient)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}

	f := Figures{Students: l.Students, Length: l.Length, ToWall: slices.Sorted(slices.Values(delays))}
	cpuAfter, cpuErr := l.server.cpu()
	if f.ServerCPU = cpuAfter; l.server.process == process {
		f.ServerCPU -= cpuBefore
	}
	f.ServerMemory, err = l.server.peakMemory()
	f.SandboxMemory = l.server.sandboxMemory()
	for _, s := range l.students {
		f.Edits += len(s.script.keys)
		f.Resent += s.editor.resent
		f.Runs, f.FailedRuns = append(f.Runs, s.runs...), append(f.FailedRuns, s.failedRuns...)
	}
	slices.Sort(f.Runs)
	l.figures = f
	return errors.Join(cpuErr, err)
}

// checkDrafts reads the data folder of the stopped server, so that nothing is answered from its memory.
func (l *lesson) checkDrafts(ctx context.Context) error {
	d, err := db.Open(ctx, l.server.data())
	if err != nil {
		return err
	}
	defer d.Close()
	drafts := draft.New(d, course.New(d))
	for _, s := range l.students {
		saved, err := drafts.Peek(ctx, s.id, l.people.exercise.ID)
		if err != nil {
			return fmt.Errorf("read a draft back: %w", err)
		}
		l.figures.Lost += lost(s.script, s.editor.opened, saved)
	}
	return nil
}

// lost counts the keys that a draft lacks. If it is not what the first keys made, all of them are lost.
func lost(s script, opened, saved draft.Snapshot) int {
	keys := int(saved.Version - opened.Version)
	if keys < 0 || keys > len(s.keys) || len(saved.Files) != 1 || saved.Files[0].Content.String() != opened.Files[0].Content.String()+s.text(keys) {
		return len(s.keys)
	}
	return len(s.keys) - keys
}
