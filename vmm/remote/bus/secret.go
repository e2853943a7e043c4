package bus

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// secretMark lets people and scanners recognise a secret.
const secretMark = "sparkler-worker"

var errImpostor = errors.New("the server there is not the one that made this secret, so nothing was sent to it")

// identity is an embedded NATS's private key. The workers' secret follows from
// it: a token that lets them in, and a hash of the public key, by which they
// know the server. So the secret is not enough to pose as the server's NATS.
type identity ed25519.PrivateKey

// loadIdentity reads the key in dir, or makes one.
func loadIdentity(dir string) (identity, error) {
	path := filepath.Join(dir, "key")
	seed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		seed = make([]byte, ed25519.SeedSize)
		_, _ = rand.Read(seed)
		err = writePrivate(path, seed)
	}
	if err != nil {
		return nil, err
	}
	if len(seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("%s is damaged: remove it, and give the workers the new secret", path)
	}
	return identity(ed25519.NewKeyFromSeed(seed)), nil
}

// writePrivate leaves the whole file or none, whenever it is interrupted.
func writePrivate(path string, data []byte) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func (id identity) public() ed25519.PublicKey {
	return ed25519.PrivateKey(id).Public().(ed25519.PublicKey)
}

func (id identity) token() string  { return digest(append([]byte(secretMark), id...)) }
func (id identity) secret() string { return secretMark + "." + id.token() + "." + digest(id.public()) }

func (id identity) certificate() (tls.Certificate, error) {
	// Only the key in it is looked at.
	template := &x509.Certificate{NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(100, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, id.public(), ed25519.PrivateKey(id))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: ed25519.PrivateKey(id)}, err
}

// Join connects to the NATS that a server embeds. It fails if the secret is
// wrong. If the server is out of reach, the Bus keeps trying.
func Join(address, secret string, log *slog.Logger) (*Bus, error) {
	if host, port, err := net.SplitHostPort(address); err != nil || host == "" || port == "" || strings.ContainsAny(address, "/@,") {
		return nil, errors.New("--join must be HOST:PORT, such as sparkler.example.edu:4222")
	}
	parts := strings.Split(strings.TrimSpace(secret), ".")
	if size := len(digest(nil)); len(parts) != 3 || parts[0] != secretMark || len(parts[1]) != size || len(parts[2]) != size {
		return nil, fmt.Errorf("that is not a workers' secret: it is the one line of %s in the server's data folder", SecretName)
	}
	pinned := &tls.Config{
		MinVersion: tls.VersionTLS13,
		// No authority vouches for the server: the secret names its very key.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if key, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey); !ok || digest(key) != parts[2] {
				return errImpostor
			}
			return nil
		},
	}
	b, err := connect("tls://"+address, defaultPrefix, log, nats.Secure(pinned), nats.Token(parts[1]), nats.IgnoreDiscoveredServers())
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		err = errors.New("the server refused the secret")
	case errors.Is(err, errImpostor), errors.Is(err, nats.ErrSecureConnWanted):
		err = errImpostor
	}
	if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", address, err)
	}
	return b, nil
}
