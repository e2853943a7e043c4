package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/trace"
)

const (
	// MaxQuestion bounds a question's text and instructions together, in bytes.
	MaxQuestion = 64 << 10
	// maxTurnRuns is how many of one reply's programs are run.
	maxTurnRuns = 4
)

// Question is what Ask works on.
type Question struct {
	Text string
	// Instructions are added to the system prompt, and so must be the caller's own.
	Instructions string
	// History is the conversation so far, and Artefacts what it left in /output. An Answer has both.
	History   []Message
	Artefacts []File
	Kit
	// Temperature, if not nil, takes the place of the operator's.
	Temperature *float64
	// Direct offers the tools themselves in place of execute_code, for comparison.
	Direct bool
	// OnEvent, if not nil, is told of progress, on the caller's goroutine.
	OnEvent func(Event)
}

// EventKind says what an Event tells of.
type EventKind string

// The kinds of event.
const (
	// Said has a piece of the model's reply as its Text, and Retrying why that reply starts again.
	Said     EventKind = "said"
	Retrying EventKind = "retrying"
	// Running and Ran have a Run, before and after. Running's Text is that of the reply which asked for it.
	Running EventKind = "running"
	Ran     EventKind = "ran"
	// Reminded says that the reply was sent back, because no code had run.
	Reminded EventKind = "reminded"
)

// Event is progress on a question.
type Event struct {
	Kind EventKind
	Text string
	Run  Run
}

// Answer is how far Ask got, even when it fails.
type Answer struct {
	Text string
	// Checked says that the model had seen a run succeed and print or save something. Without it, Text is only its word.
	Checked bool
	// Cut says that Text ran into the bound on tokens.
	Cut       bool
	Runs      []Run
	Artefacts []File
	// Turns counts the model's replies.
	Turns   int
	History []Message
}

// Check refuses a question that is empty, malformed or too large.
func (q Question) Check() error {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return invalidf("The question is empty.")
	case len(q.Text)+len(q.Instructions) > MaxQuestion:
		return tooLargef("The question is over the limit of %d KB. Give data as an input file.", MaxQuestion>>10)
	case q.Temperature != nil && (*q.Temperature < 0 || *q.Temperature > 2):
		return invalidf("The temperature must be from 0 to 2.")
	}
	return q.Kit.Check()
}

// Ask has the model write code and read what it printed, until it answers in words or runs out of steps.
func (t *Task) Ask(ctx context.Context, q Question) (Answer, error) {
	if !t.assistant.On() {
		return Answer{}, ErrOff
	}
	if err := q.Check(); err != nil {
		return Answer{}, err
	}
	l := &loop{Task: t, q: q}
	l.History, l.Artefacts = append(slices.Clone(q.History), Message{Role: FromUser, Text: q.Text}), q.Artefacts
	err := l.converse(ctx)
	return l.Answer, err
}

// loop is a question in progress.
type loop struct {
	*Task
	Answer
	q        Question
	reminded bool
}

func (l *loop) converse(ctx context.Context) error {
	steps := l.assistant.config.Steps
	for {
		reply, err := l.hear(ctx)
		if err != nil {
			return err
		}
		l.Turns++
		l.History = append(l.History, reply.message())
		written, hasCode := l.codeIn(reply.Text)
		switch {
		case len(reply.calls) == 0 && !hasCode && (len(l.Runs) > 0 || l.Checked || l.reminded || l.Turns == steps):
			l.Text, l.Cut = l.withOutput(reply.Text), reply.Cut
			return nil
		case l.Turns == steps:
			return unavailablef("The model had no answer at the limit of %d steps.", steps)
		case len(reply.calls) > 0:
			err = l.answerCalls(ctx, reply)
		case hasCode:
			var report string
			report, err = l.run(ctx, written, reply.Text)
			l.History = append(l.History, Message{Role: FromUser, Text: report})
		default:
			l.reminded = true
			l.tell(Event{Kind: Reminded})
			l.History = append(l.History, Message{Role: FromUser, Text: strings.TrimSpace(reminder)})
		}
		if err != nil {
			return err
		}
	}
}

func (l *loop) tell(event Event) {
	if l.q.OnEvent != nil {
		l.q.OnEvent(event)
	}
}

func (l *loop) hear(ctx context.Context) (Reply, error) {
	blocks := l.assistant.client.noTools.Load()
	system, err := l.q.system(blocks, l.assistant.online(l.q.Kit))
	if err != nil {
		return Reply{}, err
	}
	p := Prompt{
		System: system, Messages: l.History, Temperature: l.q.Temperature,
		OnText:  func(text string) { l.tell(Event{Kind: Said, Text: text}) },
		OnRetry: func(why string) { l.tell(Event{Kind: Retrying, Text: why}) },
	}
	if l.q.Direct {
		p.tools = l.q.Tools
	} else if !blocks {
		p.tools = []Tool{executeCode}
	}
	reply, err := l.Complete(ctx, p)
	if errors.Is(err, errNoTools) && !l.q.Direct {
		return l.hear(ctx) // once, since the next offers none
	}
	return reply, err
}

// codeIn finds code that a model wrote out instead of calling the tool. Once a run has succeeded,
// a model that has the tool, or repeats itself, is taken to be quoting.
func (l *loop) codeIn(text string) (Block, bool) {
	if l.q.Direct || l.Checked && !l.assistant.client.noTools.Load() {
		return Block{}, false
	}
	written, ok := writtenCode(text)
	_, quoted := l.ranWell(written)
	return written, ok && !quoted
}

func (l *loop) ranWell(code Block) (Run, bool) {
	for _, r := range l.Runs {
		if r.Success && strings.TrimSpace(r.Code) == strings.TrimSpace(code.Code) {
			return r, true
		}
	}
	return Run{}, false
}

// withOutput completes the answer of a small model that repeats its code and leaves out what that printed.
func (l *loop) withOutput(text string) string {
	written, _ := writtenCode(text)
	run, _ := l.ranWell(written)
	output := strings.TrimSpace(run.Stdout)
	if strings.Contains(strings.Replace(text, strings.TrimSpace(run.Code), "", 1), output) {
		return text
	}
	return text + "\n\n" + strings.TrimSpace(Quote("Output", trace.Clip(output, maxReport)))
}

// writtenCode takes a tool call that came as text, or else the first block in a language that can run.
func writtenCode(text string) (Block, bool) {
	if at := strings.Index(text, "{"); at >= 0 {
		var asText struct {
			Name                  string
			Arguments, Parameters Block
		}
		if json.NewDecoder(strings.NewReader(text[at:])).Decode(&asText) == nil && asText.Name == executeCode.Name {
			return cmp.Or(asText.Arguments, asText.Parameters), true
		}
	}
	for _, block := range CodeBlocks(text) {
		if _, err := CheckCode(block.Language, block.Code); err == nil && block.Language != "" {
			return block, true
		}
	}
	return Block{}, false
}

func (l *loop) answerCalls(ctx context.Context, reply Reply) error {
	for i, c := range reply.calls {
		var report string
		var code Block
		var err error
		switch {
		case l.q.Direct:
			report = l.callDirectly(ctx, c)
		case c.name != executeCode.Name:
			report = l.refuse(trace.Tool, c.name, c.arguments, invalidf("There is no tool named %.80q. The only one is execute_code, whose code can use call_tool.", c.name))
		case json.Unmarshal([]byte(c.arguments), &code) != nil:
			report = l.refuse(trace.Run, c.name, c.arguments, invalidf("The arguments are not a JSON object with the strings language and code, or were cut short. Nothing ran."))
		case i >= maxTurnRuns:
			report = l.refuse(trace.Run, code.Language, code.Code, tooLargef("Only %d programs are run for one reply.", maxTurnRuns))
		default:
			report, err = l.run(ctx, code, reply.Text)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		l.History = append(l.History, Message{Role: fromTool, Text: report, answers: c.id})
	}
	return nil
}

// refuse records a call that was not made, and returns what to tell the model.
func (l *loop) refuse(kind trace.StepKind, name, input string, why error) string {
	l.Record(kind, name, input, "", time.Now(), why)
	return "Error: " + Shown(why)
}

func (l *loop) callDirectly(ctx context.Context, c call) string {
	ctx, cancel := context.WithTimeout(ctx, l.assistant.config.ToolTime)
	defer cancel()
	result, err := l.callTool(ctx, l.q.Kit, c.name, json.RawMessage(cmp.Or(c.arguments, "{}")))
	if err != nil {
		return "Error: " + Shown(err)
	}
	l.Checked = true
	return trace.Clip(string(result), maxReport)
}

// run returns what to tell the model, which includes its own mistakes.
func (l *loop) run(ctx context.Context, code Block, said string) (string, error) {
	language, err := CheckCode(code.Language, code.Code)
	if err != nil {
		return l.refuse(trace.Run, code.Language, code.Code, err), nil
	}
	run := Run{Language: language, Code: code.Code, Artefacts: l.Artefacts}
	l.tell(Event{Kind: Running, Text: said, Run: run})
	if run, err = l.execute(ctx, run, l.q.Kit); classroom.CodeOf(err) == classroom.Invalid { // The host lacks that language.
		return "Error: " + Shown(err), nil
	} else if err != nil {
		return "", err
	}
	l.tell(Event{Kind: Ran, Run: run})
	report := run.report()
	l.Checked = l.Checked || run.Success && (run.Stdout != "" || len(run.Artefacts) > 0)
	l.Artefacts, run.Artefacts = run.Artefacts, nil
	run.Stdout, run.Stderr = trace.Clip(run.Stdout, 8*maxReport), trace.Clip(run.Stderr, 8*maxReport)
	l.Runs = append(l.Runs, run)
	return report, nil
}
