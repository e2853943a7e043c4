package sheet

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// colourCode is what a script's output keeps of a terminal's colours when it is saved to a file.
var colourCode = regexp.MustCompile(`\x1B\[[0-9;]*[mK]`)

// decode returns a file's text with LF for every line end.
func decode(data []byte) (text string, warnings []string, err error) {
	if wide := wideEncoding(data); wide != nil {
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", nil, invalid("The file's text is damaged. %s", saveAs)
		}
	}
	data = bytes.TrimRight(data, "\x00\x1A")
	if at := bytes.IndexByte(data, 0); at >= 0 {
		return "", nil, invalid("Line %d holds a zero byte, so this file is damaged, or is neither text nor an Excel workbook. %s",
			bytes.Count(data[:at], []byte("\n"))+1, saveAs)
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\uFEFF", "", "ï»¿", "").Replace(string(data))
	if strings.Contains(text, "\x1B") {
		text = colourCode.ReplaceAllString(text, "")
	}
	if utf8.ValidString(text) {
		return text, nil, nil
	}
	page, name := charmap.Windows1252, "Windows-1252"
	if plausibility(text, charmap.Macintosh) > plausibility(text, page) {
		page, name = charmap.Macintosh, "Mac Roman"
	}
	// Line by line, since a row may have been added to a UTF-8 file by another program.
	var decoded strings.Builder
	for line := range strings.Lines(text) {
		if utf8.ValidString(line) {
			decoded.WriteString(line)
			continue
		}
		for _, b := range []byte(line) {
			decoded.WriteRune(page.DecodeByte(b))
		}
	}
	return decoded.String(), []string{"The file is not in UTF-8, and was read as " + name +
		` (Western European). If letters in the names look wrong, save it as "CSV UTF-8" or as .xlsx.`}, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by the byte-order mark, and UTF-16 without one by its zero bytes.
func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xFE\xFF")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return utf16.UTF16(utf16.LittleEndian, utf16.UseBOM)
	}
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(data)/8 && zeros[1] > 10*zeros[0]:
		return utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM)
	case zeros[0] > len(data)/8 && zeros[0] > 10*zeros[1]:
		return utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM)
	}
	return nil
}

// plausibility counts the bytes that a code page makes small letters of, where names have them: after a letter, and before no capital.
func plausibility(text string, page *charmap.Charmap) (n int) {
	for i := 1; i < len(text); i++ {
		beforeCapital := i+1 < len(text) && unicode.IsUpper(page.DecodeByte(text[i+1]))
		if text[i] >= utf8.RuneSelf && unicode.IsLower(page.DecodeByte(text[i])) && unicode.IsLetter(page.DecodeByte(text[i-1])) && !beforeCapital {
			n++
		}
	}
	return n
}

// repair undoes Excel's reading of UTF-8 as Windows-1252, which makes "RenÃ©e" of
// "Renée". Text that was meant so hardly ever encodes back to valid UTF-8.
func repair(cell string) string {
	if !strings.ContainsAny(cell, "ÂÃÄÅÈÎÏÐÑ×ØÙáâãäåæçèéêëìíï") {
		return cell
	}
	original := make([]byte, 0, len(cell))
	for _, r := range cell {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok && r > 0xFF {
			return cell
		} else if !ok {
			b = byte(r) // Windows passes on the five bytes that the code page lacks.
		}
		original = append(original, b)
	}
	if !utf8.Valid(original) {
		return cell
	}
	return string(original)
}
