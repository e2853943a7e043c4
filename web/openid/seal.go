package openid

import (
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"time"

	"golang.org/x/crypto/chacha20poly1305"

	"sparkler/classroom"
	"sparkler/classroom/sso"
)

// Life is how long somebody has at the provider, and again for entering a class code.
const Life = 15 * time.Minute

// seal lets a browser keep a value that it can neither read nor change, so that
// strangers who start signing in cost the server no memory. A restart voids them all.
type seal struct {
	cipher.AEAD
	clock *classroom.Clock
}

type envelope struct {
	Expires int64
	Value   any
}

func newSeal(clock *classroom.Clock) seal {
	key := make([]byte, chacha20poly1305.KeySize)
	_, _ = rand.Read(key)                 // It never fails.
	aead, _ := chacha20poly1305.NewX(key) // The key has the right size.
	return seal{aead, clock}
}

func (s seal) close(purpose string, value any) string {
	text, _ := json.Marshal(envelope{s.clock.Now().Add(Life).Unix(), value}) // The values are plain structs.
	nonce := make([]byte, s.NonceSize())
	_, _ = rand.Read(nonce)
	return base64.RawURLEncoding.EncodeToString(s.Seal(nonce, nonce, text, []byte(purpose)))
}

func (s seal) open(purpose, sealed string, value any) bool {
	raw, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil || len(raw) < s.NonceSize() {
		return false
	}
	text, err := s.Open(nil, raw[:s.NonceSize()], raw[s.NonceSize():], []byte(purpose))
	opened := envelope{Value: value}
	return err == nil && json.Unmarshal(text, &opened) == nil && s.clock.Now().Unix() < opened.Expires
}

// Newcomer is somebody whom the provider has vouched for, and who has yet to enter a class code.
type Newcomer struct {
	Claims sso.Claims
	// Unmatched is that of their sso.Arrival.
	Unmatched string
}

// Hold seals a newcomer for their browser to keep.
func (c *Client) Hold(n Newcomer) string { return c.seal.close("newcomer", n) }

// Resume opens what Hold sealed.
func (c *Client) Resume(sealed string) (n Newcomer, err error) {
	if !c.seal.open("newcomer", sealed, &n) {
		return Newcomer{}, errStale
	}
	return n, nil
}
