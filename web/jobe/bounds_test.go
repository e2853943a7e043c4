package jobe

import (
	"testing"
	"time"
)

func TestParametersPastTheirRangeAreCut(t *testing.T) {
	script, _, err := languages[0].limit(parameters{"cputime": []byte("120"), "streamsize": []byte("17"), "numprocs": []byte("257")})
	// The sandbox is given one process more, and Jobe's megabyte is 1000 KB.
	if l := script.Limits; err != nil || l.CPU != 120*time.Second || l.Processes != 256+1 || script.Keep != 16_000<<10 {
		t.Errorf("got %+v, %d bytes kept and %v, want 120 s, 256 processes and 16 MB", l, script.Keep, err)
	}
}
