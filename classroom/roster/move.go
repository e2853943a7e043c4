package roster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/roster/internal/query"
)

// Move is a way to change students' sections.
type Move string

// The moves.
const (
	// MoveTo makes the section their only one.
	MoveTo Move = "move"
	// AddTo leaves them in their other sections too.
	AddTo   Move = "add"
	TakeOut Move = "take"
)

// Move changes the sections of some students, and returns for how many that made a difference. Only instructors may.
func (s *Store) Move(ctx context.Context, who account.Person, courseID int64, people []int64, move Move, sectionID int64) (moved int, err error) {
	err = s.instruct(ctx, who, courseID, func(e edit) error {
		if sectionID == 0 || !slices.Contains([]Move{MoveTo, AddTo, TakeOut}, move) {
			return classroom.Errorf(classroom.Invalid, "Choose a section, and what to do with it.")
		}
		section, err := e.section(ctx, sectionID)
		if err != nil {
			return err
		}
		members, err := e.selected(ctx, people)
		if err != nil {
			return err
		}
		for _, m := range members {
			if !m.studies() {
				return classroom.Errorf(classroom.Conflict, "%s is not one of the course's students.", m.Name)
			}
			var join, leave []Section
			for _, in := range m.Sections {
				if move == MoveTo && in.ID != sectionID || move == TakeOut && in.ID == sectionID {
					leave = append(leave, in)
				}
			}
			if move != TakeOut && !m.inSection(sectionID) {
				join = []Section{section}
			}
			if len(join)+len(leave) == 0 {
				continue
			}
			moved++
			if err := e.place(ctx, m.ID, join, leave); err != nil {
				return err
			}
			if err := e.record(ctx, m.ID, "section", "%s", strings.Join(describeMove(join, leave), " ")); err != nil {
				return err
			}
		}
		return nil
	})
	return moved, err
}

// selected returns the members with the ids, each once.
func (v view) selected(ctx context.Context, people []int64) ([]Member, error) {
	if len(people) == 0 {
		return nil, classroom.Errorf(classroom.Invalid, "Select at least one student.")
	}
	if len(people) > MaxBatch {
		return nil, classroom.Errorf(classroom.Invalid, "Select at most %d students at a time.", MaxBatch)
	}
	wanted := map[int64]bool{}
	for _, id := range people {
		wanted[id] = true
	}
	members, err := v.members(ctx, 0)
	members = slices.DeleteFunc(members, func(m Member) bool { return !wanted[m.ID] })
	if err == nil && len(members) < len(wanted) {
		return nil, errNoMember
	}
	return members, err
}

func (e edit) place(ctx context.Context, personID int64, join, leave []Section) error {
	for _, section := range leave {
		if err := e.q.LeaveSection(ctx, query.LeaveSectionParams{SectionID: section.ID, PersonID: personID}); err != nil {
			return err
		}
	}
	for _, section := range join {
		if err := e.q.EnterSection(ctx, query.EnterSectionParams{SectionID: section.ID, PersonID: personID}); err != nil {
			return err
		}
	}
	return nil
}

func describeMove(join, leave []Section) (sentences []string) {
	for _, section := range leave {
		sentences = append(sentences, fmt.Sprintf("Leaves the section %s.", section.Name))
	}
	for _, section := range join {
		sentences = append(sentences, fmt.Sprintf("Joins the section %s.", section.Name))
	}
	return sentences
}
