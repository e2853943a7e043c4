package latex

import (
	"strings"
	"unicode/utf8"
)

// scanner takes LaTeX from its front. What is never closed runs to the end.
type scanner struct{ rest string }

func (s *scanner) skip(n int) string {
	taken := s.rest[:min(n, len(s.rest))]
	s.rest = s.rest[len(taken):]
	return taken
}

func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// space skips white space, and counts its line breaks.
func (s *scanner) space() int {
	return strings.Count(s.skip(len(s.rest)-len(strings.TrimLeft(s.rest, " \t\r\n"))), "\n")
}

// comment takes its line break too, unless that begins a paragraph's end.
func (s *scanner) comment() {
	line, after, _ := strings.Cut(s.rest, "\n")
	if after = strings.TrimLeft(after, " \t"); strings.HasPrefix(after, "\n") {
		after = s.rest[len(line):]
	}
	s.rest = after
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// command takes a backslash and returns the name after it.
func (s *scanner) command() string {
	s.skip(1)
	n := 0
	for n < len(s.rest) && isLetter(s.rest[n]) {
		n++
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(s.rest)
	}
	return s.skip(n)
}

// verbatim takes all up to end, and end too.
func (s *scanner) verbatim(end string) (text string) {
	text, s.rest, _ = strings.Cut(s.rest, end)
	return text
}

// until is verbatim for an end that is not escaped, in braces, or inside an inner environment.
func (s *scanner) until(end string) string {
	text, _ := s.cut(end)
	return text
}

func (s *scanner) cut(end string) (text string, found bool) {
	depth := 0
	for i := 0; i < len(s.rest); i++ {
		here := s.rest[i:]
		longerName := len(here) > len(end) && isLetter(end[len(end)-1]) && isLetter(here[len(end)])
		if depth <= 0 && strings.HasPrefix(here, end) && !longerName {
			text = s.skip(i)
			s.skip(len(end))
			return text, true
		}
		switch {
		case strings.HasPrefix(here, `\begin{verbatim}`), strings.HasPrefix(here, `\begin{lstlisting}`):
			body, _, _ := strings.Cut(here, `\end{`)
			i += len(body)
			// The braces of its end have to pair up.
			if i < len(s.rest) {
				i += len(`\end`) - 1
			}
		case strings.HasPrefix(here, `\verb`) && len(here) > 6 && !isLetter(here[5]):
			i += 6 + strings.IndexByte(here[6:], here[5])
		case strings.HasPrefix(here, `\url{`), strings.HasPrefix(here, `\href{`):
			i += max(strings.IndexByte(here[:min(len(here), 2000)], '}'), 0)
		case here[0] == '{', strings.HasPrefix(here, `\begin{`):
			depth++
		case here[0] == '}', strings.HasPrefix(here, `\end{`):
			depth--
		case here[0] == '\\':
			i++
		case here[0] == '%':
			line, _, _ := strings.Cut(here, "\n")
			i += len(line)
		}
	}
	return s.skip(len(s.rest)), false
}

func (s *scanner) split(separator string) (parts []string) {
	for found := true; found; {
		var part string
		part, found = s.cut(separator)
		parts = append(parts, part)
	}
	return parts
}

// argument takes a group, without its braces, or else one command or character.
func (s *scanner) argument() string {
	s.space()
	switch {
	case s.take("{"):
		return s.until("}")
	case strings.HasPrefix(s.rest, `\`):
		return `\` + s.command()
	}
	_, n := utf8.DecodeRuneInString(s.rest)
	return s.skip(n)
}

// address takes a group in which % and \ are ordinary.
func (s *scanner) address() string {
	if s.space(); !s.take("{") {
		return ""
	}
	return strings.NewReplacer(`\`, "", " ", "%20", "(", "%28", ")", "%29", "\n", "", "<", "%3C", ">", "%3E").Replace(s.verbatim("}"))
}

// option takes an argument in square brackets, if there is one.
func (s *scanner) option() (string, bool) {
	if ahead := (scanner{strings.TrimLeft(s.rest, " ")}); ahead.take("[") {
		*s = ahead
		return s.until("]"), true
	}
	return "", false
}
