package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"syscall"

	"sparkler/assistant"
	"sparkler/classroom/trace"
)

var _ = register("ask", "Have a model answer a question by running code in a sandbox.", &askCmd{})

// unchecked is the exit status of an answer that no run stands behind.
const unchecked = exitCode(3)

type askCmd struct {
	Question []string `arg:"" optional:"" help:"The question. Without one, it is read from standard input."`
	Chat     bool     `help:"Go on with a question on each line, until the input ends."`
	Input    []string `sep:"none" placeholder:"FILE" help:"A file or folder that the code can read under /input. May be repeated."`
	Output   string   `placeholder:"DIR" help:"Where the files of /output go (default: a new folder here)."`
	JSON     bool     `name:"json" help:"Print each answer as a line of JSON, with its runs and its trace."`
	Quiet    bool     `short:"q" help:"Do not show the code and its output."`
	modelFlags
	networkFlags
	sandboxFlags
}

func (c *askCmd) Run(ctx context.Context) (err error) {
	if c.ModelURL == "" && c.Model == "" {
		return errors.New("name a model and its server, as in --model-url http://127.0.0.1:11434/v1 --model NAME")
	}
	proxy, err := c.openProxy()
	if err = errors.Join(err, c.checkModel()); err != nil {
		return err
	}
	q := assistant.Question{Text: strings.Join(c.Question, " ")}
	if q.Inputs, err = readInputs(c.Input); err != nil {
		return err
	}
	boxes, err := c.open(ctx, sandboxUse{})
	if err != nil {
		return err
	}
	config := c.assisting(boxes)
	config.Proxy, config.Log = proxy, slog.New(slog.DiscardHandler) // Its warnings come back as errors.
	a, err := assistant.New(config)
	if err == nil {
		err = c.converse(ctx, a, q)
	}
	if closeErr := boxes.Close(); closeErr != nil {
		return closeErr
	} else if ctx.Err() != nil {
		return exitCode(128 + syscall.SIGINT)
	}
	return err
}

func (c *askCmd) converse(ctx context.Context, a *assistant.Assistant, q assistant.Question) (err error) {
	stdin := bufio.NewReader(os.Stdin)
	if !c.Chat {
		if len(c.Question) == 0 {
			prompt("Type the question, and then Ctrl-D.\n")
			q.Text, err = await(ctx, func() (string, error) {
				text, err := io.ReadAll(io.LimitReader(stdin, assistant.MaxQuestion+1))
				return string(text), err
			})
			if err != nil {
				return err
			}
		}
		return c.answer(ctx, a, &q)
	}
	lines := bufio.NewScanner(stdin)
	lines.Buffer(nil, assistant.MaxQuestion)
	var outcome error
	for ctx.Err() == nil {
		// A question that fails leaves the conversation as it was.
		if strings.TrimSpace(q.Text) != "" {
			if err := c.answer(ctx, a, &q); errors.Is(err, unchecked) && outcome == nil {
				outcome = unchecked
			} else if err != nil && !errors.Is(err, unchecked) {
				fmt.Fprintln(os.Stderr, "sparkler:", err)
				outcome = exitCode(1)
			}
		}
		prompt("> ")
		if more, _ := await(ctx, func() (bool, error) { return lines.Scan(), nil }); !more {
			break
		}
		q.Text = lines.Text()
	}
	if ctx.Err() == nil && lines.Err() != nil {
		return fmt.Errorf("cannot read a question of up to %d KB: %w", assistant.MaxQuestion>>10, lines.Err())
	}
	return outcome
}

// await lets Ctrl-C end a read of standard input, which is left blocked until the program exits.
func await[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// answer makes q ready for the next question, if it succeeds.
func (c *askCmd) answer(ctx context.Context, a *assistant.Assistant, q *assistant.Question) error {
	view := &askView{quiet: c.Quiet, live: !c.Quiet && !c.JSON && isTerminal(os.Stdout)}
	q.OnEvent = view.follow
	task := a.Begin(assistant.About{Kind: "ask", Title: q.Text})
	answer, failure := task.Ask(ctx, *q)
	view.endLine()
	saved, err := c.save(answer.Artefacts, q.Artefacts)
	if c.JSON {
		err = errors.Join(err, printAnswer(answer, saved, task.Trace(), failure))
	} else if failure == nil && !view.live {
		fmt.Println(harmless(answer.Text))
	}
	if err = errors.Join(failure, err); err != nil {
		return errors.New(harmless(err.Error()))
	}
	q.History, q.Artefacts = answer.History, answer.Artefacts
	if answer.Cut {
		fmt.Fprintln(os.Stderr, "sparkler: the answer was cut short; --model-tokens allows more")
	}
	if !answer.Checked {
		fmt.Fprintln(os.Stderr, "sparkler: no code ran and gave a result, so this answer is only the model's word")
		return unchecked
	}
	return nil
}

func printAnswer(answer assistant.Answer, saved []string, steps trace.Trace, failure error) error {
	if failure != nil {
		steps.Error = assistant.Shown(failure)
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{
		"answer": answer.Text, "checked": answer.Checked, "turns": answer.Turns, "trace": steps,
		"runs": append([]assistant.Run{}, answer.Runs...), "artefacts": append([]string{}, saved...),
	})
}
