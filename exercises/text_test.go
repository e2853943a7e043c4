package exercises

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func utf16File(text string, bigEndian bool) string {
	var order binary.AppendByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	var data []byte
	for _, unit := range utf16.Encode([]rune(byteOrderMark + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const text = "title: Café €\nlanguage: c\nsolution: |\n  a\n  \tb\n" + oneTest
	want := contents{"x.yaml": text}.load(t, "x.yaml")
	equal(t, "title", want.Title, "Café €")
	equal(t, "solution", want.Solution[0].Content, "a\n\tb\n")

	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, saved := range map[string]string{
		"byte-order mark": byteOrderMark + text,
		"CRLF":            crlf,
		"CRLF twice over": strings.ReplaceAll(text, "\n", "\r\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE":        utf16File(crlf, false),
		"UTF-16BE":        utf16File(text, true),
		"Windows-1252":    strings.NewReplacer("é", "\xe9", "€", "\x80").Replace(crlf),
	} {
		decoded, err := DecodeText([]byte(saved))
		equal(t, name, []any{decoded, err}, []any{text, nil})
		equal(t, name+": digest", contents{"x.yaml": saved}.load(t, "x.yaml").Digest(), want.Digest())
	}
}

func TestTextThatWouldBeGarbledIsRefused(t *testing.T) {
	for saved, want := range map[string]string{
		"é\n\xe9":                       "line 2 is in another encoding",
		utf16File("abc", false)[2:]:     "UTF-16 without a byte-order mark",
		utf16File("abc", false)[:5]:     "half a character",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
	} {
		if _, err := DecodeText([]byte(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("DecodeText(%q): got %v, want %q", saved, err, want)
		}
	}
}
