package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const ourName = "Sparkler"

// contender is one of the things that are compared: the server, the bare commands or the peer.
type contender struct {
	name string
	// judge compiles a program once and runs it on each test. It fails unless every output is right.
	judge func(ctx context.Context, l language, code string, tests []test) (time.Duration, error)
}

// toolchains gives the real path of a language's compiler or interpreter, or "" if the host has none.
type toolchains func(language string) string

// command turns one of a language's commands into the host's.
func (t toolchains) command(l language, words []string) []string {
	words = slices.Clone(words)
	if words[0] == "" {
		words[0] = t(l.id)
	} else if !strings.Contains(words[0], "/") {
		words[0] = filepath.Join(filepath.Dir(t(l.id)), words[0])
	}
	return words
}

// runBare uses the commands as in a terminal, with no sandbox. Writing the file is not timed.
func (t toolchains) runBare(ctx context.Context, l language, code string, tests []test) (time.Duration, error) {
	dir, err := os.MkdirTemp("", "sparkler-bare-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, l.file), []byte(code), 0o600); err != nil {
		return 0, err
	}
	run := func(words []string, on test) error {
		words = t.command(l, words)
		var stdout, stderr strings.Builder
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Dir, command.Env = dir, append([]string{}, l.env...)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(on.input), &stdout, &stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("bare %s: %w: %.500s", words[0], err, &stderr)
		}
		return on.check("bare "+words[0], stdout.String())
	}
	began := time.Now()
	if l.compile != nil {
		if err := run(l.compile, test{}); err != nil {
			return 0, err
		}
	}
	for _, on := range tests {
		if err := run(l.run, on); err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}

func (t test) check(who, output string) error {
	if output != t.output {
		return fmt.Errorf("%s printed %.200q, and should have printed %q", who, output, t.output)
	}
	return nil
}
