package account

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	// cardAlphabet needs no Shift key, and has no look-alikes and no vowels to spell words with.
	cardAlphabet               = "bcdfghjkmnpqrstvwxz2345679"
	cardGroups, cardGroupChars = 3, 4
)

// cardCost is a fortieth of currentCost, so that a whole class gets its cards in
// one request. A card's password has 56 random bits, which leaves it far more
// work to guess than a chosen one at the full cost.
var cardCost = cost{memoryKiB: 1 << 10, passes: 1, lanes: 1}

var cardPrefix = fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$", argon2.Version, cardCost.memoryKiB, cardCost.passes, cardCost.lanes)

// Secret is a hashed password on its way to an Enrolment. It is made ahead of
// the write, so that hashing never holds up the database.
type Secret struct{ hash string }

// CardPassword returns a random password that is easy to type, such as "kmt4-hwx7-prd3".
func (r *Registry) CardPassword(ctx context.Context) (string, Secret, error) {
	groups := make([]string, cardGroups)
	for i := range groups {
		for len(groups[i]) < cardGroupChars {
			var random [1]byte
			_, _ = rand.Read(random[:]) // It never fails.
			if n := int(random[0] % 32); n < len(cardAlphabet) {
				groups[i] += cardAlphabet[n : n+1]
			}
		}
	}
	password, salt := strings.Join(groups, "-"), make([]byte, saltBytes)
	_, _ = rand.Read(salt)
	hash, err := r.derive(ctx, password, salt, cardCost)
	if err != nil {
		return "", Secret{}, err
	}
	encode := base64.RawStdEncoding.EncodeToString
	return password, Secret{cardPrefix + encode(salt) + "$" + encode(hash)}, nil
}

// ChosenPassword checks and hashes the password in c.
func (r *Registry) ChosenPassword(ctx context.Context, c Credentials) (Secret, error) {
	if err := r.byAddress.Take(c.Address); err != nil {
		return Secret{}, err
	}
	hash, err := r.hashPassword(ctx, c.Password)
	return Secret{hash}, err
}

// isCard reports whether a stored hash is of a card's password, which staff have seen.
func isCard(stored string) bool { return strings.HasPrefix(stored, cardPrefix) }

// asPrinted returns a card's password as it was made, whatever its case, spaces and dashes.
func asPrinted(typed string) string {
	letters := slices.DeleteFunc([]rune(strings.ToLower(norm.NFKC.String(typed))), func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Dash)
	})
	var groups []string
	for group := range slices.Chunk(letters, cardGroupChars) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}
