package embedding

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sparkler/classroom"
)

const maxSites = 20

// site lets through only what is safe in a Content-Security-Policy. What follows the port is dropped.
var site = regexp.MustCompile(`^(https?://)?((?:\*\.)?[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,9}(?::[0-9]{1,5})?)(?:[/?#].*)?$`)

// parseSites turns addresses, with white space or commas between them, into origins.
func parseSites(typed string) (sites []string, err error) {
	for text := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		parts := site.FindStringSubmatch(strings.ToLower(text))
		if parts == nil {
			return nil, classroom.Errorf(classroom.Invalid, "“%.100s” is not a site. Write it as https://moodle.example.edu, or as *.example.edu for all its subdomains.", text)
		}
		if origin := cmp.Or(parts[1], "https://") + parts[2]; !slices.Contains(sites, origin) {
			sites = append(sites, origin)
		}
		if len(sites) > maxSites {
			return nil, classroom.Errorf(classroom.Invalid, "Name at most %d sites.", maxSites)
		}
	}
	return sites, nil
}
