package assistant

import (
	"strings"
	"testing"
)

// FuzzCodeBlocks holds that any reply can be read, and that no quoted text gets out of its fence.
func FuzzCodeBlocks(f *testing.F) {
	for _, seed := range []string{"", "```python\nprint(1)\n```", "  ~~~~C++\r\n  x\r\n~~~\n", "````\n```\n`````\nafter"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, block := range CodeBlocks(text) {
			if len(block.Code) > len(text) || block.Language != strings.ToLower(block.Language) {
				t.Errorf("got the block %+v", block)
			}
		}
		want := strings.TrimSuffix(text, "\n") + "\n"
		if got := CodeBlocks(Quote("label", text) + "after"); len(got) != 1 || got[0].Code != want {
			t.Errorf("got %q, want the one block %q", got, want)
		}
	})
}
