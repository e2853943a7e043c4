package exercises

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// DecodeText reads a text file as people save them: UTF-8 with or without a
// byte-order mark, UTF-16 with one, or else Windows-1252. Lines end in LF in the
// result. The error, which does not name the file, is safe to show.
func DecodeText(data []byte) (string, error) {
	var err error
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		if len(data)%2 != 0 {
			return "", errors.New("starts as UTF-16 but ends in half a character; save it as UTF-8")
		}
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	case bytes.IndexByte(data, 0) < 0 && !utf8.Valid(data):
		data, err = decodeLegacy(data)
	}
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("has zero bytes, so it is binary, UTF-32, or UTF-16 without a byte-order mark; save text as UTF-8")
	}
	return normalize(string(data)), nil
}

// decodeLegacy refuses a file that is partly UTF-8, since either reading would
// garble some of it.
func decodeLegacy(data []byte) ([]byte, error) {
	valid, invalid, firstInvalid := 0, 0, 0
	for i := 0; i < len(data); {
		c, size := utf8.DecodeRune(data[i:])
		switch {
		case size > 1:
			valid++
		case c == utf8.RuneError:
			if invalid++; invalid == 1 {
				firstInvalid = i
			}
		}
		i += size
	}
	if valid > 0 {
		return nil, fmt.Errorf("is partly UTF-8, but line %d is in another encoding; save it all as UTF-8", lineAt(data, firstInvalid))
	}
	return charmap.Windows1252.NewDecoder().Bytes(data)
}

var windowsLineEnd = regexp.MustCompile(`\r+\n`)

// normalize changes nothing when it is applied again, which a round trip through
// files depends on.
func normalize(text string) string {
	text = strings.TrimLeft(text, byteOrderMark)
	switch {
	case !strings.Contains(text, "\r"):
		return text
	case strings.Contains(text, "\n"):
		return windowsLineEnd.ReplaceAllLiteralString(text, "\n")
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}
