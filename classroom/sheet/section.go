package sheet

import (
	"slices"
	"strings"
)

// maxSections is the most sections that one cell is split into.
const maxSections = 20

// readSections splits the cells that name several sections.
func (r *reader) readSections() {
	whole := map[string]bool{}
	for _, s := range r.Students {
		for _, cell := range s.Sections {
			whole[cell] = true
		}
	}
	for i, s := range r.Students {
		var sections []string
		for _, cell := range s.Sections {
			parts := strings.FieldsFunc(cell, func(c rune) bool { return c == ';' || c == ',' })
			if r.Layout == layoutCanvas {
				parts = splitProse(cell, whole)
				if len(parts) == 1 && strings.Contains(cell, " and ") {
					r.doubt(s.Line, cell, "this was read as one section with “and” in its name. If it is two, put the students in them afterwards.")
				}
			}
			if len(parts) > maxSections {
				parts = []string{cell}
			}
			for _, part := range parts {
				if part = strings.TrimSpace(part); part != "" && !slices.Contains(sections, part) {
					sections = append(sections, part)
				}
			}
		}
		r.Students[i].Sections = sections
	}
}

// splitProse undoes "A and B" and "A, B, and C". A section may itself be called
// "Data and Algorithms", so a cut needs evidence: that one side is somebody's
// only section, or that both sides are numbered or lettered.
func splitProse(cell string, whole map[string]bool) []string {
	if head, last, ok := strings.Cut(cell, ", and "); ok && strings.Contains(head, ", ") {
		return append(strings.Split(head, ", "), last)
	}
	pieces := strings.SplitN(cell, " and ", maxSections)
	for _, evidence := range []func(left, right string) bool{
		func(left, right string) bool { return whole[left] || whole[right] },
		func(left, right string) bool { return isNumbered(left) && isNumbered(right) },
	} {
		for i := 1; i < len(pieces); i++ {
			if left, right := strings.Join(pieces[:i], " and "), strings.Join(pieces[i:], " and "); evidence(left, right) {
				return []string{left, right}
			}
		}
	}
	return []string{cell}
}

// isNumbered reports whether a name ends as "Lab 2", "CS101-A" and "Lab A" do.
func isNumbered(name string) bool {
	lastWord := name[strings.LastIndex(name, " ")+1:]
	return hasDigit(lastWord) || len(lastWord) == 1
}
