// Package fleet spreads grading and sandboxes over workers on other hosts. A
// Fleet is the server's end, and a Worker the other.
//
// Each worker reports every moment, and the server's answer says whether it may
// work. A job is announced by a ticket in a JetStream work queue. A worker with
// room takes a ticket and dials the server, and the job and its result cross that
// remote.Link. So NATS stores no program, a job may be of any size, a ticket that
// is delivered twice is honoured once, and a worker that the server has given up
// on has no way left to answer. Remembering what is still to be graded is left to the caller.
package fleet

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote/bus"
)

// DefaultPatience is how long a silence lasts before the other end counts as lost.
const DefaultPatience = 10 * time.Second

// The subjects, under the bus's prefix.
const (
	reportSubject   = "report"
	claimSubject    = "claim"
	controlSubject  = "control"
	templateSubject = "template"
	lendSubject     = "lend" // and the worker's id
	jobsSubject     = "jobs" // and the lane
)

// Grading that somebody is watching has a lane of its own, so that it waits for no submission.
const (
	watchedLane = "watched"
	batchLane   = "batch"
)

func laneOf(priority pool.Priority) string {
	if priority <= pool.Check {
		return watchedLane
	}
	return batchLane
}

func streamName(b *bus.Bus) string { return b.Prefix + "_jobs" }

// Facts are what a worker must have in common with the server, such as the build and each toolchain, by name.
type Facts map[string]string

// objection says how theirs differ, or is empty. A worker may have more than the server.
func (ours Facts) objection(theirs Facts) string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		if have, ok := theirs[name]; !ok {
			found = append(found, fmt.Sprintf("it has no %s, and the server's is %s", name, ours[name]))
		} else if have != ours[name] {
			found = append(found, fmt.Sprintf("its %s is %s, and the server's is %s", name, oneLine(have, 200), ours[name]))
		}
	}
	return strings.Join(found, "; ")
}

// oneLine makes a worker's words fit for a log, a table or a terminal.
func oneLine(text string, most int) string {
	words := strings.FieldsFunc(fmt.Sprintf("%.*s", most, text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}

// report and answer pass between different builds too, so no field may change its meaning.
type report struct {
	// ID is new each time that a worker starts.
	ID, Name   string
	Facts      Facts
	Weaknesses []string
	// Fault says why its sandboxes do not work.
	Fault             string
	Draining, Stopped bool
	Load
}

type answer struct {
	Objection string
	Drain     bool
	Patience  time.Duration
}

// Load is how busy a worker is.
type Load struct {
	// Jobs are being graded, and Slots is how many submissions may be at once.
	Jobs, Slots int
	// Sandboxes are lent to the server, for editors and the APIs.
	Sandboxes int
	// Waiting counts those in line there, for a sandbox or a core.
	Waiting int
	// Memory is what all its sandboxes use, and Budget what they may, in bytes.
	Memory, Budget int64
}

// plausible keeps one worker's figures from spoiling the sums of all.
func (l Load) plausible() Load {
	count := func(n int) int { return min(max(n, 0), 1<<20) }
	size := func(n int64) int64 { return min(max(n, 0), 1<<50) }
	return Load{
		Jobs: count(l.Jobs), Slots: min(count(l.Slots), MaxSlots), Sandboxes: count(l.Sandboxes), Waiting: count(l.Waiting),
		Memory: size(l.Memory), Budget: size(l.Budget),
	}
}

// claim opens a link, and is answered with an order.
type claim struct{ Worker, Ticket string }

// order has no Job if the ticket is spent, or if Later says that this worker may not have it.
type order struct {
	Later    bool
	Job      *grader.Job
	Owner    string
	Priority pool.Priority
	Defaults Defaults
}

// Defaults are the server's limits, which hold on every worker.
type Defaults struct {
	Limits   vmm.Limits
	TestTime time.Duration
}

// outcome answers an order. Kind tells an error's type, and is empty beside a Result.
type outcome struct {
	Result      grader.Result
	Kind, Error string
}

const (
	inputKind   = "input"
	checkerKind = "checker"
	// unableKind is the worker's own trouble, so another may do better.
	unableKind = "unable"
	failedKind = "failed"
)

// errUnable is a worker's failure that says nothing about the job.
var errUnable = errors.New("the worker did not finish")

func outcomeOf(result grader.Result, err error) outcome {
	if err == nil {
		return outcome{Result: result}
	}
	if input, ok := errors.AsType[grader.InputError](err); ok {
		return outcome{Kind: inputKind, Error: string(input)}
	}
	if checker, ok := errors.AsType[grader.CheckerError](err); ok {
		return outcome{Kind: checkerKind, Error: string(checker)}
	}
	if errors.Is(err, pool.ErrBusy) || errors.Is(err, pool.ErrClosed) {
		return outcome{Kind: unableKind, Error: err.Error()}
	}
	return outcome{Kind: failedKind, Error: err.Error()}
}

func (o outcome) err(worker string) error {
	switch o.Kind {
	case "":
		return nil
	case inputKind:
		return grader.InputError(o.Error)
	case checkerKind:
		return grader.CheckerError(o.Error)
	case unableKind:
		return fmt.Errorf("%w: %s", errUnable, oneLine(o.Error, maxReason))
	}
	return fmt.Errorf("on the worker %s: %s", worker, oneLine(o.Error, maxReason))
}
