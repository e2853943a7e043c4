package account

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"sparkler/classroom"
)

// MaxName is the most characters in a person's or a key's name.
const MaxName = 100

// cleanName returns a name as it will be shown.
func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	switch {
	case !utf8.ValidString(name), strings.ContainsFunc(name, isControl):
		return "", classroom.Errorf(classroom.Invalid, "A name cannot hold control characters.")
	case foldName(name) == "":
		return "", classroom.Errorf(classroom.Invalid, "Enter a name.")
	case utf8.RuneCountInString(name) > MaxName:
		return "", classroom.Errorf(classroom.Invalid, "A name can have at most %d characters.", MaxName)
	}
	return name, nil
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

// foldName makes names equal that differ only in case, spacing, encoding or
// invisible characters: their owner need not recall how they typed it, and
// nobody else can use those differences to pass for them.
func foldName(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(visible))), " ")
}

// unstruck maps the letters whose mark Unicode does not treat as an accent, and what keyboards make of an apostrophe.
var unstruck = strings.NewReplacer("ł", "l", "ø", "o", "đ", "d", "ı", "i", "’", "'", "‘", "'", "ʼ", "'", ",", " ")

// PlainName is FoldName without accents and commas too, so that "sample, zoe" finds Zoë Sample.
func PlainName(name string) string {
	return strings.Join(strings.Fields(unstruck.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(foldName(name))))), " ")
}

// HasWords reports whether each of the words, which come from PlainName, is in one of the texts.
func HasWords(words []string, texts ...string) bool {
	if len(words) == 0 {
		return true
	}
	text := PlainName(strings.Join(texts, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
