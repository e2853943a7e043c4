package grader

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/png"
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
