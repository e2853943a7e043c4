package webtest

import (
	"strings"
	"time"
)

// Want ends the test on another status, and fails it unless the body has each text, or lacks one that starts with "!".
func (r Response) Want(status int, texts ...string) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("got %d %s, want %d", r.Status, r.Body, status)
	}
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(r.Body, text) == absent {
			r.t.Errorf("got %s\nwant %q in it: %v", r.Body, text, !absent)
		}
	}
	return r
}

// Await asks for a page until its body no longer has a text.
func (c *Client) Await(path, text string) Response {
	c.server.t.Helper()
	for {
		if got := c.Get(path); !strings.Contains(got.Body, text) {
			return got
		}
		time.Sleep(15 * time.Millisecond)
	}
}
