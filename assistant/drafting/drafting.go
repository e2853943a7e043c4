// Package drafting has a model write an exercise from an instructor's sentence.
// It works the library as the instructor would, with their rights: it fills in
// the tests from the solution, saves and checks. It never publishes.
package drafting

import (
	"cmp"
	"context"
	_ "embed" // for the prompt
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/classroom/errand"
	"sparkler/classroom/trace"
	"sparkler/exercises"
	"sparkler/grader"
)

const (
	// MaxRounds is how often the model may try.
	MaxRounds      = 4
	maxReplyTokens = 3000
	maxFaults      = 8
)

//go:embed system.txt
var system string

// Report is how a draft stands.
type Report struct {
	Language string `json:"language"`
	// Doing is what the round after Rounds is at, while the work goes on.
	Doing  string  `json:"doing"`
	Rounds []Round `json:"rounds"`
	// Slug and Title are the exercise's in the library, once the model has written one.
	Slug  string `json:"slug"`
	Title string `json:"title"`
	// Faults are those of what the library holds.
	Faults  []string `json:"faults"`
	TraceID int64    `json:"trace_id"`
}

// Round is one try. One with no Faults is the last.
type Round struct {
	Faults []string `json:"faults"`
}

// Drafter is a server's writer of exercises. The caller keeps and closes its parts.
type Drafter struct {
	Assistant *assistant.Assistant
	Library   *authoring.Library
	Courses   *course.Catalog
	Grader    *grader.Grader
	Desk      *errand.Desk[Report]
}

// Start begins a draft for one of a course's instructors, and returns its errand's id.
func (d *Drafter) Start(ctx context.Context, who account.Person, courseID int64, wish, language string) (int64, error) {
	in, err := d.Courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	if !d.Assistant.On() {
		return 0, assistant.ErrOff
	}
	if !slices.ContainsFunc(d.Grader.Languages(), func(l grader.Language) bool { return l.ID == language && l.Available }) {
		return 0, classroom.Errorf(classroom.Invalid, "This server cannot run %.40q, so a draft in it could not be checked.", language)
	}
	return d.Desk.Start(ctx, who, in.ID, wish, func(ctx context.Context, wish string, keep func(Report) error) error {
		w := &writing{Drafter: d, who: who, courseID: in.ID, keep: keep, report: Report{Language: language}}
		w.task = d.Assistant.Begin(assistant.About{Kind: "draft", Who: who, CourseID: in.ID, Title: wish})
		err := w.write(ctx, wish)
		w.report.TraceID = w.task.End(ctx, err)
		if kept := w.progress(""); err == nil {
			return kept
		}
		return err
	})
}

// writing is one draft in progress.
type writing struct {
	*Drafter
	who      account.Person
	courseID int64
	task     *assistant.Task
	keep     func(Report) error
	report   Report
	// document is what the library holds, once report has a Slug.
	document authoring.Document
}

func (w *writing) progress(doing string) error {
	w.report.Doing = doing
	return w.keep(w.report)
}

func (w *writing) write(ctx context.Context, wish string) error {
	language := w.report.Language
	first := assistant.Message{Role: assistant.FromUser, Text: fmt.Sprintf("Language: %s, in the one file %s.\nThe teacher wants: %s", language, exercises.MainFile(language), wish)}
	messages := []assistant.Message{first}
	for range MaxRounds {
		if err := w.progress("The model is writing"); err != nil {
			return err
		}
		reply, err := w.task.Complete(ctx, assistant.Prompt{System: system, Messages: messages, MaxTokens: maxReplyTokens})
		if err != nil {
			return err
		}
		faults, err := w.judge(ctx, reply)
		if err != nil {
			return err
		}
		if w.report.Rounds = append(w.report.Rounds, Round{faults}); len(faults) == 0 {
			return nil
		}
		// Only the latest try goes back, so that a small model's context holds it.
		messages = []assistant.Message{first, {Role: assistant.FromModel, Text: reply.Text}, {
			Role: assistant.FromUser,
			Text: assistant.Quote("faults of your draft", strings.Join(faults, "\n")) + "\nMend these faults, and reply with the whole JSON object again.",
		}}
	}
	if w.report.Slug == "" {
		return classroom.Errorf(classroom.Unavailable, "In %d tries the model wrote nothing that could be read as an exercise. Try other words, or a stronger model.", MaxRounds)
	}
	return nil
}

// judge puts what a reply proposes in the library, and returns its faults.
func (w *writing) judge(ctx context.Context, reply assistant.Reply) ([]string, error) {
	p, err := readProposal(reply.Text)
	if err != nil && reply.Cut {
		return []string{"The reply was too long, and was cut off."}, nil
	} else if err != nil {
		return []string{fmt.Sprintf("The reply cannot be read: %.300v.", err)}, nil
	}
	if w.report.Slug == "" {
		slug, err := w.Library.Create(ctx, w.who, w.courseID, p.Title, w.report.Language)
		if classroom.CodeOf(err) == classroom.Invalid {
			return []string{err.Error()}, nil
		} else if err != nil {
			return nil, err
		}
		w.report.Slug, w.report.Title = slug, p.Title
		if w.document, err = w.Library.Open(ctx, w.who, w.courseID, slug, 0); err != nil {
			return nil, err
		}
	}
	w.report.Faults = []string{"It has not been checked."}
	if err := w.progress("Running the solution, and checking the draft"); err != nil {
		return nil, err
	}
	began := time.Now()
	faults, err := w.check(ctx, p)
	faults = faults[:min(len(faults), maxFaults)]
	w.task.Record(trace.Run, "check", p.Solution, strings.Join(faults, "\n"), began, err)
	if err == nil {
		w.report.Title, w.report.Faults = p.Title, faults
	}
	return faults, err
}

func (w *writing) check(ctx context.Context, p proposal) ([]string, error) {
	d, slug := p.over(w.document), w.report.Slug
	outputs, _, err := w.Library.Outputs(ctx, w.who, w.courseID, slug, d)
	if err != nil {
		return nil, err
	}
	crashes := fill(d.Tests, outputs)
	// What kept the solution from being run keeps the document from being a version too, and it stays as unsaved work.
	saved, err := w.Library.Save(ctx, w.who, w.courseID, slug, d)
	if err != nil {
		return nil, err
	}
	faults := slices.Concat(crashes, p.lacks(d.Tests))
	if len(saved.Problems) > 0 {
		for i := 0; i < len(saved.Problems) && len(crashes) == 0; i++ {
			faults = append(faults, fmt.Sprintf("%s: %s.", cmp.Or(saved.Problems[i].Place, "The exercise"), saved.Problems[i].Message))
		}
		return faults, nil
	}
	w.document.Base = saved.Version
	state, err := w.Library.Check(ctx, w.who, w.courseID, slug)
	if err == nil && state.Check != nil && !state.Check.Passed() && len(crashes) == 0 {
		faults = append(faults, fmt.Sprintf("The check fails: %s.", state.Check.Problem))
	}
	return faults, err
}
