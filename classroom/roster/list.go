package roster

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"sparkler/classroom/account"
)

// NoSection is the SectionID of a Filter that picks those who are in none.
const NoSection = -1

// Filter picks members to list.
type Filter struct {
	// Search holds words that must all be in a member's names or ids, whatever their case and accents.
	Search string
	// SectionID is 0 for everybody. Any other leaves out the staff.
	SectionID int64
}

// List is the members that a Filter picked, by name.
type List struct {
	Staff []Member
	// Students and Removed hold up to MaxBatch each, and Cut says that there were more.
	Students, Removed []Member
	Cut               bool
	// Enrolled counts the course's students, picked or not.
	Enrolled int
	Sections []Section
}

// List returns a course's people to its staff.
func (s *Store) List(ctx context.Context, who account.Person, courseID int64, f Filter) (list List, err error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return List{}, err
	}
	members, err := v.members(ctx, 0)
	if err != nil {
		return List{}, err
	}
	sortByName(members, func(m Member) string { return m.Name })
	words := strings.Fields(account.PlainName(f.Search))
	for _, m := range members {
		group := &list.Staff
		switch {
		case m.Removed:
			group = &list.Removed
		case m.studies():
			group = &list.Students
			list.Enrolled++
		}
		if !m.inSection(f.SectionID) || !account.HasWords(words, m.Name, m.SignInName, m.First, m.Last, m.Login, m.Email, m.Number, m.CanvasID) {
			continue
		}
		if len(*group) == MaxBatch {
			list.Cut = true
			continue
		}
		*group = append(*group, m)
	}
	list.Sections, err = v.sections(ctx)
	return list, err
}

func (m Member) inSection(id int64) bool {
	switch {
	case id == 0:
		return true
	case m.Role.Staff():
		return false
	case id == NoSection:
		return len(m.Sections) == 0
	}
	return slices.ContainsFunc(m.Sections, func(s Section) bool { return s.ID == id })
}

// sortByName puts Émile beside Emil, and Lab 2 before Lab 10.
func sortByName[T any](list []T, name func(T) string) {
	order := collate.New(language.Und, collate.IgnoreCase, collate.Numeric)
	slices.SortStableFunc(list, func(a, b T) int { return order.CompareString(name(a), name(b)) })
}
