package roster

import (
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom/account"
)

// entry is a student in a file, on the way to being matched.
type entry struct {
	line     int
	name     string
	details  Details
	sections []Section
	inactive bool

	member *Member
	by     string
	// problem is why the row is skipped.
	problem string
}

func (e *entry) open() bool { return e.member == nil && e.problem == "" }

// matcher pairs the entries of a file with a course's members, each at most once.
type matcher struct {
	members []Member
	taken   map[int64]*entry
	// doubtful are members whom a skipped row may mean, and who are therefore not missing.
	doubtful map[int64]bool
}

func (m *matcher) index(key func(*Member) []string) map[string][]*Member {
	index := map[string][]*Member{}
	for i := range m.members {
		member := &m.members[i]
		for _, k := range key(member) {
			if k != "" && !slices.Contains(index[k], member) {
				index[k] = append(index[k], member)
			}
		}
	}
	return index
}

func (m *matcher) pair(e *entry, member *Member, by string) {
	e.member, e.by, m.taken[member.ID] = member, by, e
}

func (m *matcher) doubt(e *entry, members []*Member, format string, args ...any) {
	e.problem = fmt.Sprintf(format, args...)
	for _, member := range members {
		m.doubtful[member.ID] = true
	}
}

// byIDs matches the entries that share an id with exactly one member.
func (m *matcher) byIDs(entries []*entry) {
	indexes := make([]map[string][]*Member, len(keyFields))
	for i, f := range keyFields {
		indexes[i] = m.index(func(member *Member) []string { return []string{f.key(member.Details)} })
	}
	for _, e := range entries {
		var found []*Member
		var by []string
		for i, f := range keyFields {
			for _, member := range indexes[i][f.key(e.details)] {
				if !slices.Contains(found, member) {
					found, by = append(found, member), append(by, f.label)
				}
			}
		}
		switch {
		case len(found) == 0:
		case !e.open():
			m.doubt(e, found, "%s", e.problem)
		case len(found) > 1:
			m.doubt(e, found, "The %s is %s's, but the %s is %s's.", by[0], found[0].Name, by[1], found[1].Name)
		case m.taken[found[0].ID] != nil:
			e.problem = fmt.Sprintf("This is the same person as in row %d.", m.taken[found[0].ID].line)
		default:
			m.pair(e, found[0], by[0])
		}
	}
	// A spreadsheet drops leading zeros, and one system's login is another's address.
	m.byLikeness(entries, numberField.label, func(d Details) []string { return []string{unpadded(d.Number)} })
	m.byLikeness(entries, emailField.label, func(d Details) []string { return []string{loginField.key(d), emailField.key(d)} })
}

func (m *matcher) byLikeness(entries []*entry, by string, keys func(Details) []string) {
	index := m.index(func(member *Member) []string { return keys(member.Details) })
	for _, e := range entries {
		for _, key := range keys(e.details) {
			if found := m.candidates(e, index[key]); e.open() && len(found) == 1 {
				m.pair(e, found[0], by)
			}
		}
	}
}

func unpadded(number string) string { return strings.TrimLeft(strings.ToLower(number), "0") }

// candidates drops the members who are taken, or whose ids say that they are somebody else.
func (m *matcher) candidates(e *entry, members []*Member) []*Member {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return slices.DeleteFunc(slices.Clone(members), func(member *Member) bool {
		ours, theirs := e.details, member.Details
		return m.taken[member.ID] != nil || differ(ours.CanvasID, theirs.CanvasID) ||
			differ(unpadded(ours.Number), unpadded(theirs.Number)) ||
			differ(emailField.key(ours), emailField.key(theirs)) ||
			// A login that is an address cannot be compared with one that is not.
			differ(loginField.key(ours), loginField.key(theirs)) && strings.Contains(ours.Login, "@") == strings.Contains(theirs.Login, "@")
	})
}

// byNames matches what is left. Namesakes are paired where that changes nothing,
// and otherwise skipped: a guess could give one of them the other's grades.
func (m *matcher) byNames(entries []*entry, unchanged func(*entry, *Member) bool) {
	index := m.index(func(member *Member) []string {
		return []string{account.FoldName(member.Name), account.FoldName(member.SignInName), account.FoldName(member.First + " " + member.Last)}
	})
	rivals := map[string]int{}
	for _, e := range entries {
		name := account.FoldName(e.name)
		if e.member != nil {
			continue
		}
		found := m.candidates(e, index[name])
		if e.problem != "" {
			m.doubt(e, found, "%s", e.problem)
		} else if i := slices.IndexFunc(found, func(member *Member) bool { return unchanged(e, member) }); i >= 0 {
			m.pair(e, found[i], "name")
		} else if len(found) > 0 {
			rivals[name]++
		}
	}
	for _, e := range entries {
		name := account.FoldName(e.name)
		switch found := m.candidates(e, index[name]); {
		case !e.open() || len(found) == 0:
		case len(found) == 1 && rivals[name] == 1:
			m.pair(e, found[0], "name")
		default:
			m.doubt(e, found, "Several people have this name, and nothing tells which is which. Enter an id on each member's page, or rename one.")
		}
	}
}
