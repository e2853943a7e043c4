package roster

import (
	"cmp"
	"fmt"
	"slices"

	"sparkler/classroom/account"
)

// readEntries checks a list's students, and returns with them the ids of the course's sections that it names.
func readEntries(in Import, sections []Section) (entries []*entry, named map[int64]bool) {
	named = map[int64]bool{}
	known := map[string]Section{}
	for _, section := range sections {
		known[account.FoldName(section.Name)] = section
	}
	seen := map[[2]string]int{}
	for _, student := range in.Students {
		e := &entry{line: student.Line, name: student.Name, inactive: student.Inactive && !in.WithInactive}
		entries = append(entries, e)
		name, nameErr := account.CleanName(student.Name)
		details, detailsErr := Details{
			First: student.First, Last: student.Last, Login: student.Login, Email: student.Email, Number: student.Number, CanvasID: student.CanvasID,
		}.clean()
		e.name, e.details = cmp.Or(name, e.name), details
		names := student.Sections
		if len(names) == 0 {
			names = []string{in.Section}
		}
		if err := cmp.Or(nameErr, detailsErr, e.findSections(names, known)); err != nil {
			e.problem = err.Error()
			continue
		}
		e.checkRepeat(seen)
		for _, section := range e.sections {
			named[section.ID] = true
		}
	}
	return entries, named
}

// findSections adds those that the course lacks to known, in their first spelling.
func (e *entry) findSections(names []string, known map[string]Section) error {
	for _, name := range names {
		name, err := cleanText(name, "A section's name", MaxSectionName)
		if err != nil {
			return err
		}
		folded := account.FoldName(name)
		if folded == "" {
			continue
		}
		known[folded] = cmp.Or(known[folded], Section{Name: name})
		if !slices.Contains(e.sections, known[folded]) {
			e.sections = append(e.sections, known[folded])
		}
	}
	return nil
}

// checkRepeat skips an entry that has an earlier one's id.
func (e *entry) checkRepeat(seen map[[2]string]int) {
	for _, f := range keyFields {
		if line, repeated := seen[[2]string{f.label, f.key(e.details)}]; repeated {
			e.problem = fmt.Sprintf("Row %d has the same %s.", line, f.label)
			return
		}
	}
	for _, f := range keyFields {
		if key := f.key(e.details); key != "" {
			seen[[2]string{f.label, key}] = e.line
		}
	}
}

// update returns what the entry does to a member. An empty cell erases nothing, and
// they leave only sections that the list names, so that groups made by hand outlast it.
func (e *entry) update(m *Member, named map[int64]bool) Row {
	row := Row{Line: e.line, Name: e.name, Details: m.Details, MemberID: m.ID, MemberName: m.Name, By: e.by}
	for _, f := range fields {
		was, now := f.of(&row.Details), *f.of(&e.details)
		switch {
		case now == "" || now == *was:
		case f.label == numberField.label && len(now) < len(*was) && unpadded(now) == unpadded(*was):
			row.Notes = append(row.Notes, fmt.Sprintf("The student number stays %s, with its zeros.", *was))
		case f.signsIn && m.Protected != "":
			row.Notes = append(row.Notes, fmt.Sprintf("The %s is left as it is. %s", f.label, m.Protected))
		default:
			*was = now
		}
	}
	if account.FoldName(e.name) != account.FoldName(m.Name) {
		row.Notes = append(row.Notes, fmt.Sprintf("Keeps the name %s.", m.Name))
	}
	for _, section := range e.sections {
		if section.ID == 0 || !m.inSection(section.ID) {
			row.Joins = append(row.Joins, section)
		}
	}
	for _, section := range m.Sections {
		if len(e.sections) > 0 && named[section.ID] && !slices.ContainsFunc(e.sections, func(s Section) bool { return s.ID == section.ID }) {
			row.leaves = append(row.leaves, section)
		}
	}
	row.Changes = append(m.changesTo(row.Details), describeMove(row.Joins, row.leaves)...)
	return row
}
