package grader

import (
	"bytes"
	"context"
	"sync"
	"syscall"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
)

// idleGrace is added to the program's wall time for one wait, in which the interactor may have to start.
const idleGrace = 2 * time.Second

// interact runs b and the interactor, each reading what the other prints.
func (j *judge) interact(ctx context.Context, b *build, test exercises.Test) (attempt, error) {
	c := j.trial.checker
	theirs, err := c.begin(ctx, test, j.compareOf(test).Args, vmm.Typed)
	if err != nil {
		return attempt{}, err
	}
	// Typed input uses up no wall time, so neither pays for the other's slowness
	// or the host's. Idle ends it where each waits for the other.
	ours := j.trial.fairness.timed(b.warmed(commandFor(b, vmm.Piped, test)))
	ours.Input, ours.Limits.Idle = vmm.Typed, ours.Limits.Wall+idleGrace
	var relays sync.WaitGroup
	defer relays.Wait()
	ctx, cancel := context.WithTimeoutCause(ctx, vmm.Scale(ours.Limits.Patience()+theirs.Limits.Patience()), errStarved)
	defer cancel()

	talk := &conversation{text: clipped{max: j.room}}
	toJudge, toProgram := newRelay(talk, "program: "), newRelay(talk, "judge:   ")
	stderr, theirStderr := &clipped{max: maxErrorText}, &clipped{max: maxTestText}
	ours.Stdout, ours.Stderr, theirs.Stdout, theirs.Stderr = toJudge, stderr, toProgram, theirStderr
	theirs.Closed = sync.OnceFunc(func() { close(toProgram.closed) })
	interactor, err := c.lease.Start(ctx, theirs)
	if err != nil {
		return attempt{}, err
	}
	program, err := j.lease.Start(ctx, ours)
	if err != nil {
		return attempt{}, err
	}
	// Unless the interactor closes its output, neither sees the end of its input before
	// it is known which ended first, and so caused whatever the other then does.
	decided := make(chan struct{})
	relays.Go(func() { toJudge.carry(program, interactor, decided) })
	relays.Go(func() { toProgram.carry(interactor, program, decided) })
	var rejectedFirst bool
	select {
	case <-program.Done():
	case <-interactor.Done():
		if theirExit, _ := interactor.Wait(); theirExit.Code != exitAccepted {
			rejectedFirst = true
			_ = program.Signal(ctx, syscall.SIGKILL) // Wait reports a sandbox that is gone
		}
	}
	close(decided)
	exit, err := program.Wait()
	if err != nil {
		return attempt{}, err
	}
	// No ruling can help a program that met a limit, and it may have left a flood of questions to be answered.
	hopeless := !rejectedFirst && exit.Limit != "" && exit.Limit != vmm.WallLimit && !hasEnded(interactor)
	if hopeless {
		_ = interactor.Signal(ctx, syscall.SIGKILL) // Wait reports a sandbox that is gone
	}
	theirExit, err := interactor.Wait()
	if err != nil {
		return attempt{}, err
	}
	if exit.Starved {
		return attempt{}, errStarved
	}
	var ruled ruling
	if !hopeless {
		if ruled, err = c.rule(ctx, test, theirExit, theirStderr.String()); err != nil {
			return attempt{}, err
		}
	}
	if rejectedFirst {
		exit.Code, exit.Signal, exit.Limit = 0, 0, ""
	}
	a := j.ended(ours, exit, stderr.String())
	if exit.Limit == vmm.WallLimit {
		a.outcome.Message = "The program kept the judge waiting. Does it flush its output after each line, and read only what the judge sends?"
	}
	a.ruling, a.matches, a.output = ruled, ruled.accepted, talk.text.String()
	a.transcript = a.output
	return a, a.compareFiles(exercises.Compare{}, test)
}

func hasEnded(p *vmm.Process) bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// conversation is what both sides printed, with the speaker before each line.
type conversation struct {
	mu   sync.Mutex
	text clipped
	// open is the speaker whose line is unfinished, or "".
	open string
}

func (c *conversation) add(speaker string, said []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for line := range bytes.Lines(said) {
		if c.open != speaker && c.open != "" {
			_, _ = c.text.Write([]byte("\n"))
		}
		if c.open != speaker {
			_, _ = c.text.Write([]byte(speaker))
		}
		_, _ = c.text.Write(line)
		if c.open = speaker; bytes.HasSuffix(line, []byte("\n")) {
			c.open = ""
		}
	}
}

// relay takes one process's output to another. Writing to it never blocks, or two
// that both only print would stall the host too. The output limit bounds what it holds.
type relay struct {
	talk    *conversation
	speaker string
	filled  chan struct{}
	// closed ends the output of a process that runs on.
	closed chan struct{}

	mu      sync.Mutex
	pending []byte
}

func newRelay(talk *conversation, speaker string) *relay {
	return &relay{talk: talk, speaker: speaker, filled: make(chan struct{}, 1), closed: make(chan struct{})}
}

func (r *relay) Write(p []byte) (int, error) {
	r.talk.add(r.speaker, p)
	r.mu.Lock()
	r.pending = append(r.pending, p...)
	r.mu.Unlock()
	select {
	case r.filled <- struct{}{}:
	default:
	}
	return len(p), nil
}

// carry returns once the output of from has ended and to has been given the end of its input.
func (r *relay) carry(from, to *vmm.Process, mayEnd <-chan struct{}) {
	for ended := false; !ended; {
		select {
		case <-r.filled:
		case <-r.closed:
			ended, mayEnd = true, r.closed
		case <-from.Done():
			ended = true
		}
		r.mu.Lock()
		said := r.pending
		r.pending = nil
		r.mu.Unlock()
		_, _ = to.Write(said) // a process need not read its input
	}
	<-mayEnd
	_ = to.CloseInput()
}
