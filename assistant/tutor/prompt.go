package tutor

import (
	_ "embed" // for the prompts
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	"sparkler/assistant"
	"sparkler/classroom/trace"
	"sparkler/classroom/tutoring"
	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/grader"
)

// How much the model is shown.
const (
	maxCodeBytes   = 12_000
	maxTestsShown  = 4
	maxEarlierAsks = 4
)

var (
	//go:embed system.txt
	system string
	//go:embed work.tmpl
	workText string
	texts    = template.Must(template.New("").Funcs(template.FuncMap{"clip": clip, "shown": shownTests}).Parse(workText))
)

// promptFor returns all that the model is sent, and the names that were hidden in it.
func promptFor(c tutoring.Conversation, work string, own, others []string) (assistant.Prompt, *hider, error) {
	var task strings.Builder
	e := c.Exercise.Content
	if err := texts.ExecuteTemplate(&task, "task", e); err != nil {
		return assistant.Prompt{}, nil, err
	}
	names := newHider(own, others, task.String()+listing(e.Starter))
	p := assistant.Prompt{System: system + "\n" + names.inCode(task.String()), MaxTokens: maxReplyTokens}
	for _, x := range c.Exchanges[max(0, len(c.Exchanges)-maxEarlierAsks):] {
		p.Messages = append(p.Messages,
			assistant.Message{Role: assistant.FromUser, Text: assistant.Quote("student's question", names.inTalk(x.Question))},
			assistant.Message{Role: assistant.FromModel, Text: names.inTalk(x.Reply)})
	}
	p.Messages = append(p.Messages, assistant.Message{
		Role: assistant.FromUser,
		Text: assistant.Quote("student's code and test results", names.inCode(work)) + "\n" + assistant.Quote("student's question", names.inTalk(c.Question)),
	})
	return p, names, nil
}

// describeWork has the file in which the student answers first, so that it is the last to be cut.
func describeWork(e *exercises.Exercise, files []exercises.File, result grader.Result) (string, error) {
	files = slices.Clone(e.WithReadOnly(files))
	if i := slices.IndexFunc(files, func(f exercises.File) bool { return f.Name == e.AnswerFile() }); i > 0 {
		files[0], files[i] = files[i], files[0]
	}
	var work strings.Builder
	work.WriteString(clip(listing(files), maxCodeBytes) + "\n")
	if len(e.Tests) == 0 {
		return work.String() + "The exercise has no visible tests, so the code was not run.", nil
	}
	err := texts.ExecuteTemplate(&work, "results", result)
	return work.String(), err
}

func listing(files []exercises.File) string {
	var text strings.Builder
	for _, f := range files {
		fmt.Fprintf(&text, "File %s:\n", f.Name)
		for i, line := range strings.Split(strings.TrimRight(notebook.Readable(f.Name, f.Content), "\n"), "\n") {
			fmt.Fprintf(&text, "%d | %s\n", i+1, line)
		}
	}
	return text.String()
}

// shownTests picks those that failed before those that passed.
func shownTests(tests []grader.TestResult) []grader.TestResult {
	passed := func(t grader.TestResult) bool { return t.Verdict == grader.Passed }
	tests = slices.Concat(
		slices.DeleteFunc(slices.Clone(tests), passed),
		slices.DeleteFunc(slices.Clone(tests), func(t grader.TestResult) bool { return !passed(t) }))
	return tests[:min(len(tests), maxTestsShown)]
}

// clip keeps both ends of a long text, since an error's last lines say the most.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most*2/3]+"\n[… cut …]\n"+text[len(text)-most/3:], "")
}

func record(task *assistant.Task, name string, files []exercises.File, result grader.Result, began time.Time, err error) {
	task.Record(trace.Run, name, clip(listing(files), maxCodeBytes), fmt.Sprintf("%d of %d tests passed.", result.PassedTests, result.TotalTests), began, err)
}
