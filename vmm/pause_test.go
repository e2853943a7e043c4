package vmm_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
)

func TestALastingProcessLosesNothingBetweenItsStreams(t *testing.T) {
	sandbox, err := sandboxtest.Backend(t).Start(t.Context(), vmm.Spec{})
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer func() { _ = sandbox.Close() }()
	if _, err := sandbox.Pause(t.Context()); !errors.Is(err, vmm.ErrCannotPause) {
		t.Fatalf("got %v from a jail, want ErrCannotPause", err)
	}
	detach := sandbox.PretendToPause()
	var got bytes.Buffer
	var want strings.Builder
	command := vmm.Command{Args: []string{"cat"}, Stdout: &got, Lasting: true, Limits: vmm.Limits{Output: 16 * vmm.MB}}
	p, err := sandbox.Start(t.Context(), command)
	must(err)
	for round := range 20 {
		text := strings.Repeat(fmt.Sprintln(round), 20_000)
		want.WriteString(text)
		_, err := p.Write([]byte(text))
		must(errors.Join(err, detach(t.Context())))
		if _, err := p.Wait(); !errors.Is(err, vmm.ErrPaused) {
			t.Fatalf("got %v in round %d, want ErrPaused", err, round)
		}
		p, err = sandbox.Attach(t.Context(), p.ID(), command)
		must(err)
	}
	must(p.CloseInput())
	if exit, err := p.Wait(); err != nil || exit.Code != 0 || got.String() != want.String() {
		t.Errorf("got %+v, %v and %d bytes, want success and the %d that went in", exit, err, got.Len(), want.Len())
	}
	if _, err := sandbox.Attach(t.Context(), p.ID(), command); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a process that has ended, want fs.ErrNotExist", err)
	}

	p, err = sandbox.Start(t.Context(), command)
	must(err)
	must(p.Signal(t.Context(), syscall.SIGTERM))
	if exit, err := p.Wait(); err != nil || exit.Signal != int(syscall.SIGTERM) {
		t.Errorf("got %+v, %v, want the signal to reach a lasting process", exit, err)
	}
	if _, err := sandbox.Start(t.Context(), vmm.Command{Args: []string{"absent"}, Lasting: true}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing program, want fs.ErrNotExist", err)
	}
}
