package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/letsencrypt/pebble/v2/ca"
	pebbledb "github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"sparkler/vmm/sandboxtest"
)

const testDomain = "class.sparkler.test"

// startPebble starts an ACME authority that validates every name at 127.0.0.1 on the
// given ports. The programs that the test starts trust its API.
func startPebble(t *testing.T, httpPort, tlsPort int) (api *httptest.Server, roots *x509.CertPool) {
	names, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	resolver := &dns.Server{Listener: names, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, question *dns.Msg) {
		answer := new(dns.Msg).SetReply(question)
		if q := question.Question[0]; q.Qtype == dns.TypeA {
			answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
		}
		_ = w.WriteMsg(answer)
	})}
	go func() { _ = resolver.ActivateAndServe() }()
	t.Cleanup(func() { _ = resolver.Shutdown() })

	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	quiet, store := log.New(io.Discard, "", 0), pebbledb.NewMemoryStore()
	authority := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	front := wfe.New(quiet, store, va.New(quiet, httpPort, tlsPort, true, names.Addr().String(), store), authority, []string{"pebble.test"}, true, false, 1, 1)
	api = httptest.NewTLSServer(front.Handler())
	t.Cleanup(api.Close)
	trusted := filepath.Join(t.TempDir(), "api.pem")
	writePEM(t, trusted, "CERTIFICATE", api.Certificate().Raw)
	t.Setenv("SSL_CERT_FILE", trusted)
	roots = x509.NewCertPool()
	roots.AddCert(authority.GetRootCert(0).Cert)
	return api, roots
}

func writePEM(t *testing.T, path, kind string, der []byte) {
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
}

func trusting(roots *x509.CertPool) *http.Client {
	return &http.Client{
		Transport:     &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: testDomain}, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func fetch(t *testing.T, client *http.Client, address string, form url.Values) (status int, header http.Header) {
	t.Helper()
	response, err := client.Get(address)
	if form != nil && err == nil {
		_ = response.Body.Close()
		response, err = client.PostForm(address, form)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, response.Header
}

func TestServeOverHTTPS(t *testing.T) {
	binary := buildServerBinary(t)

	for _, challenge := range []string{"TLS-ALPN", "HTTP"} {
		t.Run("a domain gets its certificate by the "+challenge+" challenge, and keeps it", func(t *testing.T) {
			binary := serverBinary{t, binary.path}
			secure, plain, closed, data := sandboxtest.FreePort(t), sandboxtest.FreePort(t), sandboxtest.FreePort(t), t.TempDir()
			api, roots := startPebble(t, map[string]int{"HTTP": plain, "TLS-ALPN": closed}[challenge], map[string]int{"HTTP": closed, "TLS-ALPN": secure}[challenge])
			args := []string{
				"--data", data, "--domain", testDomain, "--acme-directory", api.URL + wfe.DirectoryPath,
				"--listen", fmt.Sprint("127.0.0.1:", secure), "--plain-listen", fmt.Sprint("127.0.0.1:", plain),
			}
			server, client, address := binary.serve(args...), trusting(roots), fmt.Sprint("https://127.0.0.1:", secure)
			origin := fmt.Sprintf("https://%s:%d", testDomain, secure)
			if server.url != origin {
				t.Errorf("the banner has %s, want %s", server.url, origin)
			}
			_, header := fetch(t, client, address+"/setup", url.Values{"token": {server.find(`token=(\w+)`)}, "name": {"Owner"}, "password": {"long enough"}})
			cookie := header.Get("Set-Cookie")
			if !strings.Contains(cookie, "; Secure") {
				t.Errorf("got the cookie %q, want a Secure one", cookie)
			}
			dialer := websocket.Dialer{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: testDomain}}
			socket, answer, err := dialer.Dial("wss"+address[len("https"):]+"/ws/repl", http.Header{"Cookie": {strings.Split(cookie, ";")[0]}})
			if err != nil {
				t.Fatalf("a WebSocket: %v", err)
			}
			_, _ = socket.Close(), answer.Body.Close()
			if _, header := fetch(t, client, fmt.Sprintf("http://127.0.0.1:%d/join?code=A", plain), nil); header.Get("Location") != origin+"/join?code=A" {
				t.Errorf("plain HTTP leads to %q, want the same page at %s", header.Get("Location"), origin)
			}

			if err := errors.Join(server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
				t.Fatal(err)
			}
			api.Close()
			binary.serve(args...)
			if status, _ := fetch(t, client, address+"/healthz", nil); status != http.StatusOK {
				t.Errorf("after a restart with the authority gone: got %d, want 200", status)
			}
		})
	}

	t.Run("certificate files are renewed without a restart", func(t *testing.T) {
		binary := serverBinary{t, binary.path}
		dir, port := t.TempDir(), sandboxtest.FreePort(t)
		issue := func() *http.Client {
			key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
			template := &x509.Certificate{DNSNames: []string{testDomain}, NotAfter: time.Now().Add(time.Hour)}
			der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
			keyDER, _ := x509.MarshalPKCS8PrivateKey(key)
			writePEM(t, dir+"/cert", "CERTIFICATE", der)
			writePEM(t, dir+"/key", "PRIVATE KEY", keyDER)
			certificate, err := x509.ParseCertificate(der)
			if err != nil {
				t.Fatal(err)
			}
			roots := x509.NewCertPool()
			roots.AddCert(certificate)
			return trusting(roots)
		}
		first, address := issue(), fmt.Sprintf("https://127.0.0.1:%d/healthz", port)
		binary.serve("--data", t.TempDir(), "--listen", fmt.Sprint("127.0.0.1:", port), "--tls-cert", dir+"/cert", "--tls-key", dir+"/key")
		fetch(t, first, address, nil)
		second := issue()
		fetch(t, second, address, nil)
		writePEM(t, dir+"/key", "PRIVATE KEY", []byte("half written"))
		fetch(t, second, address, nil)

		binary.wantRefusal("cannot use the certificate", "serve", "--data", dir, "--tls-cert", dir+"/cert", "--tls-key", dir+"/key")
		binary.wantRefusal("go together", "serve", "--data", dir, "--tls-cert", dir+"/cert")
		binary.wantRefusal("is no domain name", "serve", "--data", dir, "--domain", "https://"+testDomain, "--acme-directory", "https://127.0.0.1:1")
		binary.wantRefusal("--trust-proxy takes", "serve", "--data", dir, "--trust-proxy", "proxy")
	})
}
