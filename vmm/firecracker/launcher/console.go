package launcher

import (
	"strings"
	"sync"
	"unicode"
)

// maxConsole is how many bytes of a machine's output are kept.
const maxConsole = 4096

// console keeps the end of what Firecracker and its guest print.
type console struct {
	mu   sync.Mutex
	tail []byte
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tail = append(c.tail, p[max(len(p)-maxConsole, 0):]...)
	c.tail = c.tail[max(len(c.tail)-maxConsole, 0):]
	return len(p), nil
}

// String leaves out control characters, with which a guest could drive the operator's terminal.
func (c *console) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return printable(string(c.tail))
}

func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsPrint(r) {
			return r
		}
		return -1
	}, text))
}
