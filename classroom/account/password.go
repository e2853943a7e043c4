package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"sparkler/classroom"
)

// The least and the most characters in a password.
const (
	MinPassword = 8
	MaxPassword = 256
)

const (
	saltBytes  = 16
	hashBytes  = 32
	costFormat = "m=%d,t=%d,p=%d"
)

// cost is stored with each hash, so that it can be raised without locking anybody out.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

var currentCost = cost{memoryKiB: 19 << 10, passes: 2, lanes: 1}

var errBadHash = errors.New("a stored password hash is malformed")

// hashPassword checks a new password and returns its hash in the PHC string format.
func (r *Registry) hashPassword(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < MinPassword || n > MaxPassword {
		return "", classroom.Errorf(classroom.Invalid, "Choose a password of %d to %d characters.", MinPassword, MaxPassword)
	}
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // It never fails.
	hash, err := r.derive(ctx, password, salt, currentCost)
	if err != nil {
		return "", err
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, currentCost.memoryKiB, currentCost.passes, currentCost.lanes, encode(salt), encode(hash)), nil
}

// matches reports whether password gave the stored hash. With no hash it takes
// as long to say no, so that timing does not tell which names exist.
func (r *Registry) matches(ctx context.Context, password, stored string) (bool, error) {
	if stored == "" {
		_, err := r.derive(ctx, password, make([]byte, saltBytes), currentCost)
		return false, err
	}
	if isCard(stored) {
		password = asPrinted(password)
	}
	parts := strings.Split(stored, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return false, errBadHash
	}
	var c cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	want, hashErr := base64.RawStdEncoding.DecodeString(parts[5])
	if errors.Join(costErr, saltErr, hashErr) != nil || c.passes == 0 || c.lanes == 0 {
		return false, errBadHash
	}
	got, err := r.derive(ctx, password, salt, c)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

func (r *Registry) derive(ctx context.Context, password string, salt []byte, c cost) ([]byte, error) {
	select {
	case r.hashing <- struct{}{}:
		defer func() { <-r.hashing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they encode an accented letter.
	return argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, c.passes, c.memoryKiB, c.lanes, hashBytes), nil
}
