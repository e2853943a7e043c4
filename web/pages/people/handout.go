package people

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
)

// bySection orders cards for handing out: each section's together, by name.
func bySection(cards []roster.Card) []roster.Card {
	order := collate.New(language.Und, collate.IgnoreCase, collate.Numeric)
	return slices.SortedStableFunc(slices.Values(cards), func(a, b roster.Card) int {
		return cmp.Or(order.CompareString(sectionNames(a.Sections), sectionNames(b.Sections)), order.CompareString(a.Name, b.Name))
	})
}

// cardsFile is the cards as a CSV file in base64. The page carries it, since the server does not keep the passwords.
func cardsFile(v visit, cards []roster.Card) (string, error) {
	rows := [][]string{{"Name", "Password", "Class code", "Go to", "Email", "Student number", "Sections"}}
	for _, card := range bySection(cards) {
		rows = append(rows, []string{card.Name, card.Password, v.Course.Code, v.address + "/signin", card.Email, card.Number, sectionNames(card.Sections)})
	}
	var file bytes.Buffer
	if err := sheet.WriteRows(&file, rows); err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(file.Bytes()), nil
}
