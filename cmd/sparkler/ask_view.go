package main

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"sparkler/assistant"
	"sparkler/classroom/trace"
)

// askView shows a question's progress on standard error.
type askView struct {
	quiet bool
	// live prints the model's words as they come. A pipe gets the answer alone, which is known only at the end.
	live    bool
	midLine bool
}

func (v *askView) follow(event assistant.Event) {
	if event.Kind == assistant.Said {
		if v.live {
			fmt.Print(harmless(event.Text))
			v.midLine = !strings.HasSuffix(event.Text, "\n")
		}
		return
	}
	if v.endLine(); v.quiet {
		return
	}
	switch run := event.Run; event.Kind {
	case assistant.Retrying:
		aside("Trying again: "+event.Text, "")
	case assistant.Reminded:
		aside("No code ran, so the model is asked for some.", "")
	case assistant.Running:
		if v.live && strings.Contains(event.Text, strings.TrimSpace(run.Code)) {
			run.Code = "" // It is on the screen already.
		}
		aside("Running "+run.Language, run.Code)
	case assistant.Ran:
		heading := fmt.Sprintf("It ran for %.2f s", run.ExecutionTime)
		if !run.Success {
			heading = run.Ending()
		}
		aside(heading, trace.Clip(run.Stdout+run.Stderr, 2000)+run.Skipped)
	}
}

func (v *askView) endLine() {
	if v.midLine {
		fmt.Println()
	}
	v.midLine = false
}

func aside(heading, text string) {
	fmt.Fprintln(os.Stderr, "·", heading)
	for line := range strings.Lines(harmless(text)) {
		fmt.Fprintln(os.Stderr, "  │", strings.TrimSuffix(line, "\n"))
	}
}

func prompt(text string) {
	if isTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, text)
	}
}

func isTerminal(file *os.File) bool {
	_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
	return err == nil
}

// harmless drops the characters with which a model or its code could command the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
