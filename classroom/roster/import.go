package roster

import (
	"context"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster/internal/query"
)

// Import does what the preview with the proof showed, all of it or nothing, and
// returns the new students' cards. It is a Conflict if it would now do anything else.
func (s *Store) Import(ctx context.Context, who account.Person, courseID int64, in Import, proof string) (Plan, []Card, error) {
	v, err := s.asInstructor(ctx, who, courseID)
	if err != nil {
		return Plan{}, nil, err
	}
	previewed := func(v view) (Plan, error) {
		plan, err := v.planImport(ctx, in)
		if err == nil && plan.Proof != proof {
			err = classroom.Errorf(classroom.Conflict, "Nothing was saved this time: the course's people or your choices have changed since the preview. Check what the import would do now.")
		}
		return plan, err
	}
	plan, err := previewed(v)
	if err != nil || plan.Idle() {
		return plan, nil, err
	}
	cards, err := s.blankCards(ctx, len(plan.New))
	if err != nil {
		return Plan{}, nil, err
	}
	err = s.write(ctx, v, func(e edit) (err error) {
		if plan, err = previewed(e.view); err != nil {
			return err
		}
		return e.apply(ctx, plan, cards)
	})
	if err != nil {
		return Plan{}, nil, err
	}
	return plan, cards, nil
}

// apply carries out a plan, and fills in a card for each of its new students.
func (e edit) apply(ctx context.Context, plan Plan, cards []Card) (err error) {
	if plan.Removes {
		for _, m := range plan.Missing {
			if err := e.remove(ctx, m); err != nil {
				return err
			}
		}
	}
	if err := e.enrolment.CheckRoom(ctx, len(plan.New)); err != nil {
		return err
	}
	made := map[string]int64{}
	for _, name := range plan.NewSections {
		if made[name], err = e.q.CreateSection(ctx, query.CreateSectionParams{CourseID: e.course.ID, Name: name}); err != nil {
			return err
		}
	}
	for i, row := range plan.New {
		who, name, err := e.enrolment.Add(ctx, row.Name, string(course.Student), cards[i].secret)
		if err != nil {
			return err
		}
		cards[i].Name, cards[i].Sections, cards[i].Number, cards[i].Email = name, row.Joins, row.Number, row.Email
		row.MemberID, row.Changes = who.ID, append([]string{"Added to the course."}, describeMove(row.Joins, nil)...)
		if err := e.applyRow(ctx, row, made); err != nil {
			return err
		}
	}
	for _, row := range plan.Changed {
		if err := e.applyRow(ctx, row, made); err != nil {
			return err
		}
	}
	return nil
}

func (e edit) applyRow(ctx context.Context, row Row, made map[string]int64) error {
	for i, section := range row.Joins {
		if section.ID == 0 {
			row.Joins[i].ID = made[section.Name]
		}
	}
	if err := e.setDetails(ctx, row.MemberID, row.Details); err != nil {
		return err
	}
	if err := e.place(ctx, row.MemberID, row.Joins, row.leaves); err != nil {
		return err
	}
	return e.record(ctx, row.MemberID, "import", "%s", strings.Join(row.Changes, " "))
}
