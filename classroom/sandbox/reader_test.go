package sandbox_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm/sandboxtest"
)

// flood prints 12 MB of numbered lines.
const flood, floodLines = "for i in range(12_000): print(f'{i:0999}')", 12_000

func TestAFollowedProgramWaitsForItsReaderAndLosesNothing(t *testing.T) {
	b := newBox(t)
	e, err := b.Start(sandbox.Job{Code: flood + "\nopen('done', 'w')", Followed: true})
	must(t, err)
	sandboxtest.Eventually(t, "the room for output is full", func() bool { return e.Held() > sandbox.MaxJournal+1<<20 })
	b.prints(shell("sleep 0.3; ls"), "")
	if held := e.Held(); held > sandbox.MaxJournal+2<<20 {
		t.Errorf("got %d bytes held, want little more than the room and the start", held)
	}
	var got strings.Builder
	for position := int64(0); !errors.Is(err, io.EOF); {
		var reader *sandbox.Reader
		reader, err = e.Follow(position)
		must(t, err)
		var event sandbox.Event
		if event, err = reader.Next(t.Context()); err == nil {
			got.WriteString(event.Text)
			position = event.Position
		}
		reader.Close()
	}
	for i, line := range strings.Fields(got.String()) {
		if line != fmt.Sprintf("%0999d", i) {
			t.Fatalf("got %q as line %d", strings.TrimLeft(line, "0"), i)
		}
	}
	if result := b.wait(e); got.Len() != 1000*floodLines || !result.Truncated || len(result.Stdout) != 1<<20 {
		t.Errorf("got %d bytes and a result of %d, want all of them and the first MB", got.Len(), len(result.Stdout))
	}
}

func TestALateReaderIsToldOfWhatItMissed(t *testing.T) {
	b := newBox(t)
	e, err := b.Start(python(flood))
	must(t, err)
	b.wait(e)
	reader, err := e.Follow(0)
	must(t, err)
	defer reader.Close()
	if event, err := reader.Next(t.Context()); err != nil || event.Kind != sandbox.Gap {
		t.Errorf("got %.80v and %v, want a gap", event, err)
	}
	_, err = e.Follow(1 << 40)
	wantCode(t, "a position in the future", err, classroom.Invalid)
}

func TestAProgramThatWaitsForItsReaderCanStillBeStopped(t *testing.T) {
	b := newBox(t)
	for want, stop := range map[string]func(*sandbox.Execution){"nobody read": (*sandbox.Execution).LosePatience, "was killed.": (*sandbox.Execution).Kill} {
		e, err := b.Start(sandbox.Job{Args: []string{"yes"}, Followed: true, Timeout: time.Hour})
		must(t, err)
		sandboxtest.Eventually(t, "the room for output is full", func() bool { return e.Held() > sandbox.MaxJournal+1<<20 })
		if stop(e); !strings.Contains(b.wait(e).Message, want) {
			t.Errorf("got %q, want %q", e.Result().Message, want)
		}
	}
}
