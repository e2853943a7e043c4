// Package tutor answers a student's question about their code with a nudge. The
// model is given only what the student can see, without names, and its reply is
// shown only once the code in it has been graded. Who may ask, and how often, is
// left to package tutoring.
package tutor

import (
	"context"
	"strings"
	"time"
	"unicode"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/errand"
	"sparkler/classroom/tutoring"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

const (
	patience       = 5 * time.Minute
	maxReplyTokens = 400
	// maxReplyBytes is for a server that ignores maxReplyTokens.
	maxReplyBytes = 8 << 10
)

var errNonsense = classroom.Errorf(classroom.Unavailable, "The tutor’s model gave an answer that made no sense. Try again.")

// Tutor is a server's tutor. The caller keeps and closes its parts.
type Tutor struct {
	Assistant *assistant.Assistant
	Store     *tutoring.Store
	Courses   *course.Catalog
	Grader    *grader.Grader
	Crew      *errand.Crew
}

// Offered reports whether somebody has a tutor in an exercise that they have reached.
func (t *Tutor) Offered(ctx context.Context, who account.Person, e course.Exercise) (bool, error) {
	if !t.Assistant.On() {
		return false, nil
	}
	return t.Store.Offered(ctx, who, e)
}

// Ask takes a question about a program, and returns at once. The answer, or why
// there is none, turns up in the asker's conversation.
func (t *Tutor) Ask(ctx context.Context, who account.Person, e course.Exercise, question string, source course.Source) error {
	if !t.Assistant.On() {
		return assistant.ErrOff
	}
	files, err := e.Files(source)
	if err != nil {
		return err
	}
	turn, err := t.Store.Begin(ctx, who, e, question)
	if err != nil {
		return err
	}
	_, err = t.Crew.Go(patience, func(ctx context.Context) error {
		task := t.Assistant.Begin(assistant.About{Kind: "tutor", Who: who, CourseID: e.CourseID, Title: e.Title})
		answer, err := t.answer(ctx, task, turn, files)
		task.End(ctx, err)
		if err != nil {
			return err
		}
		return turn.Finish(context.WithoutCancel(ctx), answer, int64(task.Tokens().Total()))
	}, func(failure string) {
		if failure != "" {
			turn.Fail(failure)
		}
	})
	if err != nil {
		turn.Fail(err.Error())
	}
	return err
}

func (t *Tutor) answer(ctx context.Context, task *assistant.Task, turn *tutoring.Turn, files []exercises.File) (answer tutoring.Exchange, err error) {
	// Content lacks the hidden tests, whoever asks.
	seen, owner := turn.Exercise.Content, turn.Asker.Owner()
	var result grader.Result
	if len(seen.Tests) > 0 {
		began := time.Now()
		result, err = t.Grader.Grade(ctx, owner, pool.Check, grader.NewJob(seen, files).For(owner))
		record(task, "visible tests", files, result, began, err)
		if err != nil {
			return answer, err
		}
	}
	if answer.Work, err = describeWork(seen, files, result.ForStudent()); err != nil {
		return answer, err
	}
	own, others, err := turn.Names(ctx)
	if err != nil {
		return answer, err
	}
	prompt, names, err := promptFor(turn.Conversation, answer.Work, own, others)
	if err != nil {
		return answer, err
	}
	reply, err := task.Complete(ctx, prompt)
	if err != nil {
		return answer, err
	}
	text := strings.TrimSpace(strings.ReplaceAll(names.restore(reply.Text), "\r\n", "\n"))
	if !makesSense(text) {
		return answer, errNonsense
	}
	if reply.Cut {
		text += " …"
	}
	whole, err := t.Courses.Version(ctx, turn.Exercise.VersionID)
	if err != nil {
		return answer, err
	}
	g := guard{exercise: whole, files: files, grade: func(ctx context.Context, job grader.Job) (grader.Result, error) {
		began := time.Now()
		result, err := t.Grader.Grade(ctx, owner, pool.Batch, job.For(owner))
		record(task, "code of the reply", job.Program.Files, result, began, err)
		return result, err
	}}
	if answer.Reply, answer.Withheld = g.screen(ctx, text, turn.Exchanges...); answer.Withheld != "" {
		answer.Original = text
	}
	return answer, nil
}

// makesSense turns away what is plainly no reply: one without words, of bytes that are no text, or that goes round in circles.
func makesSense(reply string) bool {
	garbled := func(r rune) bool { return r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r) }
	if len(reply) > maxReplyBytes || !strings.ContainsFunc(reply, unicode.IsLetter) || strings.ContainsFunc(reply, garbled) {
		return false
	}
	words, distinct := strings.Fields(reply), map[string]bool{}
	for _, word := range words {
		distinct[word] = true
	}
	return len(distinct)*8 >= len(words)
}
