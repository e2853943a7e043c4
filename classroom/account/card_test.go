package account_test

import (
	"fmt"
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

// card adds a student with a sign-in card, and returns its password.
func (s school) card(t *testing.T, name string) string {
	t.Helper()
	in := must(course.New(s.db).Install(t.Context(), nil))
	password, secret, err := s.CardPassword(t.Context())
	if err == nil {
		err = s.db.Write(t.Context(), func(tx *db.Tx) error {
			_, _, err := s.Enrolment(tx, in.ID).Add(t.Context(), name, "student", secret)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return password
}

func TestACardSignsInFromAnyKeyboard(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	const name = "Łucja Zoë O'Sample"
	card := s.card(t, name)
	for _, typed := range [][2]string{
		{"lucja zoe O’Sample", card}, {name, card + " "}, {name, strings.ToUpper(card)},
		{name, strings.ReplaceAll(card, "-", "")}, {name, strings.ReplaceAll(card, "-", " – ")},
	} {
		if got, err := s.SignIn(ctx, s.pupil(typed[0], typed[1])); got.Person.Name != name {
			t.Errorf("%q: got %v and %v, want %s", typed, got.Person, err, name)
		}
	}
	if _, err := s.Join(ctx, s.pupil("Lucja Zoe O'Sample", password)); !strings.Contains(fmt.Sprint(err), "sign-in card") {
		t.Errorf("joining without the accents: got %v, want to be sent to the card", err)
	}

	acute, grave := s.card(t, "Léa"), s.card(t, "Lèa")
	_, err := s.SignIn(ctx, s.pupil("Lea", acute))
	wantCode(t, "a name that two members fit", err, classroom.Unauthenticated)
	if got := must(s.SignIn(ctx, s.pupil("Lèa", grave))).Person.Name; got != "Lèa" {
		t.Errorf("got %s, want Lèa", got)
	}

	must(s.Join(ctx, s.pupil("Thư", password)))
	if got := must(s.Join(ctx, s.pupil("Thu", password))).Person.Name; got != "Thu" {
		t.Errorf("joining beside a like name that has no card: got %s, want Thu", got)
	}
	_, err = s.SignIn(ctx, s.pupil("Thu", strings.ToUpper(password)))
	wantCode(t, "a chosen password in capitals", err, classroom.Unauthenticated)
}

func TestSpellingsOfOneNameShareItsGuesses(t *testing.T) {
	s := newSchool(t)
	s.card(t, "Zoë")
	for accent := range rune(60) {
		if _, err := s.SignIn(t.Context(), s.pupil("Zoe"+string('\u0300'+accent), "a guess")); classroom.CodeOf(err) == classroom.Throttled {
			return
		}
	}
	t.Error("got 60 guesses, want a refusal")
}
