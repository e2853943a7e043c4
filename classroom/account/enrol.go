package account

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// maxMembers is the most people in one course.
const maxMembers = 10_000

var errRemoved = classroom.Errorf(classroom.Forbidden, "You have been removed from this class. Your work is kept: ask your teacher to restore you.")

// CleanName returns a person's name as it will be shown, or what is wrong with it.
func CleanName(name string) (string, error) { return cleanName(name) }

// FoldName returns what is left of a name when case, spacing and encoding are set aside.
func FoldName(name string) string { return foldName(name) }

// SignInName writes a stored sign-in name, which is folded, in the spelling of
// its owner's name. The second Sam Lee of a course signs in as "Sam Lee 2".
func SignInName(name, stored string) string {
	if rest, ok := strings.CutPrefix(stored, foldName(name)); ok {
		return name + rest
	}
	return stored
}

// Enrolment changes who is in a course and how they sign in to it, as part of
// its caller's write. It checks nobody's right to do so.
type Enrolment struct {
	registry *Registry
	q        *query.Queries
	course   int64
}

// Enrolment returns the enrolment of a course within tx.
func (r *Registry) Enrolment(tx *db.Tx, courseID int64) Enrolment {
	return Enrolment{r, query.New(tx), courseID}
}

// CheckRoom refuses more members than a course may have.
func (e Enrolment) CheckRoom(ctx context.Context, more int) error {
	members, err := e.q.CountPresentMembers(ctx, e.course)
	if err == nil && int(members)+more > maxMembers {
		return classroom.Errorf(classroom.Forbidden, "This class is full: it has %d members, and can have %d.", members, maxMembers)
	}
	return err
}

// Add makes a new person who is a member, and returns them with their sign-in name.
func (e Enrolment) Add(ctx context.Context, name, role string, secret Secret) (Person, string, error) {
	name, err := cleanName(name)
	if err != nil {
		return Person{}, "", err
	}
	id, err := e.freeIdentity(ctx, name)
	if err != nil {
		return Person{}, "", err
	}
	who, err := e.registry.create(ctx, e.q, Person{Name: name}, id, secret.hash)
	if err != nil {
		return Person{}, "", err
	}
	return who, SignInName(name, id.subject), e.addMember(ctx, who.ID, role)
}

// admit makes a person a member, unless they are one, and returns their sign-in
// name. They keep their password, and a member their role.
func (e Enrolment) admit(ctx context.Context, who Person, role string) (string, error) {
	member, err := e.q.FindMembership(ctx, query.FindMembershipParams{CourseID: e.course, PersonID: who.ID})
	if errors.Is(err, sql.ErrNoRows) {
		if err = e.CheckRoom(ctx, 1); err == nil {
			err = e.addMember(ctx, who.ID, role)
		}
	}
	if err != nil {
		return "", err
	}
	if member.RemovedAt.Valid {
		return "", errRemoved
	}
	return e.signInName(ctx, who)
}

func (e Enrolment) addMember(ctx context.Context, person int64, role string) error {
	return e.q.AddMember(ctx, query.AddMemberParams{CourseID: e.course, PersonID: person, Role: role, Now: e.registry.db.Now().UnixMilli()})
}

// signInName returns the name under which a member signs in to the course, and gives them one if need be.
func (e Enrolment) signInName(ctx context.Context, who Person) (string, error) {
	names, err := e.q.ListSignInNames(ctx, who.ID)
	if err != nil {
		return "", err
	}
	secret, here := "", classIdentity(e.course, "")
	for _, n := range names {
		if n.Kind == here.kind && n.Realm == here.realm {
			return SignInName(who.Name, n.Subject), nil
		}
		if secret == "" {
			secret = n.Secret
		}
	}
	id, err := e.freeIdentity(ctx, who.Name)
	if err != nil {
		return "", err
	}
	return SignInName(who.Name, id.subject), e.q.CreateIdentity(ctx, query.CreateIdentityParams{
		PersonID: who.ID, Kind: id.kind, Realm: id.realm, Subject: id.subject, Secret: secret, Now: e.registry.db.Now().UnixMilli(),
	})
}

// freeIdentity numbers a name that is taken, shortening it where the number would not fit.
func (e Enrolment) freeIdentity(ctx context.Context, name string) (identity, error) {
	id, letters := classIdentity(e.course, name), []rune(name)
	for n := 2; ; n++ {
		if err := checkFree(ctx, e.q, id); !errors.Is(err, errNameTaken) {
			return id, err
		}
		number := " " + strconv.Itoa(n)
		id = classIdentity(e.course, string(letters[:min(len(letters), MaxName-len(number))])+number)
	}
}

// Rename changes a person's name, and with it their sign-in name in every course.
func (e Enrolment) Rename(ctx context.Context, personID int64, name string) error {
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	names, err := e.q.ListSignInNames(ctx, personID)
	if err != nil {
		return err
	}
	for _, n := range names {
		id := identity{n.Kind, n.Realm, foldName(name)}
		holder, err := id.find(ctx, e.q)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			err = e.q.RenameIdentity(ctx, query.RenameIdentityParams{ID: n.ID, Subject: id.subject})
		case err == nil && holder.ID != personID:
			where := "in another of this person's courses"
			if id == classIdentity(e.course, name) {
				where = "in this course, or removed from it,"
			} else if id == serverIdentity(name) {
				where = "on this server"
			}
			err = classroom.Errorf(classroom.Conflict, "Somebody else %s signs in as “%s”. Add an initial to tell them apart.", where, name)
		}
		if err != nil {
			return err
		}
	}
	return e.q.RenamePerson(ctx, query.RenamePersonParams{PersonID: personID, Name: name})
}

// SetPassword replaces a member's password, ends the sessions and API keys that
// the old one may have given, and returns their sign-in name.
func (e Enrolment) SetPassword(ctx context.Context, who Person, secret Secret) (string, error) {
	name, err := e.signInName(ctx, who)
	if err != nil {
		return "", err
	}
	if err := e.q.ReplaceSecrets(ctx, query.ReplaceSecretsParams{PersonID: who.ID, Secret: secret.hash}); err != nil {
		return "", err
	}
	if err := e.q.EndEveryKey(ctx, who.ID); err != nil {
		return "", err
	}
	return name, e.SignOut(ctx, who.ID)
}

// Reclaim ends the ways into an account that outlast its password: API keys,
// links to single sign-on, and a recovery link.
func (e Enrolment) Reclaim(ctx context.Context, personID int64) error {
	return errors.Join(e.q.EndEveryKey(ctx, personID), e.q.EndEveryLink(ctx, personID), e.q.VoidRecoveryLink(ctx, personID))
}

// SignOut ends all of a person's sessions.
func (e Enrolment) SignOut(ctx context.Context, personID int64) error {
	return e.q.EndEverySession(ctx, personID)
}

// SignIn starts a session for somebody whom the caller has just admitted.
func (e Enrolment) SignIn(ctx context.Context, who Person) (Session, error) {
	return e.registry.startSession(ctx, e.q, who)
}

// UsesCard is Registry.UsesCard within the write.
func (e Enrolment) UsesCard(ctx context.Context, personID int64) (bool, error) {
	return usesCard(ctx, e.q, personID)
}

// UsesCard reports whether staff may know a password of a person's: one from a card, or
// a second one that a merge added. It must go before the account gains further rights.
func (r *Registry) UsesCard(ctx context.Context, personID int64) (bool, error) {
	return usesCard(ctx, query.New(r.db), personID)
}

func usesCard(ctx context.Context, q *query.Queries, personID int64) (bool, error) {
	names, err := q.ListSignInNames(ctx, personID)
	return slices.ContainsFunc(names, func(n query.ListSignInNamesRow) bool { return isCard(n.Secret) || n.Secret != names[0].Secret }), err
}
