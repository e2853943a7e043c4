package grader

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sparkler/grader/compare"
)

// clipped keeps the start and the end of what is written to it, max bytes in
// all. A mistake shows at the start of output, and an error at its end.
type clipped struct {
	max        int
	head, tail []byte
	total      int
}

func (c *clipped) Write(p []byte) (int, error) {
	c.total += len(p)
	n := min(len(p), c.max-c.max/4-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if len(c.tail) > c.max {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.max/4:]...)
	}
	return len(p), nil
}

func (c *clipped) String() string {
	if c.total <= c.max {
		return string(c.head) + string(c.tail)
	}
	head, tail := c.head, c.tail[len(c.tail)-c.max/4:]
	for range utf8.UTFMax - 1 {
		if r, size := utf8.DecodeLastRune(head); r == utf8.RuneError && size == 1 {
			head = head[:len(head)-1]
		}
		if len(tail) > 0 && !utf8.RuneStart(tail[0]) {
			tail = tail[1:]
		}
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, c.total-len(head)-len(tail), tail)
}

// excerpt makes text fit to store and show, in about limit bytes.
func excerpt(text string, limit int) string {
	c := clipped{max: limit}
	_, _ = c.Write([]byte(visible(text)))
	return c.String()
}

// visible spells out the bytes that a page or a terminal would hide or obey.
func visible(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var out strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == utf8.RuneError && size == 1, r < ' ' && r != '\n' && r != '\t', r == 0x7f:
			const hex = "0123456789abcdef"
			out.Write([]byte{'\\', 'x', hex[text[i]>>4], hex[text[i]&0xf]})
		case r >= 0x80 && r < 0xa0, r == '\ufeff', r == '\u200b':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[i : i+size])
		}
		i += size
	}
	return out.String()
}

func normal(output string) string { return compare.Normal(output) }

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
