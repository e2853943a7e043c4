// Package signed takes the submissions that another system makes for its
// students, on the strength of a shared secret. It decides whose work a message
// is and for which exercise. Terms and grading are left to package submission.
package signed

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/signed/internal/query"
	"sparkler/classroom/submission"
	"sparkler/classroom/throttle"
)

// A wrong signature costs a hash of the body for each course that has a secret, so one network's have a rate.
const wrongSignatures, wrongSignatureEvery = 100, 200 * time.Millisecond

// Config is what an Inbox works with.
type Config struct {
	DB          *db.DB
	Accounts    *account.Registry
	Courses     *course.Catalog
	Submissions *submission.Queue
	// Secret is the server's own, which signs for every course, or empty.
	Secret string
}

// Inbox takes signed submissions.
type Inbox struct {
	Config
	wrong *throttle.Throttle
}

// New returns an Inbox.
func New(config Config) *Inbox {
	return &Inbox{config, throttle.New(config.DB.Clock(), "wrong signatures from this network", wrongSignatures, wrongSignatureEvery)}
}

// Sender is whoever signed a body. Only Verify makes a valid one.
type Sender struct {
	// server is set for the server's secret, and courseID for a course's.
	server   bool
	courseID int64
	digest   [sha256.Size]byte
}

var errSignature = classroom.Errorf(classroom.Unauthenticated,
	"The signature is missing or wrong. X-LMS-Signature must be the HMAC-SHA256 of the body's exact bytes, in hex, under the server's or the course's secret.")

// Verify finds the secret under which signature is the HMAC of body. It reads
// nothing of the body's meaning. The address names the sender's network.
func (in *Inbox) Verify(ctx context.Context, address string, body []byte, signature string) (Sender, error) {
	claimed, err := hex.DecodeString(signature)
	signedWith := func(secret string) bool {
		if err != nil || secret == "" {
			return false
		}
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		return hmac.Equal(mac.Sum(nil), claimed)
	}
	if signedWith(in.Secret) {
		return Sender{server: true, digest: sha256.Sum256(body)}, nil
	}
	secrets, listErr := query.New(in.DB).ListSecrets(ctx)
	switch {
	case listErr != nil:
		return Sender{}, listErr
	case len(secrets) == 0 && in.Secret == "":
		return Sender{}, classroom.Errorf(classroom.Forbidden, "This route is closed, as no secret is set. Set SPARKLER_LMS_SECRET, or make a secret in a course's settings.")
	case len(secrets) == 0 || len(claimed) != sha256.Size:
		return Sender{}, errSignature
	}
	if err := in.wrong.Take(address); err != nil {
		return Sender{}, err
	}
	for _, row := range secrets {
		if signedWith(row.Secret) {
			in.wrong.Refund(address)
			return Sender{courseID: row.CourseID, digest: sha256.Sum256(body)}, nil
		}
	}
	return Sender{}, errSignature
}
