package bus_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sparkler/vmm/remote/bus"
	"sparkler/vmm/remote/bus/bustest"
	"sparkler/vmm/sandboxtest"
)

var quiet = slog.New(slog.DiscardHandler)

func embed(t *testing.T, listen, data string) (b *bus.Bus, address, secret string) {
	t.Helper()
	b, address, err := bus.Embed(listen, data, quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	text, err := os.ReadFile(filepath.Join(data, bus.SecretName))
	if err != nil {
		t.Fatal(err)
	}
	return b, address, string(text)
}

// wantAnswer checks a connection, or a refusal that names its cause.
func wantAnswer(t *testing.T, b *bus.Bus, err error, refusal string) {
	t.Helper()
	if err == nil {
		defer b.Close()
	}
	if refusal == "" && (err != nil || !b.IsConnected()) || refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
		t.Errorf("got %v, want the refusal %q", err, refusal)
	}
	if err != nil && strings.Contains(err.Error(), bustest.Password) {
		t.Errorf("got %v, which shows the password", err)
	}
}

func TestOnlyTheRightSecretJoinsOnlyTheRightServer(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	_, address, secret := embed(t, "127.0.0.1:0", data)
	_, _, other := embed(t, "127.0.0.1:0", t.TempDir())
	ours, theirs := strings.Split(secret, "."), strings.Split(other, ".")
	plain := bustest.NewTap(t, bustest.Start(t, "127.0.0.1", false, nil).Address)
	for _, c := range []struct{ address, secret, refusal string }{
		{address, secret, ""},
		{address, strings.Join([]string{ours[0], theirs[1], ours[2]}, "."), "refused the secret"},
		{address, other, "not the one that made this secret"},
		{plain.Address, secret, "not the one that made this secret"},
		{address, secret[:40], "not a workers' secret"},
		{"nats://" + address, secret, "HOST:PORT"},
	} {
		b, err := bus.Join(c.address, c.secret, quiet)
		wantAnswer(t, b, err, c.refusal)
	}
	if plain.Saw(ours[1]) {
		t.Error("the secret was sent to a server without TLS")
	}
	// Even the right token is no way around TLS.
	b, err := bus.Cluster{URLs: "nats://" + ours[1] + "@" + address, PlainText: true}.Connect(quiet)
	wantAnswer(t, b, err, "certificate")
	if info, err := os.Stat(filepath.Join(data, bus.SecretName)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want a secret that its owner alone can read", info, err)
	}
	_, _, err = bus.Embed(address, t.TempDir(), quiet)
	wantAnswer(t, nil, err, "address already in use")
}

func TestAWorkerWaitsForItsServerWhoseSecretOutlivesARestart(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	first, address, secret := embed(t, "127.0.0.1:0", data)
	first.Close()
	worker, err := bus.Join(address, secret, quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer worker.Close()
	embed(t, address, data)
	sandboxtest.Eventually(t, "the worker has joined", worker.IsConnected)
}

func TestAnOperatorsClusterNeedsTLSUnlessTheySayOtherwise(t *testing.T) {
	t.Parallel()
	secure, plain := bustest.Start(t, "127.0.0.1", true, nil), bustest.Start(t, "127.0.0.1", false, nil)
	for _, c := range []struct {
		cluster bus.Cluster
		refusal string
	}{
		{bus.Cluster{URLs: bustest.URL(secure.Address), CA: secure.CA}, ""},
		{bus.Cluster{URLs: bustest.URL(secure.Address)}, "certificate"},
		{bus.Cluster{URLs: "tls://sparkler:wrong@" + secure.Address, CA: secure.CA}, "refused the credentials"},
		{bus.Cluster{URLs: bustest.URL(plain.Address)}, "--nats-plain-text"},
		{bus.Cluster{URLs: bustest.URL(plain.Address), PlainText: true}, ""},
		{bus.Cluster{URLs: bustest.URL(plain.Address + "x")}, "--nats takes addresses"},
		{bus.Cluster{URLs: bustest.URL(plain.Address), Prefix: "a.b"}, "--nats-prefix"},
		{bus.Cluster{URLs: bustest.URL(secure.Address), CA: secure.CA, Credentials: "/no/such.creds"}, "such.creds"},
	} {
		b, err := c.cluster.Connect(quiet)
		wantAnswer(t, b, err, c.refusal)
	}
}
