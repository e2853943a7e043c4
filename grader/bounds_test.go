package grader

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/vmm"
)

func TestANotebooksOutputsPastTheirRoomLeaveANote(t *testing.T) {
	picture := func(width, padding int) CellOutput {
		var data bytes.Buffer
		if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		return CellOutput{Kind: "image", PNG: base64.StdEncoding.EncodeToString(append(data.Bytes(), make([]byte, padding)...))}
	}
	for _, c := range []struct {
		output CellOutput
		times  int
		want   string
	}{
		{CellOutput{Kind: "value", Text: strings.Repeat("x", 16<<10)}, 16, "further texts are left out"},
		{picture(2000, 768<<10), 2, "further pictures and tables are left out"},
		{picture(2001, 0), 1, "cannot be shown"},
	} {
		var kept []CellOutput
		room := outputRoom{text: maxNotebookText, pictures: maxNotebookPictures}
		for range c.times {
			kept = room.add(kept, c.output)
		}
		if len(kept) != c.times || !strings.Contains(kept[c.times-1].Text, c.want) {
			t.Errorf("got %d outputs that end in %.80q, want %d and %q", len(kept), kept[len(kept)-1].Text, c.times, c.want)
		}
	}
}

func TestAConsoleIsOpenForHalfAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		outcome, err := startConsole(t.Context(), &build{}, stage{seat: func(ctx context.Context) (*vmm.Sandbox, func(), error) {
			<-ctx.Done()
			return nil, nil, ctx.Err()
		}}).Wait()
		if took := time.Since(began); err != nil || outcome.Verdict != TimeLimit || !strings.Contains(outcome.Message, "30 minutes") || took != 30*time.Minute {
			t.Errorf("got %+v and %v after %v, want it stopped after 30 minutes", outcome, err, took)
		}
	})
}

func TestInputPastItsBoundsIsNotTyped(t *testing.T) {
	for _, c := range []struct {
		typed func(string) bool
		piece string
		most  int
	}{{couldBeTyped, "1\n", 500}, {couldBeTyped, "1", 32 << 10}, {couldBeTypedByWord, "1 ", 500}} {
		if at, past := c.typed(strings.Repeat(c.piece, c.most)), c.typed(strings.Repeat(c.piece, c.most+1)); !at || past {
			t.Errorf("%q: got %v for %d and %v for one more, want only the first typed", c.piece, at, c.most, past)
		}
	}
}

func TestTheShellAndJShellGetACompilersMemory(t *testing.T) {
	for run, want := range map[int64]int64{256 * vmm.MB: 640 * vmm.MB, 641 * vmm.MB: 641 * vmm.MB} {
		shell, java := &build{limits: vmm.Limits{Memory: run}}, &build{limits: vmm.Limits{Memory: run}}
		javaPrompt(java, nil)
		if err := shell.planPrompt(Terminal{Mode: ShellMode}); err != nil || shell.limits.Memory != want || java.limits.Memory != want {
			t.Errorf("got %d and %d bytes and %v where a run has %d, want %d", shell.limits.Memory, java.limits.Memory, err, run, want)
		}
	}
}

func TestTheCheckersUsedLongestAgoMakeRoom(t *testing.T) {
	megabyte := vmm.File{Data: make([]byte, vmm.MB)}
	for size, room := range map[int]int{0: 64, 32: 8} {
		var s checkers
		for i := range room + 1 {
			entry := s.find([32]byte{byte(i)})
			entry.files = slices.Repeat([]vmm.File{megabyte}, size)
			s.weigh(entry)
		}
		if len(s.kept) != room || s.kept[0].digest[0] != 1 {
			t.Errorf("got %d checkers of %d MB kept, want the last %d", len(s.kept), size, room)
		}
	}
}
