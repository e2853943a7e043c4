package sandbox

import (
	"context"
	"math"

	"sparkler/grader"
	"sparkler/vmm"
)

// Terminal is a shell in a sandbox.
type Terminal struct {
	sandbox *Sandbox
	process *vmm.Process
	free    func()
}

// OpenTerminal starts a shell, which ends with ctx. screen gets whole characters, and
// while it blocks so does the shell. The caller must call Wait.
func (s *Sandbox) OpenTerminal(ctx context.Context, window vmm.Window, screen func(string) error) (*Terminal, error) {
	free, err := s.occupy()
	if err != nil {
		return nil, err
	}
	t := &Terminal{sandbox: s, free: free}
	dir, env := s.home(), envList(s.processEnv())
	if err := s.whenAwake(ctx, func(lent grader.Lent) (err error) {
		command := lent.Shell(dir, env, window)
		command.Stdout, command.Limits.Output = &characters{to: screen}, math.MaxInt64/2
		t.process, err = lent.Sandbox.Start(ctx, command)
		return err
	}); err != nil {
		free()
		return nil, s.explain(err)
	}
	return t, nil
}

// characters is a writer that passes on whole characters.
type characters struct {
	to         func(string) error
	unfinished []byte
}

func (c *characters) Write(p []byte) (int, error) {
	text := append(c.unfinished, p...)
	whole := wholeCharacters(text)
	c.unfinished = text[whole:]
	return len(p), c.to(string(text[:whole]))
}

// Type sends keys, and blocks while the shell has many unread.
func (t *Terminal) Type(keys string) {
	_, _ = t.process.Write([]byte(keys)) // it fails only once the shell is over, which Wait reports
}

// Resize changes the size of the terminal.
func (t *Terminal) Resize(ctx context.Context, window vmm.Window) error {
	return t.sandbox.explain(t.process.Resize(ctx, window))
}

// Wait returns the shell's exit status.
func (t *Terminal) Wait() (int, error) {
	defer t.free()
	exit, err := t.process.Wait()
	return exit.Code, t.sandbox.explain(err)
}
