package console

import (
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestOutputArrivesWholeHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := strings.Repeat(rapid.StringOf(rapid.RuneFrom([]rune("a\né€😀"))).Draw(t, "text"), rapid.SampledFrom([]int{1, 3000}).Draw(t, "copies"))
		var frames []frame
		out := newOutput(func(v any) error {
			f, _ := v.(frame)
			frames = append(frames, f)
			return nil
		})
		stream, rest := out.stream(""), []byte(want)
		for _, size := range rapid.SliceOf(rapid.IntRange(0, 7)).Draw(t, "writes") {
			n, _ := stream.Write(rest[:min(size, len(rest))])
			rest = rest[n:]
		}
		_, _ = stream.Write(rest)
		out.close()

		var got strings.Builder
		for _, f := range frames {
			if !utf8.ValidString(f.Content) || f.Content == "" || len(f.Content) > 2*fullFrame {
				t.Fatalf("got a message of %d bytes, %.20q; want whole characters within the limit", len(f.Content), f.Content)
			}
			got.WriteString(f.Content)
		}
		if got.String() != want {
			t.Fatalf("got %.100q, want %.100q", got.String(), want)
		}
	})
}

func TestSmallWritesShareAMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		messages := 0
		out := newOutput(func(any) error { messages++; return nil })
		stream := out.stream("")
		for range 1000 {
			_, _ = stream.Write([]byte("x"))
		}
		out.close()
		if messages != 2 {
			t.Errorf("got %d messages, want the first byte at once and the rest together", messages)
		}
	})
}

func TestASlowClientHoldsTheProgramBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reading, written := make(chan struct{}), make(chan struct{})
		out := newOutput(func(any) error { <-reading; return nil })
		stream := out.stream("")
		go func() {
			defer close(written)
			_, _ = stream.Write(make([]byte, 4*fullFrame))
		}()
		synctest.Wait()
		if closed(written) {
			t.Error("the write returned though the client has read nothing")
		}
		close(reading)
		<-written
		out.close()
	})
}
