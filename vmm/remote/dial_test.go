package remote_test

import (
	"bytes"
	"strings"
	"testing"

	"sparkler/vmm/remote"
)

func TestANotePastTheLimitIsRefusedUnread(t *testing.T) {
	for size, fits := range map[int]bool{remote.MaxNote: true, remote.MaxNote + 1: false} {
		var sent bytes.Buffer
		if err := remote.Send(&sent, strings.Repeat("x", size-len(`""`))); err != nil {
			t.Fatal(err)
		}
		if err := remote.ReceiveNote(&sent, new(string)); (err == nil) != fits || !fits && sent.Len() != size {
			t.Errorf("%d bytes: got %v with %d unread, want it taken: %t", size, err, sent.Len(), fits)
		}
	}
}
