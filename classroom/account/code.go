package account

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
)

const (
	// codeAlphabet has no two characters that look alike on a projector, and no
	// vowels to spell words with.
	codeAlphabet = "34679CDFHJKMNPRTWX"
	codeLength   = 8
	// maxProven bounds the memory of which addresses know which codes.
	maxProven = 50_000
)

// NewClassCode returns a random class code, such as "K7MP-39XD".
func NewClassCode() string {
	var code []byte
	for len(code) < codeLength {
		var random [1]byte
		_, _ = rand.Read(random[:]) // It never fails.
		if i := int(random[0] % 32); i < len(codeAlphabet) {
			code = append(code, codeAlphabet[i])
		}
	}
	return normalCode(string(code))
}

// normalCode returns a code as it is stored, whatever its case, spaces and dashes.
func normalCode(typed string) string {
	code := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, norm.NFKC.String(typed))
	if len(code) != codeLength {
		return ""
	}
	return code[:codeLength/2] + "-" + code[codeLength/2:]
}

// courseByCode finds the course of a typed code, even a closed or replaced one:
// joining also needs checkJoinable. A code that an address has got right before
// is no guess, so one pupil's guessing does not shut out the class.
func (r *Registry) courseByCode(ctx context.Context, typed, address string) (int64, error) {
	code := normalCode(typed)
	guess := !r.proven.has(address, code)
	if guess {
		if err := r.byCode.Take(address); err != nil {
			return 0, err
		}
	}
	id, err := query.New(r.db).FindCourseByAnyCode(ctx, code)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, classroom.Errorf(classroom.Invalid, "No class has that code. Check it with your teacher.")
	}
	if err == nil && guess {
		r.byCode.Refund(address)
		r.proven.add(address, code)
	}
	return id, err
}

type provenCodes struct {
	mu    sync.Mutex
	pairs map[[2]string]bool
}

func (p *provenCodes) has(address, code string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pairs[[2]string{address, code}]
}

func (p *provenCodes) add(address, code string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pairs == nil || len(p.pairs) >= maxProven {
		p.pairs = map[[2]string]bool{}
	}
	p.pairs[[2]string{address, code}] = true
}
