// Package account knows who people are: the first administrator, class codes,
// passwords, sessions and API keys. Only hashes of secrets are stored. What a
// person may do is left to each feature.
package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"time"

	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
	"sparkler/classroom/throttle"
)

// The limits on guessing, each a burst and then one more per interval. A whole
// school shares an address, so the tight limit is the account's.
const (
	accountGuesses, accountGuessEvery = 10, 30 * time.Second
	addressGuesses, addressGuessEvery = 1000, 200 * time.Millisecond
	codeGuesses, codeGuessEvery       = 60, 5 * time.Second
)

// Even the right password costs a hash and a row, so an account's sign-ins have a rate.
const signIns, signInEvery = 60, 10 * time.Second

// maxHashing bounds the password hashes in progress, and so their memory.
const maxHashing = 4

// Person is somebody who has signed in, or the holder of an API key.
type Person struct {
	ID   int64
	Name string
	// Admin says that the person runs the server, and instructs every course.
	Admin bool
	// Sitting is the exam that the person is in the middle of. The door sets it for each request.
	Sitting Sitting
}

// Sitting names a student's go at an exam. The zero Sitting is none.
type Sitting struct {
	// ExamID is the assignment's.
	ID, ExamID, CourseID int64
	Started              time.Time
}

// InExam reports whether the person is in mid-exam.
func (p Person) InExam() bool { return p.Sitting.ID != 0 }

// Owner is the name under which the person takes turns for sandboxes.
func (p Person) Owner() string { return "person-" + strconv.FormatInt(p.ID, 10) }

// Workplace is the name under which the person keeps sandboxes between runs. A
// sitting has its own, and so finds no file or process from outside it.
func (p Person) Workplace() string {
	if p.InExam() {
		return p.Owner() + "-sitting-" + strconv.FormatInt(p.Sitting.ID, 10)
	}
	return p.Owner()
}

// Registry keeps the people of one database.
type Registry struct {
	db      *db.DB
	hashing chan struct{}

	byAccount, byAddress, byCode, signIns *throttle.Throttle
	proven                                provenCodes
}

// New returns the registry of d.
func New(d *db.DB) *Registry {
	return &Registry{
		db:        d,
		hashing:   make(chan struct{}, min(maxHashing, runtime.GOMAXPROCS(0))),
		byAccount: throttle.New(d.Clock(), "wrong passwords for this name", accountGuesses, accountGuessEvery),
		byAddress: throttle.New(d.Clock(), "attempts from this network", addressGuesses, addressGuessEvery),
		signIns:   throttle.New(d.Clock(), "sign-ins under this name", signIns, signInEvery),
		byCode:    throttle.New(d.Clock(), "wrong class codes from this network", codeGuesses, codeGuessEvery),
	}
}

// identity names one way to sign in.
type identity struct{ kind, realm, subject string }

func serverIdentity(name string) identity { return identity{"password", "", foldName(name)} }

func classIdentity(course int64, name string) identity {
	return identity{"class", strconv.FormatInt(course, 10), foldName(name)}
}

func (id identity) find(ctx context.Context, q *query.Queries) (query.FindIdentityRow, error) {
	return q.FindIdentity(ctx, query.FindIdentityParams{Kind: id.kind, Realm: id.realm, Subject: id.subject})
}

// nearest returns id if anybody has it, or else the only one that differs from
// it in accents alone, since not every keyboard has them. With neither it returns id.
func (id identity) nearest(ctx context.Context, q *query.Queries) (identity, error) {
	if _, err := id.find(ctx, q); !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	plain := PlainName(id.subject)
	subjects, err := q.ListLikeSubjects(ctx, query.ListLikeSubjectsParams{Kind: id.kind, Realm: id.realm, Plain: plain})
	if subjects = slices.DeleteFunc(subjects, func(s string) bool { return PlainName(s) != plain }); len(subjects) == 1 {
		id.subject = subjects[0]
	}
	return id, err
}

// create stores a new person who signs in as id, and returns them with their ID.
func (r *Registry) create(ctx context.Context, q *query.Queries, who Person, id identity, secret string) (Person, error) {
	row := query.CreatePersonParams{Name: who.Name, Now: r.db.Now().UnixMilli()}
	if who.Admin {
		row.Admin = 1
	}
	var err error
	if who.ID, err = q.CreatePerson(ctx, row); err != nil {
		return Person{}, err
	}
	return who, q.CreateIdentity(ctx, query.CreateIdentityParams{
		PersonID: who.ID, Kind: id.kind, Realm: id.realm, Subject: id.subject, Secret: secret, Now: row.Now,
	})
}

// newToken returns a secret of at least 128 random bits, which is why a fast hash can guard it.
func newToken() string { return rand.Text() }

// HashToken returns what is stored in place of a random token.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
