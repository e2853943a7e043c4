package roster

import (
	"context"
	"crypto/sha256"
	"fmt"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

// Card is what a person needs to sign in, beside the class code. Its Password cannot be had again.
type Card struct {
	// Name is the sign-in name.
	Name     string
	Password string
	// Sections and Number help to hand it to the right one of two namesakes.
	Sections []Section
	Number   string
	// Email is where to send it, and may be empty.
	Email string

	secret account.Secret
}

// Selection names some members: the students of a section, or else People.
type Selection struct {
	SectionID int64
	People    []int64
}

// Reset is what giving new cards to a Selection would do.
type Reset struct {
	Members []Member
	// LeftOut get no card. Each one's Protected says why.
	LeftOut []Member
	// Proof changes with any of the Members' passwords, so that a form sent
	// twice does not void the cards that it has just made.
	Proof string
}

// PreviewReset returns who would get new cards. It is for the course's staff.
func (s *Store) PreviewReset(ctx context.Context, who account.Person, courseID int64, chosen Selection) (Reset, error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return Reset{}, err
	}
	return v.planReset(ctx, chosen)
}

func (v view) planReset(ctx context.Context, chosen Selection) (reset Reset, err error) {
	if chosen.SectionID != 0 {
		if chosen.People, err = v.studentsOf(ctx, chosen.SectionID); err != nil {
			return Reset{}, err
		}
	}
	members, err := v.selected(ctx, chosen.People)
	if err != nil {
		return Reset{}, err
	}
	sortByName(members, func(m Member) string { return m.Name })
	proof := sha256.New()
	for _, m := range members {
		switch {
		case m.ID == v.who.ID:
			m.Protected = "Change your own password on your account's page."
		case m.Removed:
			m.Protected = "This person has been removed from the course."
		}
		if m.Protected != "" {
			reset.LeftOut = append(reset.LeftOut, m)
			continue
		}
		reset.Members = append(reset.Members, m)
		fmt.Fprintln(proof, m.ID, m.secret)
	}
	reset.Proof = fmt.Sprintf("%x", proof.Sum(nil))
	return reset, nil
}

func (v view) studentsOf(ctx context.Context, sectionID int64) (people []int64, err error) {
	if _, err := v.section(ctx, sectionID); err != nil {
		return nil, err
	}
	members, err := v.members(ctx, 0)
	for _, m := range members {
		if m.studies() && m.inSection(sectionID) {
			people = append(people, m.ID)
		}
	}
	if err == nil && len(people) == 0 {
		err = classroom.Errorf(classroom.Invalid, "That section has no students.")
	}
	return people, err
}

// ResetPasswords gives new cards to those whom the preview with the proof named, and signs them out.
func (s *Store) ResetPasswords(ctx context.Context, who account.Person, courseID int64, chosen Selection, proof string) ([]Card, error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	previewed := func(v view) (Reset, error) {
		reset, err := v.planReset(ctx, chosen)
		switch {
		case err != nil:
		case len(reset.Members) == 0:
			err = classroom.Errorf(classroom.Forbidden, "No password was reset. %s", reset.LeftOut[0].Protected)
		case reset.Proof != proof:
			err = classroom.Errorf(classroom.Conflict, "These cards have been made already, or a password has changed since you asked. Nothing was reset this time. Going on makes earlier cards useless.")
		}
		return reset, err
	}
	reset, err := previewed(v)
	if err != nil {
		return nil, err
	}
	cards, err := s.blankCards(ctx, len(reset.Members))
	if err != nil {
		return nil, err
	}
	err = s.write(ctx, v, func(e edit) error {
		reset, err := previewed(e.view)
		if err != nil {
			return err
		}
		for i, m := range reset.Members {
			cards[i].Sections, cards[i].Number, cards[i].Email = m.Sections, m.Number, m.Email
			if cards[i].Name, err = e.enrolment.SetPassword(ctx, m.Person, cards[i].secret); err != nil {
				return err
			}
			if err := e.enrolment.Reclaim(ctx, m.ID); err != nil {
				return err
			}
			if err := e.record(ctx, m.ID, "password", "Reset the password and made a new sign-in card."); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return cards, nil
}

// blankCards hashes one password at a time, so that sign-ins take turns with it.
func (s *Store) blankCards(ctx context.Context, n int) (cards []Card, err error) {
	cards = make([]Card, n)
	for i := range cards {
		if cards[i].Password, cards[i].secret, err = s.accounts.CardPassword(ctx); err != nil {
			return nil, err
		}
	}
	return cards, nil
}
