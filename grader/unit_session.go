package grader

// A framework's runner reads its request from standard input before any of the
// student's code is loaded: a token, the file and the cases to run, one a line.
// No cases means all. It answers among the program's own output, with lines of
// the token, an event, and texts in hex:
//
//	ready                        the framework has started
//	start CASE TITLE
//	passed CASE
//	failed CASE MESSAGE DETAILS  likewise error, memory and skipped
//	broken MESSAGE DETAILS       an error outside any case
//	done
//
// A case passes by its own start and passed, and by nothing else.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
)

const (
	// While a framework starts, its limits are renewed this often, for this long.
	startupTick = 200 * time.Millisecond
	startupTime = 2 * time.Minute
	// maxReportLine is more than the longest line that a runner writes.
	maxReportLine = 256 << 10
	// maxCasesFound bounds a run that is not told its cases.
	maxCasesFound = 2000
)

// runCases runs all the cases in one process, and starts another for those
// that are left whenever one of them ends it.
func (t *trial) runCases(ctx context.Context, f *framework, steps unitSteps, tests []exercises.Test, run *fileRun) error {
	pending := slices.Clone(tests)
	for starved := 0; len(pending) > 0 && !t.fairness.futile(); {
		s := &caseSession{token: rand.Text(), run: run, wanted: map[string]bool{}, renew: make(chan struct{}, 1)}
		s.output.max = t.room
		cmd := t.fairness.timed(t.caseCommand(f, steps, pending[0]))
		request := s.token + "\n" + run.file + "\n"
		for i, test := range pending {
			if !test.IsWholeFile() && test.TimeLimit == pending[0].TimeLimit && (i == 0 || f.only == nil) {
				s.wanted[test.Unit.Case] = true
				request += test.Unit.Case + "\n"
			}
		}
		before := len(run.endings)
		exit, err := t.converseWithRunner(ctx, cmd, request, s, f.slowToStart)
		if err != nil {
			return err
		}
		if t.fairness.note(exit, s.current); exit.Starved {
			if starved++; starved == starvedTries {
				return errStarved
			}
		} else {
			s.settle(t.library.language.outcome(exit, cmd.Limits, s.output.String()), cmd.Limits, len(run.endings) > before)
		}
		if len(s.wanted) == 0 && !exit.Starved {
			return nil
		}
		pending = slices.DeleteFunc(pending, func(test exercises.Test) bool {
			_, ended := run.endings[test.Unit.Case]
			return ended
		})
	}
	return nil
}

func (t *trial) caseCommand(f *framework, steps unitSteps, test exercises.Test) vmm.Command {
	limits := f.limits(t.library.limits)
	if test.TimeLimit > 0 {
		limits.CPU, limits.Wall = test.TimeLimit, 0
	}
	args := slices.Clone(steps.run)
	if f.only != nil && !test.IsWholeFile() {
		args = slices.Insert(args, 1, f.only(test.Unit.Case))
	}
	// One stream keeps the program's output in its place between the reports.
	args = append([]string{"sh", "-c", `exec "$@" 2>&1`, "sh"}, args...)
	return vmm.Command{Args: args, Env: slices.Concat(t.library.env, steps.env), Limits: vmm.WithDefaults(limits), Isolated: true}
}

// converseWithRunner gives each case the limits afresh, and does not count the start of a slow framework.
func (t *trial) converseWithRunner(ctx context.Context, cmd vmm.Command, request string, s *caseSession, slowToStart bool) (vmm.Exit, error) {
	done, err := t.lease.Core(ctx)
	if err != nil {
		return vmm.Exit{}, err
	}
	defer done()
	cmd.Stdout = s
	p, err := t.lease.Start(ctx, cmd)
	if err != nil {
		return vmm.Exit{}, err
	}
	// A process that has ended takes no input and no new limits, and its exit says why.
	_, _ = p.Write([]byte(request))
	_ = p.CloseInput()
	tick := time.NewTicker(startupTick)
	defer tick.Stop()
	for deadline := time.Now().Add(vmm.Scale(startupTime)); ; {
		select {
		case <-p.Done():
			s.flush()
			return p.Wait()
		case <-s.renew:
			_ = p.Renew(ctx)
		case now := <-tick.C:
			if slowToStart && !s.ready.Load() && now.Before(deadline) {
				_ = p.Renew(ctx)
			}
		}
	}
}

// caseSession reads the output of one runner, and trusts none of it.
type caseSession struct {
	token string
	run   *fileRun
	// wanted is empty when all cases are.
	wanted map[string]bool
	ready  atomic.Bool
	renew  chan struct{}

	unread []byte
	// output is what was printed since the last case started or ended.
	output  clipped
	current string
	broken  ending
	done    bool
	// outOfMemory lists the cases that the runtime ended for that.
	outOfMemory []string
}

func (s *caseSession) Write(p []byte) (int, error) {
	s.unread = append(s.unread, p...)
	for {
		at := bytes.Index(s.unread, []byte(s.token))
		if at < 0 {
			// The end may be the start of a token.
			s.print(max(len(s.unread)-len(s.token), 0))
			return len(p), nil
		}
		s.print(at)
		line, rest, whole := bytes.Cut(s.unread[len(s.token):], []byte("\n"))
		if !whole && len(line) <= maxReportLine {
			return len(p), nil
		}
		s.unread = rest
		s.hear(strings.Split(strings.TrimPrefix(string(line), " "), " "))
	}
}

func (s *caseSession) print(n int) {
	_, _ = s.output.Write(s.unread[:n])
	s.unread = s.unread[n:]
}

func (s *caseSession) flush() {
	if !bytes.HasPrefix(s.unread, []byte(s.token)) {
		s.print(len(s.unread))
	}
}

var caseVerdicts = map[string]Verdict{"passed": Passed, "failed": WrongAnswer, "error": RuntimeError, "memory": MemoryLimit, "skipped": notRun.verdict}

func (s *caseSession) hear(words []string) {
	var texts [3]string
	for i, word := range words[1:min(len(words), 1+len(texts))] {
		data, _ := hex.DecodeString(word)
		texts[i] = string(data)
	}
	event, name := words[0], texts[0]
	_, ended := s.run.endings[name]
	isWanted := s.wanted[name] || len(s.wanted) == 0 && len(s.run.started) < maxCasesFound
	switch {
	case event == "ready" && !s.ready.Swap(true):
		s.afresh()
	case event == "start" && s.current == "" && isWanted && !ended:
		s.current, s.output = name, clipped{max: s.output.max}
		s.run.started = append(s.run.started, exercises.Case{Unit: exercises.Unit{File: s.run.file, Case: name}, Title: texts[1]})
		s.afresh()
	case caseVerdicts[event] != "" && name == s.current && name != "":
		e := ending{verdict: caseVerdicts[event], message: texts[1], details: texts[2]}
		switch event {
		case "skipped":
			e = notRun
		case "memory":
			s.outOfMemory = append(s.outOfMemory, name)
		}
		s.end(e)
	case event == "broken" && s.broken.verdict == "":
		s.broken = ending{verdict: RuntimeError, message: "The test could not start: " + texts[0], details: texts[1], printed: s.output.String()}
	case event == "done":
		s.done = true
	}
}

func (s *caseSession) afresh() {
	select {
	case s.renew <- struct{}{}:
	default:
	}
}

func (s *caseSession) end(e ending) {
	e.printed = s.output.String()
	s.run.endings[s.current] = e
	s.current, s.output = "", clipped{max: s.output.max}
}

// settle accounts for the cases that an ended process left without a report.
func (s *caseSession) settle(o Outcome, limits vmm.Limits, progressed bool) {
	for _, name := range s.outOfMemory {
		e := s.run.endings[name]
		e.message = "The program " + limitReason(vmm.MemoryLimit, limits) + "."
		s.run.endings[name] = e
	}
	switch {
	case s.current != "" && progressed && o.Verdict == MemoryLimit && len(s.wanted) > 0:
		// Earlier cases may have used the memory, so this one gets a process of its own.
		return
	case s.current != "":
		s.end(cutShort(o, "the test had finished"))
		return
	case s.done && s.broken.verdict == "" && o.Success:
		s.broken = notRun
	case !s.done && progressed && len(s.wanted) > 0:
		return
	}
	fallback := cutShort(o, "the test had finished")
	if o.Message == "" && !o.Success {
		fallback.details = s.output.String()
	} else {
		fallback.printed = s.output.String()
	}
	s.run.stopped = cmp.Or(s.broken, fallback)
	for name := range s.wanted {
		s.run.endings[name] = s.run.endingOf(name)
	}
}
