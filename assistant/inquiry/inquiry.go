// Package inquiry answers the staff's questions about their course with code that
// a model writes. Its tools only read, in that one course, and through the same
// methods as the pages, so they show what the asker may see and no more.
package inquiry

import (
	"context"
	_ "embed" // for the prompt
	"strings"

	"sparkler/assistant"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/errand"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/marking"
	"sparkler/classroom/submission"
	"sparkler/classroom/trace"
)

// maxShown is the most bytes that are kept of what one run printed.
const maxShown = 20_000

//go:embed instructions.txt
var instructions string

// Report is an answer with the code that gave it.
type Report struct {
	Answer string `json:"answer"`
	// Cut says that Answer ran into the bound on tokens.
	Cut bool `json:"cut"`
	// Grounded says that code ran to its end and read the course. Without that, the answer is the model's guess.
	Grounded bool  `json:"grounded"`
	Runs     []Run `json:"runs"`
	TraceID  int64 `json:"trace_id"`
}

// Run is a program of the model's.
type Run struct {
	Code   string `json:"code"`
	Output string `json:"output"`
	Failed bool   `json:"failed"`
}

// Clerk is a server's answerer of questions. The caller keeps and closes its parts.
type Clerk struct {
	Assistant   *assistant.Assistant
	Courses     *course.Catalog
	Grades      *gradebook.Book
	Marks       *marking.Store
	Submissions *submission.Queue
	Desk        *errand.Desk[Report]
}

// Start begins an answer for one of a course's staff, and returns its errand's id.
func (c *Clerk) Start(ctx context.Context, who account.Person, courseID int64, question string) (int64, error) {
	in, err := c.Courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	if !c.Assistant.On() {
		return 0, assistant.ErrOff
	}
	return c.Desk.Start(ctx, who, in.ID, question, func(ctx context.Context, question string, keep func(Report) error) error {
		task := c.Assistant.Begin(assistant.About{Kind: "inquiry", Who: who, CourseID: in.ID, Title: question, OfClass: true})
		v := &view{Clerk: c, who: who, courseID: in.ID}
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		var report Report
		answer, err := task.Ask(ctx, assistant.Question{
			Text: question, Instructions: instructions, Kit: assistant.Kit{Tools: v.tools(), Offline: true},
			OnEvent: func(e assistant.Event) {
				if e.Kind == assistant.Ran {
					output := trace.Clip(strings.TrimSpace(e.Run.Stdout+"\n"+e.Run.Stderr), maxShown)
					report.Runs = append(report.Runs, Run{Code: e.Run.Code, Output: output, Failed: !e.Run.Success})
					if err := keep(report); err != nil {
						stop(err)
					}
				}
			},
		})
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		report.Answer, report.Cut, report.Grounded = answer.Text, answer.Cut, answer.Checked && v.read.Load()
		// The erasure of a student takes the errand along, and no trace may bring their name back.
		if err := keep(report); err != nil {
			return err
		}
		report.TraceID = task.End(ctx, err)
		if kept := keep(report); err == nil {
			return kept
		}
		return err
	})
}
