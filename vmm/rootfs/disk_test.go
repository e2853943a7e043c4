package rootfs

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if refusal, _ := errors.AsType[Refusal](err); !strings.Contains(string(refusal), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestTemplatesLeaveRoomOnTheDisk(t *testing.T) {
	s := newStore(t)
	version, err := s.Save(Root{Layers: []string{add(t, s, "a=1")}})
	must(t, err)
	s.spare = 1 << 60 // more than any disk has
	_, err = s.AddLayer(Tar(bytes.NewReader(archive(t, "b=2")), true))
	wantRefusal(t, err, "make room")
	_, err = s.Unpack(t.Context(), version)
	wantRefusal(t, err, "no room to unpack")
	must(t, s.Sweep(time.Now().Add(2*graceTime), nil, nil))
	if s.used() > 0 {
		t.Errorf("got %d bytes still cached on a full disk, want none", s.used())
	}
}

func TestFilesThatWereReplacedStillCount(t *testing.T) {
	s := newStore(t)
	first, second := add(t, s, "a=1"), add(t, s, "a=2")
	const size = MaxSize/2 + 1
	for _, layer := range []string{first, second} {
		must(t, os.Truncate(s.path(layersDir, layer), size)) // a hole stands in for the content
	}
	version, err := s.Save(Root{Layers: []string{first}})
	must(t, err)
	if got := s.Weigh(version, second, second, ""); got != 2*size {
		t.Errorf("got %d bytes for a version and an upload, want %d", got, 2*size)
	}
	_, err = s.Save(Root{Layers: []string{first, second}})
	wantRefusal(t, err, "replaced or removed")
}
