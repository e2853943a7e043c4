package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
)

const actionsQuestion = "Which student has the highest total score? Answer with that one name."

var studentName = regexp.MustCompile(`student\d+`)

// Actions does one task by direct tool calls and by execute_code, and counts turns and tokens.
type Actions struct {
	// Config names the model. Without one, scripted models that make no mistake stand in.
	Config   assistant.Config
	Students int
}

// way is one row of the table.
type way struct {
	name   string
	direct bool
	// atOnce is how many calls a scripted model makes in one reply.
	atOnce int
}

// Run prints the table. A wrong answer is an error only from a scripted model.
func (b Actions) Run(ctx context.Context, out io.Writer) error {
	ways, model := []way{{name: "direct calls", direct: true}, {name: "execute_code"}}, b.Config.Model.Name
	if model == "" {
		ways = []way{{"direct, one call a turn", true, 1}, {"direct, all calls in one turn", true, b.Students}, ways[1]}
		model = "scripted; it takes the shortest way, so this compares the methods and no real model"
	}
	_, _ = fmt.Fprintf(out, "Task: %s (%d students, one tool call for each)\nModel: %s\n\n", actionsQuestion, b.Students, model)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "Method\tTurns\tTool calls\tTokens in\tTokens out\tCounted by\tSeconds\tAnswer")
	var failures error
	for _, w := range ways {
		right, err := b.measure(ctx, w, table)
		if err != nil {
			return err
		}
		if !right && b.Config.Model.Name == "" {
			failures = errors.Join(failures, fmt.Errorf("the scripted model went wrong with %s", w.name))
		}
	}
	return errors.Join(table.Flush(), failures)
}

func (b Actions) measure(ctx context.Context, w way, row io.Writer) (right bool, err error) {
	config := b.Config
	if w.direct {
		config.Steps += b.Students
	}
	if config.Model.Name == "" {
		script := &actionsScript{atOnce: w.atOnce}
		config.Model = script.start(config.Steps)
		defer script.stop()
	}
	a, err := assistant.New(config)
	if err != nil {
		return false, err
	}
	var calls atomic.Int32
	tools, best := scoreTools(b.Students, &calls)
	task, began := a.Begin(assistant.About{Kind: "bench"}), time.Now()
	answer, err := task.Ask(ctx, assistant.Question{Text: actionsQuestion, Kit: assistant.Kit{Tools: tools}, Direct: w.direct})
	if classroom.CodeOf(err) == classroom.Internal {
		return false, err
	}
	named := slices.Compact(studentName.FindAllString(strings.ToLower(answer.Text), -1))
	verdict, tokens, counter := "wrong", task.Tokens(), "the server"
	if right = answer.Checked && slices.Equal(named, []string{best}); right {
		verdict = "right"
	} else if err != nil {
		verdict = "none: " + assistant.Shown(err)
	}
	if tokens.Estimated {
		counter = "bytes / 4"
	}
	_, err = fmt.Fprintf(row, "%s\t%d\t%d\t%d\t%d\t%s\t%.2f\t%s\n", w.name, answer.Turns, calls.Load(), tokens.Input, tokens.Output, counter, time.Since(began).Seconds(), verdict)
	return right, err
}

// scoreTools returns tools over made-up scores, and the one student with the highest total.
func scoreTools(students int, calls *atomic.Int32) (_ []assistant.Tool, best string) {
	random, scores := rand.New(rand.NewPCG(1, 2)), map[string][]int{}
	var names []string
	for i := range students {
		name := fmt.Sprintf("student%02d", i+1)
		names = append(names, name)
		for range 10 {
			scores[name] = append(scores[name], random.IntN(101))
		}
		if total(scores[name]) > total(scores[best]) {
			best = name
		}
	}
	return []assistant.Tool{{
		Name: "list_students", Description: "Returns the list of the students' names.",
		Call: func(context.Context, json.RawMessage) (any, error) {
			calls.Add(1)
			return names, nil
		},
	}, {
		Name: "get_scores", Description: "Returns the list of one student's scores.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
		Call: func(_ context.Context, arguments json.RawMessage) (any, error) {
			calls.Add(1)
			var of struct{ Name string }
			if json.Unmarshal(arguments, &of) != nil || scores[of.Name] == nil {
				return nil, classroom.Errorf(classroom.NotFound, "There is no such student.")
			}
			return scores[of.Name], nil
		},
	}}, best
}

func total(scores []int) (sum int) {
	for _, score := range scores {
		sum += score
	}
	return sum
}
