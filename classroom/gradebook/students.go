package gradebook

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/gradebook/internal/query"
	"sparkler/classroom/sheet"
)

// MaxSearch is the most characters in a search.
const MaxSearch = 200

// Student is somebody who is graded: not one of the staff, and not removed.
type Student struct {
	ID int64
	sheet.Student
}

// Section is one of a course's sections.
type Section struct {
	ID   int64
	Name string
}

// Students lists a course's students by name, to its staff.
func (b *Book) Students(ctx context.Context, who account.Person, courseID int64) ([]Student, error) {
	s, err := b.pick(ctx, who, Filter{CourseID: courseID}, 0)
	if err != nil {
		return nil, err
	}
	return s.students, nil
}

func (s *selection) pickStudents(ctx context.Context, f Filter, only int64) error {
	if utf8.RuneCountInString(f.Search) > MaxSearch {
		return classroom.Errorf(classroom.Invalid, "Search for at most %d characters.", MaxSearch)
	}
	rows, err := s.queries.ListStudents(ctx, query.ListStudentsParams{CourseID: s.Course.ID, Only: only})
	if err != nil {
		return err
	}
	if only != 0 && len(rows) == 0 {
		return errNoStudent
	}
	sections, inSection, err := s.readSections(ctx, f.SectionID)
	if err != nil {
		return err
	}
	words := strings.Fields(account.PlainName(f.Search))
	for _, row := range rows {
		student := Student{ID: row.ID, Student: sheet.Student{
			Name: row.Name, First: row.FirstName, Last: row.LastName, Login: row.Login, Email: row.Email,
			Number: row.StudentNumber, CanvasID: row.CanvasID, Sections: sections[row.ID],
		}}
		if (f.SectionID == 0 || inSection[row.ID]) && account.HasWords(words, row.Name, row.FirstName, row.LastName, row.Login, row.Email, row.StudentNumber) {
			s.students = append(s.students, student)
		}
	}
	s.Enrolled, s.Matched = len(rows), len(s.students)
	sortByText(s.students, func(s Student) string { return s.Name })
	return nil
}

// readSections returns the names of everybody's sections, and who is in the picked one.
func (s *selection) readSections(ctx context.Context, picked int64) (map[int64][]string, map[int64]bool, error) {
	sections, err := s.queries.ListSections(ctx, s.Course.ID)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range sections {
		s.Sections = append(s.Sections, Section(row))
	}
	if picked != 0 && !slices.ContainsFunc(s.Sections, func(s Section) bool { return s.ID == picked }) {
		return nil, nil, classroom.Errorf(classroom.NotFound, "There is no such section in this course.")
	}
	members, err := s.queries.ListSectionMembers(ctx, s.Course.ID)
	names, inPicked := map[int64][]string{}, map[int64]bool{}
	for _, row := range members {
		names[row.PersonID] = append(names[row.PersonID], row.Name)
		if row.ID == picked {
			inPicked[row.PersonID] = true
		}
	}
	return names, inPicked, err
}

// byLastName takes the last word of the name where no roster gave a last name.
func byLastName(s Student) string {
	return cmp.Or(s.Last, s.Name[strings.LastIndex(s.Name, " ")+1:]) + " " + s.Name
}

// sortByText sorts as a dictionary does, with Émile among the Es.
func sortByText(students []Student, text func(Student) string) {
	order, buffer := collate.New(language.Und, collate.Numeric), new(collate.Buffer)
	keys := make(map[int64][]byte, len(students))
	for _, s := range students {
		keys[s.ID] = order.KeyFromString(buffer, text(s))
	}
	slices.SortFunc(students, func(a, b Student) int {
		return cmp.Or(bytes.Compare(keys[a.ID], keys[b.ID]), cmp.Compare(a.ID, b.ID))
	})
}
