package grader

import (
	"cmp"
	"io"
	"slices"

	"sparkler/vmm"
)

// maxWindow bounds a terminal's rows and columns.
const maxWindow = 1000

func sensible(w vmm.Window) vmm.Window {
	return vmm.Window{Rows: min(cmp.Or(w.Rows, 24), maxWindow), Cols: min(cmp.Or(w.Cols, 80), maxWindow)}
}

// consoleCommand starts the built program on a terminal, which may be fit for an emulator.
func (b *build) consoleCommand(emulated bool) vmm.Command {
	cmd := vmm.Command{Args: b.run, Env: b.env, Limits: b.limits, Input: vmm.Typed, Terminal: &vmm.Window{}, Returns: emulated}
	if emulated {
		cmd.Env = slices.Concat(cmd.Env, []string{"TERM=xterm-256color", "COLORTERM=truecolor"})
	}
	return cmd
}

// WithoutSequences passes a terminal's output on to w, less the sequences that
// carry data (ESC ] … BEL): pictures, titles, links. They may be split between writes.
func WithoutSequences(w io.Writer) io.Writer { return &sequenceFilter{to: w} }

type sequenceFilter struct {
	to io.Writer
	// escaped is set after an ESC, whose meaning the next byte gives.
	inside, escaped bool
}

func (f *sequenceFilter) Write(p []byte) (int, error) {
	const escape, cancel, substitute = 0x1b, 0x18, 0x1a
	kept := make([]byte, 0, len(p)+1)
	for _, c := range p {
		if f.escaped {
			f.escaped, f.inside = false, c == ']'
			if c == ']' || c == '\\' {
				continue
			}
			// A second ESC cancels the first, which would otherwise meet whatever follows a dropped sequence.
			if c != escape {
				kept = append(kept, escape)
			}
		}
		switch {
		case c == escape:
			f.escaped = true
		case !f.inside:
			kept = append(kept, c)
		case c == '\a' || c == cancel || c == substitute:
			f.inside = false
		}
	}
	if len(kept) == 0 {
		return len(p), nil
	}
	_, err := f.to.Write(kept)
	return len(p), err
}
