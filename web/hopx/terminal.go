package hopx

import (
	"sync"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
)

// maxUntyped is how many messages of input wait for a shell that does not read.
const maxUntyped = 64

type terminalMessage struct {
	Type, Data string
	Cols, Rows uint16
}

func terminal(p *peer, box *sandbox.Sandbox) error {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer p.Close()
	messages := make(chan terminalMessage, maxUntyped)
	helpers.Go(func() {
		defer close(messages)
		receive(p, func(m terminalMessage) error {
			if m.Type != "input" && m.Type != "resize" {
				return classroom.Errorf(classroom.Invalid, "\"type\" must be input or resize.")
			}
			select {
			case messages <- m:
			case <-p.Context().Done():
			}
			return nil
		})
	})
	shell, err := box.OpenTerminal(p.Context(), vmm.Window{}, func(text string) error { return p.send(object{"type": "output", "data": text}) })
	if err != nil {
		p.refuse(err)
		return nil
	}
	helpers.Go(func() {
		for m := range messages {
			if m.Type == "input" {
				shell.Type(m.Data)
			} else if err := shell.Resize(p.Context(), vmm.Window{Rows: m.Rows, Cols: m.Cols}); err != nil {
				p.refuse(err)
			}
		}
	})
	code, err := shell.Wait()
	if err != nil {
		_ = p.send(errorMessage(err))
		code = -1
	}
	_ = p.send(object{"type": "exit", "code": code}) // if it cannot be written, nobody is left to tell
	return nil
}
