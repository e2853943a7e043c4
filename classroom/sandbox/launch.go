package sandbox

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom"
)

//go:embed launch.sh
var launchScript string

const (
	defaultLaunchWait = 30 * time.Second
	maxLaunchWait     = 5 * time.Minute
	maxLaunchText     = 32 << 10
)

// Launch is a command that each sandbox of a template starts with, such as a server.
type Launch struct {
	Command string `json:"command,omitempty"`
	// Until, if set, makes Create wait for Target, which is a "port", "url", "file", "process" or "command".
	Until  string `json:"until,omitempty"`
	Target string `json:"target,omitempty"`
	// Wait bounds that. Zero means 30 seconds.
	Wait time.Duration `json:"wait,omitempty"`
}

func (l Launch) check() error {
	port, _ := strconv.Atoi(l.Target)
	switch text := l.Command + l.Target; {
	case len(text) > maxLaunchText || strings.Contains(text, "\x00"):
		return classroom.Errorf(classroom.Invalid, "A start command and its check may have %d KB, and no zero byte.", maxLaunchText>>10)
	case l.Wait < 0 || l.Wait > maxLaunchWait:
		return classroom.Errorf(classroom.Invalid, "A start command may take up to %.0f seconds to be ready.", maxLaunchWait.Seconds())
	case l.Until == "":
	case !slices.Contains([]string{"port", "url", "file", "process", "command"}, l.Until):
		return classroom.Errorf(classroom.Invalid, "A ready check waits for a port, url, file, process or command, not %.40q.", l.Until)
	case l.Target == "" || l.Until == "port" && (port < 1 || port > 65535):
		return classroom.Errorf(classroom.Invalid, "The ready check names no %s.", l.Until)
	}
	return nil
}

// launch has the check run beside the command, since no execution sees another's processes.
func (s *Sandbox) launch(ctx context.Context, t Template) error {
	l := t.Launch
	if l.Command == "" && l.Until == "" {
		return nil
	}
	wait := cmp.Or(l.Wait, defaultLaunchWait)
	result, err := s.Run(ctx, Job{Name: "start", Args: []string{"/bin/sh", "-c", launchScript, "sh", l.Command, l.Until, l.Target}, Timeout: wait})
	said := strings.TrimSpace(result.Stdout + result.Stderr)
	if said != "" {
		said = " It said: " + strings.ToValidUTF8(said[max(len(said)-500, 0):], "")
	}
	switch {
	case err != nil:
		return err
	case result.Status == TimedOut:
		return classroom.Errorf(classroom.Conflict, "The template %q was not ready in %g seconds: it waits for the %s %.100q.%s", t.Name, wait.Seconds(), l.Until, l.Target, said)
	case result.ExitCode != 0:
		return classroom.Errorf(classroom.Conflict, "The start command of the template %q ended with status %d.%s", t.Name, result.ExitCode, said)
	}
	return nil
}
