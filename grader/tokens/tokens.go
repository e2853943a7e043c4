// Package tokens splits source code into words, literals, marks and comments.
// It takes any text, finished or not, in time proportional to its length. What
// the tokens mean is left to its callers.
package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNesting is how deep code inside text inside code is followed. Deeper code is text.
const maxNesting = 50

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	Name Kind = iota + 1
	Keyword
	Number
	// Text is a string, character or regular expression, or a C header's name. Of
	// an f-string or template literal it is each piece between the embedded code,
	// braces included, and the code has tokens of its own.
	Text
	// Mark is an operator or punctuation.
	Mark
	Comment
)

// Token is a piece of source code. Nothing but white space lies between two.
type Token struct {
	Kind Kind
	Text string
	// Offset counts bytes from 0. Line and Column count from 1, the latter in characters.
	Offset, Line, Column int
}

// Split returns the tokens of source. In an unknown language, no comment or text is recognised.
func Split(language, source string) []Token { return syntaxes[language].Split(source) }

// Split returns the tokens of source.
func (x Syntax) Split(source string) []Token {
	s := &scanner{Syntax: x, source: source, line: 1, column: 1}
	s.at = len(source) - len(strings.TrimPrefix(source, "\ufeff"))
	s.counted = s.at
	s.code("")
	return s.tokens
}

type scanner struct {
	Syntax
	source string
	at     int
	tokens []Token
	// recent are the last two tokens that are no comment, the latest first.
	recent  [2]Token
	nesting int
	// line and column are those of the byte at counted.
	counted, line, column int
}

func (s *scanner) rest() string { return s.source[s.at:] }

// emit makes a token of the source from start to where the scanner stands.
func (s *scanner) emit(kind Kind, start int) {
	if s.at = min(s.at, len(s.source)); start == s.at {
		return
	}
	for _, r := range s.source[s.counted:start] {
		if s.column++; r == '\n' {
			s.line, s.column = s.line+1, 1
		}
	}
	s.counted = start
	t := Token{Kind: kind, Text: s.source[start:s.at], Offset: start, Line: s.line, Column: s.column}
	if s.tokens = append(s.tokens, t); kind != Comment {
		s.recent = [2]Token{t, s.recent[0]}
	}
}

// code scans to the end, or to one of the bytes in until that is outside all brackets.
func (s *scanner) code(until string) {
	for depth := 0; s.at < len(s.source); {
		start := s.at
		first, size := utf8.DecodeRuneInString(s.rest())
		switch {
		case depth == 0 && strings.ContainsRune(until, first):
			return
		case unicode.IsSpace(first):
			s.at += size
		case s.comment():
			s.emit(Comment, start)
		case s.literal != nil && s.literal(s), s.quoted():
		case isDigit(s.source[s.at]) || first == '.' && len(s.rest()) > 1 && isDigit(s.source[s.at+1]):
			s.number()
			s.emit(Number, start)
		case inWord(first):
			word := s.word()
			if s.at += len(word); s.keywords[word] && (!s.freeProperties || s.recent[0].Text != ".") {
				s.emit(Keyword, start)
			} else {
				s.emit(Name, start)
			}
		default:
			if strings.ContainsRune("([{", first) {
				depth++
			} else if strings.ContainsRune(")]}", first) {
				depth = max(depth-1, 0)
			}
			s.at += max(size, s.operator())
			s.emit(Mark, start)
		}
	}
}

func (s *scanner) comment() bool {
	opener, closer := s.BlockComment[0], s.BlockComment[1]
	isBlock := opener != "" && strings.HasPrefix(s.rest(), opener)
	for _, opener := range s.LineComments {
		// One opener may begin with the other, as in Lua.
		if !isBlock && strings.HasPrefix(s.rest(), opener) {
			for s.at < len(s.source) && (s.source[s.at] != '\n' || s.splices && spliced(s.source[:s.at])) {
				s.at++
			}
			return true
		}
	}
	if !isBlock {
		return false
	}
	s.at += len(opener)
	for depth := 1; depth > 0 && s.at < len(s.source); {
		switch {
		case strings.HasPrefix(s.rest(), closer):
			s.at, depth = s.at+len(closer), depth-1
		case s.nestedComments && strings.HasPrefix(s.rest(), opener):
			s.at, depth = s.at+len(opener), depth+1
		default:
			s.at++
		}
	}
	return true
}

// spliced reports whether a line ends in a backslash.
func spliced(line string) bool { return strings.HasSuffix(strings.TrimSuffix(line, "\r"), `\`) }

func (s *scanner) number() {
	hex := strings.HasPrefix(s.rest(), "0x") || strings.HasPrefix(s.rest(), "0X")
	for s.at++; s.at < len(s.source); s.at++ {
		c, before, after := s.source[s.at], s.source[s.at-1]|0x20, s.source[s.at+1:]
		switch {
		case c < utf8.RuneSelf && inWord(rune(c)):
		case c == '\'' && s.splices && after != "" && inWord(rune(after[0])):
		case c == '+' || c == '-':
			if before != 'p' && (hex || before != 'e') || after == "" || !isDigit(after[0]) {
				return
			}
		case c == '.':
			// Rust has both 0..n and 1.max(2).
			if after != "" && (after[0] == '.' || s.nestedComments && !isDigit(after[0]) && inWord(rune(after[0]))) {
				return
			}
		default:
			return
		}
	}
}

// word returns the word that starts where the scanner stands, if one does.
func (s *scanner) word() string {
	rest := s.rest()
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, inWord))]
}

// operator returns the length of the operator of several characters that comes next, or 0.
func (s *scanner) operator() int {
	for size := min(4, len(s.rest())); size > 1; size-- {
		if s.operators[s.rest()[:size]] {
			return size
		}
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
