package tokens

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Each function here scans a literal and reports true if one starts where the scanner stands.

func (s *scanner) quoted() bool {
	for _, quote := range s.Quotes {
		if strings.HasPrefix(s.rest(), quote) {
			return s.text(len(quote), quote, len(quote) > 1 || s.longTexts)
		}
	}
	return false
}

// text scans an opening of that many bytes, and on to an unescaped closer. Unless
// the text may be long, the end of the line ends it too.
func (s *scanner) text(opening int, closer string, long bool) bool {
	start := s.at
	for s.at += opening; s.at < len(s.source) && (long || s.source[s.at] != '\n'); s.at++ {
		if strings.HasPrefix(s.rest(), closer) {
			s.at += len(closer)
			break
		}
		s.escape()
	}
	s.emit(Text, start)
	return true
}

// escape moves from a backslash to the last byte that it escapes.
func (s *scanner) escape() {
	if strings.HasPrefix(s.rest(), "\\\r\n") {
		s.at += 2
	} else if s.source[s.at] == '\\' {
		s.at++
	}
}

// raw scans a text that has no escapes.
func (s *scanner) raw(opening int, closer string) bool {
	start := s.at
	inside, _, _ := strings.Cut(s.source[s.at+opening:], closer)
	s.at += opening + len(inside) + len(closer)
	s.emit(Text, start)
	return true
}

// embedded ends a piece of text with the opener, scans the code after it, and
// returns the start of the next piece.
func (s *scanner) embedded(start int, opener, until string) int {
	s.at += len(opener)
	s.emit(Text, start)
	s.nesting++
	s.code(until)
	s.nesting--
	return s.at
}

// opening matches pattern, whose matches are short, where the scanner stands.
func (s *scanner) opening(pattern *regexp.Regexp, firstBytes string) []string {
	if strings.IndexByte(firstBytes, s.source[s.at]) < 0 {
		return nil
	}
	return pattern.FindStringSubmatch(s.rest()[:min(len(s.rest()), 300)])
}

var pythonOpening = regexp.MustCompile(`^(?i)([rubft]|r[bft]|[bft]r)("""|'''|"|')`)

func pythonLiteral(s *scanner) bool {
	found := s.opening(pythonOpening, "rubftRUBFT")
	if found == nil {
		return false
	}
	prefix, quote := strings.ToLower(found[1]), found[2]
	if !strings.ContainsAny(prefix, "ft") || s.nesting >= maxNesting {
		return s.text(len(found[0]), quote, len(quote) > 1)
	}
	start, fields := s.at, 0
	for s.at += len(found[0]); s.at < len(s.source) && (len(quote) > 1 || s.source[s.at] != '\n'); {
		switch rest := s.rest(); {
		case strings.HasPrefix(rest, quote):
			s.at += len(quote)
			s.emit(Text, start)
			return true
		case fields == 0 && strings.HasPrefix(rest, "{{"):
			s.at += 2
		case strings.HasPrefix(rest, `\N{`) && !strings.Contains(prefix, "r"):
			s.at += 3
		case rest[0] == '{':
			// What follows a colon is a format, which may hold further fields.
			start, fields = s.embedded(start, "{", ":}"), fields+1
		case rest[0] == '}':
			s.at, fields = s.at+1, max(fields-1, 0)
		case strings.HasPrefix(rest, `\{`):
			s.at++
		default:
			s.escape()
			s.at++
		}
	}
	s.emit(Text, start)
	return true
}

func javascriptLiteral(s *scanner) bool {
	start := s.at
	switch {
	case s.at == 0 && strings.HasPrefix(s.source, "#!"):
		line, _, _ := strings.Cut(s.source, "\n")
		s.at = len(line)
		s.emit(Comment, start)
		return true
	case s.source[s.at] == '/' && s.expectsValue():
		inClass := false
		for s.at++; s.at < len(s.source) && s.source[s.at] != '\n'; s.at++ {
			c := s.source[s.at]
			if c == '/' && !inClass {
				s.at++
				s.at += len(s.word())
				break
			}
			inClass = c == '[' || inClass && c != ']'
			s.escape()
		}
	case s.source[s.at] == '`':
		for s.at++; s.at < len(s.source) && s.source[s.at] != '`'; {
			if strings.HasPrefix(s.rest(), "${") && s.nesting < maxNesting {
				start = s.embedded(start, "${", "}")
			} else {
				s.escape()
				s.at++
			}
		}
		s.at++
	default:
		return false
	}
	s.emit(Text, start)
	return true
}

// expectsValue tells a regular expression from a division by the token before the slash.
func (s *scanner) expectsValue() bool {
	switch before := s.recent[0]; before.Kind {
	case Name, Number:
		return false
	case Text:
		return strings.HasSuffix(before.Text, "${")
	default:
		return !javascriptValueEnds[before.Text]
	}
}

var javascriptValueEnds = set(") ] ++ -- this super true false null")

var (
	nativeOpening = regexp.MustCompile(`^(?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\(|(["']))`)
	rustOpening   = regexp.MustCompile(`^(?:[bc]?r(#*)"|[bc](")|b('))`)
)

func nativeLiteral(s *scanner) bool {
	if s.source[s.at] == '<' && s.recent[0].Text == "include" && s.recent[1].Text == "#" {
		return s.text(1, ">", false)
	}
	switch found := s.opening(nativeOpening, "uULR"); {
	case found == nil:
		return false
	case found[2] != "":
		return s.text(len(found[0]), found[2], false)
	default:
		return s.raw(len(found[0]), ")"+found[1]+`"`)
	}
}

func goLiteral(s *scanner) bool { return s.source[s.at] == '`' && s.raw(1, "`") }

func rustLiteral(s *scanner) bool {
	if rest := s.rest(); rest[0] == '\'' {
		if _, size := utf8.DecodeRuneInString(rest[1:]); strings.HasPrefix(rest, `'\`) || strings.HasPrefix(rest[1+size:], "'") {
			return s.text(1, "'", false)
		}
		// A lifetime or a label.
		start := s.at
		s.at++
		s.at += len(s.word())
		s.emit(Name, start)
		return true
	}
	switch found := s.opening(rustOpening, "bcr"); {
	case found == nil:
		return false
	case found[2]+found[3] != "":
		return s.text(len(found[0]), found[2]+found[3], true)
	default:
		return s.raw(len(found[0]), `"`+found[1])
	}
}
