package javasource

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenize returns the words and single marks of source, without its comments
// and its string and character literals.
func tokenize(source string) []string {
	var tokens []string
	for source != "" {
		first, size := utf8.DecodeRuneInString(source)
		switch {
		case strings.HasPrefix(source, "//"):
			_, source, _ = strings.Cut(source, "\n")
		case strings.HasPrefix(source, "/*"):
			_, source, _ = strings.Cut(source[2:], "*/")
		case strings.HasPrefix(source, `"""`):
			source = afterLiteral(source[3:], `"""`)
		case first == '"' || first == '\'':
			source = afterLiteral(source[1:], source[:1])
		case unicode.IsSpace(first):
			source = source[size:]
		default:
			if inWord(first) {
				size = len(source) - len(strings.TrimLeftFunc(source, inWord))
			}
			tokens = append(tokens, source[:size])
			source = source[size:]
		}
	}
	return tokens
}

// afterLiteral skips to the closing quote. Only a text block goes on past the
// end of a line.
func afterLiteral(source, quote string) string {
	for i := 0; i < len(source); i++ {
		switch {
		case source[i] == '\\':
			i++
		case strings.HasPrefix(source[i:], quote):
			return source[i+len(quote):]
		case source[i] == '\n' && len(quote) == 1:
			return source[i:]
		}
	}
	return ""
}
