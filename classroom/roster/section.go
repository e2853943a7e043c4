package roster

import (
	"context"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/roster/internal/query"
)

const (
	// MaxSectionName is the most characters in a section's name.
	MaxSectionName = 200
	maxSections    = 500
)

// Section is a group of a course's students.
type Section struct {
	ID   int64
	Name string
	// Students leaves out those who were removed.
	Students int
	// Dates counts the assignments in which it has dates of its own.
	Dates int
}

var (
	errNoSection    = classroom.Errorf(classroom.NotFound, "There is no such section in this course.")
	errManySections = classroom.Errorf(classroom.Invalid, "A course can have at most %d sections.", maxSections)
)

// Sections returns a course's sections, by name, to its staff.
func (s *Store) Sections(ctx context.Context, who account.Person, courseID int64) ([]Section, error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	return v.sections(ctx)
}

func (v view) sections(ctx context.Context) ([]Section, error) {
	rows, err := v.q.ListSections(ctx, v.course.ID)
	sections := make([]Section, len(rows))
	for i, row := range rows {
		sections[i] = Section{ID: row.ID, Name: row.Name, Students: int(row.Students), Dates: int(row.Dates)}
	}
	sortByName(sections, func(s Section) string { return s.Name })
	return sections, err
}

func (v view) section(ctx context.Context, id int64) (Section, error) {
	sections, err := v.sections(ctx)
	if err != nil {
		return Section{}, err
	}
	if i := slices.IndexFunc(sections, func(s Section) bool { return s.ID == id }); i >= 0 {
		return sections[i], nil
	}
	return Section{}, errNoSection
}

// places returns the sections of one person, or for 0 of each, by name.
func (v view) places(ctx context.Context, personID int64) (map[int64][]Section, error) {
	sections, err := v.sections(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := v.q.ListPlaces(ctx, query.ListPlacesParams{CourseID: v.course.ID, PersonID: personID})
	people, places := map[int64][]int64{}, map[int64][]Section{}
	for _, row := range rows {
		people[row.SectionID] = append(people[row.SectionID], row.PersonID)
	}
	for _, section := range sections {
		for _, person := range people[section.ID] {
			places[person] = append(places[person], section)
		}
	}
	return places, err
}

// checkSectionName returns a name for the section with the id, or for 0 a new one.
func (v view) checkSectionName(ctx context.Context, id int64, name string) (string, error) {
	name, err := cleanText(name, "A section's name", MaxSectionName)
	if err != nil {
		return "", err
	}
	folded := account.FoldName(name)
	if folded == "" {
		return "", classroom.Errorf(classroom.Invalid, "Give the section a name.")
	}
	sections, err := v.sections(ctx)
	for _, other := range sections {
		if other.ID != id && account.FoldName(other.Name) == folded {
			return "", classroom.Errorf(classroom.Conflict, "There is already a section called “%s”.", other.Name)
		}
	}
	if id == 0 && len(sections) >= maxSections {
		return "", errManySections
	}
	return name, err
}

// AddSection makes an empty section. Only instructors may.
func (s *Store) AddSection(ctx context.Context, who account.Person, courseID int64, name string) (id int64, err error) {
	err = s.instruct(ctx, who, courseID, func(e edit) error {
		name, err := e.checkSectionName(ctx, 0, name)
		if err == nil {
			id, err = e.q.CreateSection(ctx, query.CreateSectionParams{CourseID: e.course.ID, Name: name})
		}
		return err
	})
	return id, err
}

// RenameSection changes a section's name. Only instructors may.
func (s *Store) RenameSection(ctx context.Context, who account.Person, courseID, id int64, name string) error {
	return s.instruct(ctx, who, courseID, func(e edit) error {
		if _, err := e.section(ctx, id); err != nil {
			return err
		}
		name, err := e.checkSectionName(ctx, id, name)
		if err != nil {
			return err
		}
		return e.q.RenameSection(ctx, query.RenameSectionParams{ID: id, Name: name})
	})
}

// DeleteSection deletes a section with its dates. Its students stay in the course. Only instructors may.
func (s *Store) DeleteSection(ctx context.Context, who account.Person, courseID, id int64) error {
	return s.instruct(ctx, who, courseID, func(e edit) error {
		section, err := e.section(ctx, id)
		if err != nil {
			return err
		}
		if err := e.q.DeleteSection(ctx, id); err != nil {
			return err
		}
		return e.record(ctx, 0, "section", "Deleted the section “%s”. Students in it: %d. Assignments with dates for it: %d.", section.Name, section.Students, section.Dates)
	})
}
