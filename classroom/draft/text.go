package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text is what an editor holds: UTF-16 units, which is what offsets count.
// Unlike a Go string it keeps half of a surrogate pair, also through JSON, so
// an edit that splits an emoji leaves both sides with the same text.
type Text []uint16

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// textOf reads s as CodeMirror opens a document: every line ends in LF.
func textOf(s string) Text {
	return utf16.Encode([]rune(lineEnds.Replace(s)))
}

// String returns the text in UTF-8, with U+FFFD for a lone surrogate.
func (t Text) String() string {
	return string(utf16.Decode(t))
}

// MarshalJSON writes a JSON string, with surrogates as escapes.
func (t Text) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, len(t)+len(t)/8+2), '"')
	for _, unit := range t {
		switch r := rune(unit); {
		case r == '\n':
			out = append(out, `\n`...)
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r < ' ' || utf16.IsSurrogate(r):
			out = fmt.Appendf(out, `\u%04x`, unit)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"'), nil
}

// UnmarshalJSON reads a JSON string as JavaScript does.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !json.Valid(data) || data[0] != '"' || data[len(data)-1] != '"' || !utf8.Valid(data) {
		return errors.New("text must be a JSON string in UTF-8")
	}
	const escapes, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	text := make(Text, 0, len(data)-2)
	for rest := data[1 : len(data)-1]; len(rest) > 0; {
		switch {
		case rest[0] != '\\':
			r, size := utf8.DecodeRune(rest)
			text, rest = utf16.AppendRune(text, r), rest[size:]
		case rest[1] == 'u':
			unit, err := strconv.ParseUint(string(rest[2:6]), 16, 16)
			if err != nil {
				return err
			}
			text, rest = append(text, uint16(unit)), rest[6:]
		default:
			text, rest = append(text, uint16(meanings[strings.IndexByte(escapes, rest[1])])), rest[2:]
		}
	}
	*t = text
	return nil
}
