package account_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

const password = "correct horse"

type school struct {
	*account.Registry
	db        *db.DB
	dir, code string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSchool(t *testing.T) school {
	t.Helper()
	dir := t.TempDir()
	d := must(db.Open(t.Context(), dir))
	t.Cleanup(func() { _ = d.Close() })
	return school{account.New(d), d, dir, must(course.New(d).Install(t.Context(), nil)).Code}
}

func (s school) pupil(name, password string) account.Credentials {
	return account.Credentials{Code: s.code, Name: name, Password: password, Address: "school"}
}

func wantCode(t *testing.T, what string, err error, want classroom.Code) {
	t.Helper()
	if got := classroom.CodeOf(err); got != want {
		t.Errorf("%s: got %q (%v), want %q", what, got, err, want)
	}
}

func TestTheSetupLinkWorksOnceEvenInARace(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	must(s.CreateKey(ctx, "made first"))
	old, token := must(s.NewSetupToken(ctx)), must(s.NewSetupToken(ctx))
	wantCode(t, "an earlier start's link", s.CheckSetupToken(ctx, old), classroom.Forbidden)
	_, err := s.SetUp(ctx, token, "Teacher", "short")
	wantCode(t, "a short password", err, classroom.Invalid)

	var made atomic.Int32
	var racers sync.WaitGroup
	for i := range 6 {
		racers.Go(func() {
			session, err := s.SetUp(ctx, token, "Teacher "+strconv.Itoa(i), password)
			if err != nil {
				wantCode(t, "a loser", err, classroom.Forbidden)
				return
			}
			made.Add(1)
			again, err := s.SignIn(ctx, account.Credentials{Name: session.Person.Name, Password: password})
			if err != nil || again.Person != session.Person || !again.Person.Admin {
				t.Errorf("signing in again: got %+v, %v; want the administrator %+v", again.Person, err, session.Person)
			}
		})
	}
	racers.Wait()
	if got := made.Load(); got != 1 {
		t.Errorf("got %d administrators, want 1", got)
	}
	if must(s.NewSetupToken(ctx)) != "" || must(s.NeedsSetup(ctx)) {
		t.Error("the next start offers a link again")
	}
}

func TestAStudentSignsInAgainHoweverTheyTypeIt(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	joined := must(s.Join(ctx, s.pupil("  Ren\u00e9e   Li ", password))).Person
	if joined.Name != "Ren\u00e9e Li" || joined.Admin {
		t.Errorf("got %+v, want a student with a tidy name", joined)
	}
	typed := account.Credentials{Code: " " + strings.ToLower(strings.ReplaceAll(s.code, "-", " ")), Name: "RENE\u0301E li", Password: password, Address: "home"}
	if got := must(s.SignIn(ctx, typed)).Person; got != joined {
		t.Errorf("signing in: got %+v, want %+v", got, joined)
	}
	if got := must(s.Join(ctx, typed)).Person; got != joined {
		t.Errorf("joining again: got %+v, want %+v", got, joined)
	}
}

func TestTypingAClassmatesNameDoesNotTakeThemOver(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	must(s.Join(ctx, s.pupil("Sam", password)))
	for _, name := range []string{"Sam", "sam ", "S\u200bam", "\uff33am"} {
		_, err := s.Join(ctx, s.pupil(name, "another password"))
		wantCode(t, "joining as "+name, err, classroom.Conflict)
	}
	_, err := s.SignIn(ctx, s.pupil("Sam", "another password"))
	wantCode(t, "signing in", err, classroom.Unauthenticated)
	must(s.SignIn(ctx, s.pupil("Sam", password)))
}

func TestAJoinFormSentTwiceMakesOneStudent(t *testing.T) {
	s := newSchool(t)
	var ids [2]int64
	var both sync.WaitGroup
	for i := range ids {
		both.Go(func() { ids[i] = must(s.Join(t.Context(), s.pupil("Sam", password))).Person.ID })
	}
	both.Wait()
	if ids[0] != ids[1] {
		t.Errorf("got the people %v, want one", ids)
	}
}

func TestBadNamesAndPasswordsAreRefused(t *testing.T) {
	s := newSchool(t)
	for _, c := range []account.Credentials{
		s.pupil(" ", password), s.pupil("\u200b", password), s.pupil("a\x00b", password), s.pupil("\xff", password),
		s.pupil("\u202emaS", password), s.pupil(strings.Repeat("n", account.MaxName+1), password),
		s.pupil("Sam", "1234567"), s.pupil("Sam", strings.Repeat("p", account.MaxPassword+1)),
		{Name: "Sam", Password: password},
	} {
		_, err := s.Join(t.Context(), c)
		wantCode(t, strconv.Quote(c.Name), err, classroom.Invalid)
	}
}

func TestGuessingAPasswordStopsThatAccountAlone(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	must(s.Join(ctx, s.pupil("Sam", password)))
	must(s.Join(ctx, s.pupil("Kim", password)))
	var err error
	for i := 0; classroom.CodeOf(err) != classroom.Throttled; i++ {
		if i > 20 {
			t.Fatalf("%d guesses from as many addresses were not throttled", i)
		}
		guess := s.pupil("Sam", "a wrong guess")
		guess.Address = strconv.Itoa(i)
		_, err = s.SignIn(ctx, guess)
	}
	_, err = s.Join(ctx, s.pupil("SAM", password))
	wantCode(t, "guessing through the join form", err, classroom.Throttled)
	must(s.SignIn(ctx, s.pupil("Kim", password)))
	s.db.Clock().Advance(time.Minute)
	must(s.SignIn(ctx, s.pupil("Sam", password)))
}

func TestSigningInOverAndOverIsThrottled(t *testing.T) {
	s := newSchool(t)
	_, err := s.Join(t.Context(), s.pupil("Sam", password))
	for i := 0; err == nil && i < 200; i++ {
		_, err = s.SignIn(t.Context(), s.pupil("Sam", password))
	}
	wantCode(t, "the last sign-in", err, classroom.Throttled)
}

func TestGuessingCodesIsThrottledWithoutShuttingOutTheClass(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	must(s.Join(ctx, s.pupil("Sam", password)))
	for _, address := range []string{"school", "elsewhere"} {
		var err error
		for i := 0; classroom.CodeOf(err) != classroom.Throttled; i++ {
			if i > 100 {
				t.Fatalf("%d guesses were not throttled", i)
			}
			_, err = s.Join(ctx, account.Credentials{Code: "AAAA-AAAA", Name: "Kim", Password: password, Address: address})
		}
	}
	_, err := s.Join(ctx, account.Credentials{Code: s.code, Name: "Kim", Password: password, Address: "elsewhere"})
	wantCode(t, "a lucky guess", err, classroom.Throttled)
	must(s.Join(ctx, s.pupil("Kim", password)))
}

func TestClassCodesHaveNoLookAlikes(t *testing.T) {
	shape := regexp.MustCompile(`^[^0OQ1IL5S2Z8BUV-]{4}-[^0OQ1IL5S2Z8BUV-]{4}$`)
	for range 500 {
		if code := account.NewClassCode(); !shape.MatchString(code) {
			t.Fatalf("got %q, want a match of %s", code, shape)
		}
	}
}

func TestASessionEndsOnSignOutOrExpiry(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	first, second := must(s.Join(ctx, s.pupil("Sam", password))), must(s.SignIn(ctx, s.pupil("Sam", password)))
	if err := s.SignOut(ctx, first.Token); err != nil {
		t.Fatal(err)
	}
	_, err := s.BySession(ctx, first.Token)
	wantCode(t, "signed out", err, classroom.Unauthenticated)
	if got := must(s.BySession(ctx, second.Token)); got != second.Person {
		t.Errorf("the other session: got %+v, want %+v", got, second.Person)
	}
	_, err = s.ByKey(ctx, second.Token)
	wantCode(t, "a session's token as a key", err, classroom.Unauthenticated)
	s.db.Clock().Advance(account.SessionLife)
	_, err = s.BySession(ctx, second.Token)
	wantCode(t, "expired", err, classroom.Unauthenticated)
}

func TestNoSecretIsStored(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	key := must(s.CreateKey(ctx, "script"))
	if who := must(s.ByKey(ctx, key)); !who.Admin {
		t.Errorf("got %+v, want an operator", who)
	}
	secrets := []string{key, password, must(s.NewSetupToken(ctx)), must(s.Join(ctx, s.pupil("Sam", password))).Token}
	var stored []byte
	for _, file := range must(filepath.Glob(filepath.Join(s.dir, "*"))) {
		stored = append(stored, must(os.ReadFile(file))...)
	}
	if !bytes.Contains(stored, []byte("$argon2id$v=19$")) {
		t.Error("found no argon2id hash in the data folder")
	}
	for _, secret := range secrets {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("%q is in the data folder", secret)
		}
	}
}
