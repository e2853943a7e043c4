package draft

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"
)

// FuzzChanges holds that changes which fit a text give one of the length that they say, and keep cursors in order within it.
func FuzzChanges(f *testing.F) {
	f.Add(`[1,[2,"a","\ud83d"],[0],1]`, "a😀b")
	f.Add(`[2147483647, [2147483647]]`, "")
	f.Fuzz(func(t *testing.T, data, before string) {
		changes, err := parseChanges(json.RawMessage(data))
		if err != nil {
			return
		}
		text := textOf(before)
		after, err := changes.apply(text)
		if err != nil {
			return
		}
		if end, longest := changes.trace(); !slices.Equal(text, textOf(before)) || end > len(after) || longest > end || len(after) > len(text)+len(data) {
			t.Fatalf("got %q, changed up to %d", after, end)
		}
		for position, last := 0, 0; position <= len(text); position++ {
			moved := changes.follow(position)
			if moved < last || moved > len(after) {
				t.Fatalf("got a cursor moved from %d to %d, want from %d to %d", position, moved, last, len(after))
			}
			last = moved
		}
	})
}

// FuzzText holds that a JSON string is read as package json reads it, and survives being written.
func FuzzText(f *testing.F) {
	f.Add([]byte(`"a\/\b\u00e9é\ud83d\ude00\ud83d"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var text, again Text
		if text.UnmarshalJSON(data) != nil {
			return
		}
		var want string
		if err := json.Unmarshal(data, &want); err != nil || text.String() != want {
			t.Fatalf("got %q, and package json %q and %v", text, want, err)
		}
		written, _ := text.MarshalJSON()
		if err := again.UnmarshalJSON(written); err != nil || !utf8.Valid(written) || !slices.Equal(again, text) {
			t.Fatalf("got %x and %v from %s, want %x", []uint16(again), err, written, []uint16(text))
		}
	})
}
