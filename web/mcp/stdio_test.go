package mcp_test

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"sparkler/web/mcp"
)

func TestALineThatIsNoMessageIsRefusedAndTheRestGoOn(t *testing.T) {
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer func() { _, _ = in.Close(), out.Close() }()
		ended <- mcp.Serve(t.Context(), mcp.Config{}, mcp.Shelf{}, in, out)
	}()
	const ping = `{"jsonrpc": "2.0", "id": 7, "method": "ping"}`
	padded := func(size int) string { return ping + strings.Repeat(" ", size-len(ping)) }
	heard := bufio.NewScanner(answers)
	for _, c := range []struct{ line, want string }{
		{"not JSON", `"code":-32700`},
		{ping[:20], `"code":-32700`},
		{`{"id": 1}`, `"code":-32600`},
		{"[" + ping + "]", `"code":-32600`},
		{padded(8<<20 + 1), "limit of 8 MB"},
		{padded(8 << 20), `"id":7,"result"`},
		{"\n" + ping + "\r", `"id":7,"result"`},
	} {
		if _, err := io.WriteString(requests, c.line+"\n"); err != nil || !heard.Scan() || !strings.Contains(heard.Text(), c.want) {
			t.Fatalf("%.50q: got %q and %v, want %s", c.line, heard.Text(), err, c.want)
		}
	}
	_ = requests.Close()
	if err := <-ended; err != nil {
		t.Errorf("got %v at the end of the input, want a clean stop", err)
	}
}
