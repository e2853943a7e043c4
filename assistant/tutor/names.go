package tutor

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sparkler/classroom/account"
)

// minPart is the fewest bytes in a part of a name that is hidden by itself. A shorter one is mostly a variable.
const minPart = 3

var (
	partOfName = regexp.MustCompile(`[\pL\pM\pN]+`)
	standIn    = regexp.MustCompile(`Anon[1-9][0-9]*`)
)

// hider puts stand-ins such as Anon1 in the place of people's names. Each spelling
// has its own, so code keeps its meaning, and a reply gets the names back.
type hider struct {
	names []name
	// hidden has the text that each stand-in replaced.
	hidden []string
}

// name is a whole name, in any case and with anything or nothing between its parts, or else one part.
type name struct {
	parts []string
	// ofOther marks a part of somebody else's name. A class has many that are also words
	// or types, such as Will and Long, so it counts only as it is written, and not in code.
	ofOther bool
}

// newHider hides all that the asker is known by and the names of others, but no single word that the exercise itself uses.
func newHider(own, others []string, exercise string) *hider {
	h, ordinary := &hider{}, map[string]bool{}
	for _, word := range partOfName.FindAllString(strings.ToLower(exercise), -1) {
		ordinary[word] = true
	}
	for i, whole := range slices.Concat(own, others) {
		ofOther := i >= len(own)
		for _, spelling := range []string{whole, account.PlainName(whole)} {
			parts := partOfName.FindAllString(spelling, -1)
			if len(parts) > 1 {
				h.names = append(h.names, name{parts: parts})
			}
			if strings.Contains(whole, "@") || ofOther && spelling != whole {
				continue
			}
			for _, part := range parts {
				if len(part) >= minPart && !ordinary[strings.ToLower(part)] {
					h.names = append(h.names, name{[]string{part}, ofOther})
				}
			}
		}
	}
	slices.SortStableFunc(h.names, func(a, b name) int { return cmp.Compare(len(b.parts), len(a.parts)) })
	return h
}

func (h *hider) inCode(text string) string { return h.hide(text, false) }
func (h *hider) inTalk(text string) string { return h.hide(text, true) }

func (h *hider) hide(text string, talk bool) string {
	lower := strings.ToLower(text)
	absent := func(part string) bool { return !strings.Contains(lower, strings.ToLower(part)) }
	for _, n := range h.names {
		if n.ofOther && !talk || slices.ContainsFunc(n.parts, absent) {
			continue
		}
		// Parts have only letters and digits, so they need no quoting.
		pattern := strings.Join(n.parts, `[^\pL\pN\n]{0,2}`)
		if !n.ofOther {
			pattern = "(?i)" + pattern
		}
		var out strings.Builder
		done := 0
		for _, at := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
			before, found, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
			// For a student called Max, max(a, b) stays.
			called := len(n.parts) == 1 && strings.HasPrefix(after, "(") && found == strings.ToLower(found)
			if !called && !oneWord(before, found) && !oneWord(found, after) && !insideStandIn(before, found) {
				out.WriteString(text[done:at[0]] + h.standInFor(found))
				done = at[1]
			}
		}
		text = out.String() + text[done:]
	}
	return text
}

// oneWord reports whether a word runs on from left into right. A capital after a small letter
// starts a new one, as does anything after an escape such as \n, and in a script without case any letter may.
func oneWord(left, right string) bool {
	a, size := utf8.DecodeLastRuneInString(left)
	b, _ := utf8.DecodeRuneInString(right)
	if strings.HasSuffix(left[:len(left)-size], `\`) {
		return false
	}
	return unicode.IsUpper(a) && (unicode.IsUpper(b) || unicode.IsLower(b)) || unicode.IsLower(a) && unicode.IsLower(b) ||
		unicode.IsDigit(a) && unicode.IsDigit(b)
}

func insideStandIn(before, found string) bool {
	return found == "Anon" || strings.HasSuffix(before, "Anon")
}

func (h *hider) standInFor(text string) string {
	if !slices.Contains(h.hidden, text) {
		h.hidden = append(h.hidden, text)
	}
	return "Anon" + strconv.Itoa(slices.Index(h.hidden, text)+1)
}

func (h *hider) restore(text string) string {
	return standIn.ReplaceAllStringFunc(text, func(found string) string {
		if n, err := strconv.Atoi(found[len("Anon"):]); err == nil && n <= len(h.hidden) {
			return h.hidden[n-1]
		}
		return found
	})
}
