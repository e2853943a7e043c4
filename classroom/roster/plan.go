package roster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/sheet"
)

// Import is a class list to bring into a course, and how.
type Import struct {
	sheet.Reading
	// Section is for the students whom the list gives none.
	Section string
	// IDsOnly takes a student whom no id matches for a new one, even if a member has their name.
	IDsOnly bool
	// WithInactive includes those whom the list marks as inactive.
	WithInactive bool
	// RemoveMissing removes the students who are not in the list.
	RemoveMissing bool
}

// Row is what an import does with one student of its list.
type Row struct {
	Line int
	Name string
	// Details are those that they will have.
	Details
	// Joins are the sections that they will enter. One that is yet to be made has no ID.
	Joins []Section
	// MemberID, MemberName and By say whom the row matches and by what. A new student has none.
	MemberID       int64
	MemberName, By string
	// Changes describe what happens to that member, and Notes what does not.
	Changes, Notes []string

	leaves []Section
}

// Plan is all that an import would do.
type Plan struct {
	New, Changed, Unchanged []Row
	Skipped                 []sheet.Skip
	// Missing are the course's students who are not in the list, and Removes is whether they go.
	Missing     []Member
	Removes     bool
	NewSections []string
	// Proof is the same for two plans only if they do the same.
	Proof string
}

// Idle reports whether the plan changes nothing.
func (p Plan) Idle() bool { return len(p.New)+len(p.Changed) == 0 && !p.Removes }

// PreviewImport returns what an import would do, and saves nothing. Only instructors may.
func (s *Store) PreviewImport(ctx context.Context, who account.Person, courseID int64, in Import) (Plan, error) {
	v, err := s.asInstructor(ctx, who, courseID)
	if err != nil {
		return Plan{}, err
	}
	return v.planImport(ctx, in)
}

func (v view) planImport(ctx context.Context, in Import) (Plan, error) {
	if len(in.Students) > MaxBatch {
		return Plan{}, classroom.Errorf(classroom.Invalid, "The list has %d students, and one import takes at most %d. Split it.", len(in.Students), MaxBatch)
	}
	members, err := v.members(ctx, 0)
	if err != nil {
		return Plan{}, err
	}
	sections, err := v.sections(ctx)
	if err != nil {
		return Plan{}, err
	}
	entries, named := readEntries(in, sections)
	m := matcher{members: members, taken: map[int64]*entry{}, doubtful: map[int64]bool{}}
	m.byIDs(entries)
	if !in.IDsOnly {
		m.byNames(entries, func(e *entry, member *Member) bool { return len(e.update(member, named).Changes) == 0 })
	}

	plan := Plan{Skipped: slices.Clone(in.Skipped)}
	for _, e := range entries {
		plan.add(e, named)
	}
	if len(sections)+len(plan.NewSections) > maxSections {
		return Plan{}, errManySections
	}
	slices.SortStableFunc(plan.Skipped, func(a, b sheet.Skip) int { return cmp.Compare(a.Line, b.Line) })
	for _, member := range members {
		if e := m.taken[member.ID]; member.studies() && (e == nil && !m.doubtful[member.ID] || e != nil && e.inactive) {
			plan.Missing = append(plan.Missing, member)
		}
	}
	sortByName(plan.Missing, func(m Member) string { return m.Name })
	plan.Removes = in.RemoveMissing && len(plan.Missing) > 0
	plan.Proof = plan.digest()
	if in.IDsOnly {
		// Students without ids stay new, and a form sent twice must not add them twice.
		plan.Proof += "-" + strconv.Itoa(len(members))
	}
	return plan, nil
}

func (p *Plan) add(e *entry, named map[int64]bool) {
	switch {
	case e.problem != "":
	case e.inactive:
		e.problem = "The list marks this student as inactive."
	case e.member == nil:
	case e.member.Removed:
		e.problem = fmt.Sprintf("Matches a removed member by %s. To bring them back, restore them on their page.", e.by)
	case !e.member.studies():
		e.problem = fmt.Sprintf("Matches one of the course's staff by %s.", e.by)
	}
	if e.problem != "" {
		p.Skipped = append(p.Skipped, sheet.Skip{Line: e.line, Reason: fmt.Sprintf("%.*s: %s", account.MaxName, e.name, e.problem)})
		return
	}
	row, group := Row{Line: e.line, Name: e.name, Details: e.details, Joins: e.sections}, &p.New
	if e.member != nil {
		if row, group = e.update(e.member, named), &p.Changed; len(row.Changes) == 0 {
			group = &p.Unchanged
		}
	}
	*group = append(*group, row)
	for _, section := range row.Joins {
		if section.ID == 0 && !slices.Contains(p.NewSections, section.Name) {
			p.NewSections = append(p.NewSections, section.Name)
		}
	}
}

func (p Plan) digest() string {
	sum := sha256.New()
	for _, row := range slices.Concat(p.New, p.Changed) {
		fmt.Fprintf(sum, "%d %q %q %q\n", row.MemberID, row.Name, row.Details, row.Changes)
		for _, section := range row.Joins {
			fmt.Fprintf(sum, "joins %d %q\n", section.ID, section.Name)
		}
	}
	for _, m := range p.Missing {
		if p.Removes {
			fmt.Fprintln(sum, "removes", m.ID)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
