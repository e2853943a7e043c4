package sheet

import (
	"regexp"
	"strings"
)

var (
	address  = regexp.MustCompile(`[^\s@<>()\[\],;:"]+@[^\s@<>()\[\],;:"]+\.[^\s@<>()\[\],;:".]+`)
	suffixes = words("jr|sr|ii|iii|iv|phd")
)

func isAddress(cell string) bool {
	return strings.Contains(cell, "@") && address.FindString(cell) == cell
}

func hasBracketedAddress(cell string) bool {
	return strings.Contains(cell, "<") && strings.Contains(cell, "@")
}

func countAddresses(row []string) (n int) {
	for _, cell := range row {
		if isAddress(cell) {
			n++
		}
	}
	return n
}

// cutAddress takes the address out of "Name <address>", "Name (address)" or "Name address".
func cutAddress(cell string) (name, email string) {
	at := address.FindStringIndex(cell)
	if at == nil {
		return cell, ""
	}
	before := strings.TrimRight(strings.TrimSuffix(cell[:at[0]], "mailto:"), " <([,;:-–")
	name = tidy(before + " " + strings.TrimLeft(cell[at[1]:], " >)],;:-–"))
	if len(name) > 1 && strings.Count(name, `"`) == 2 && name[0] == '"' && name[len(name)-1] == '"' {
		name = tidy(name[1 : len(name)-1])
	}
	return name, cell[at[0]:at[1]]
}

// nameParts splits at commas, but for the one before a suffix such as "Jr.".
func nameParts(name string) (parts []string) {
	for _, part := range strings.SplitN(name, ",", MaxRows+1) {
		// "Ii" and "Iv" are also names, and are then written as names are.
		part = strings.TrimSpace(part)
		if isSuffix := suffixes[fold(part)] && part != "Ii" && part != "Iv"; isSuffix && len(parts) > 0 {
			parts[len(parts)-1] += ", " + part
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// splitName turns "Last, First" round. Any other name is left whole, since spaces do not tell where a last name starts.
func splitName(name string) (whole, first, last string) {
	parts := nameParts(name)
	if len(parts) != 2 {
		return name, "", ""
	}
	last, first = parts[0], parts[1]
	if given, suffix, ok := strings.Cut(first, ", "); ok {
		first, last = given, last+", "+suffix
	}
	return first + " " + last, first, last
}
