package firecracker

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
)

func (r *rig) folderOf(user int) string {
	dir, err := os.MkdirTemp("", "user")
	r.must(err)
	r.Cleanup(func() { r.must(os.RemoveAll(dir)) })
	r.must(os.Chown(dir, user, user))
	return dir
}

func TestRealServerRunsCodeWithoutPrivilegeAndItsCrashLeavesNothing(t *testing.T) {
	r := newRig(t)
	data := r.folderOf(serverUser)
	key, err := r.sparkler(serverUser, "key", "create", "test", "--data", data).Output()
	r.must(err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	r.must(err)
	address := listener.Addr().String()
	r.must(listener.Close())

	server := r.sparkler(serverUser, "serve", "--isolation=firecracker", "--listen", address, "--data", data)
	server.Stdout, server.Stderr = os.Stderr, os.Stderr
	r.must(server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	crash := func() { _ = server.Process.Kill(); <-ended }
	defer crash()
	ask := func(method, path, body string, answer any) bool {
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+address+path, strings.NewReader(body))
		r.must(err)
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(key)))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return false
		}
		defer func() { _ = response.Body.Close() }()
		return (answer == nil || json.NewDecoder(response.Body).Decode(answer) == nil) && response.StatusCode == http.StatusOK
	}
	r.eventually("the server is healthy", func() bool {
		select {
		case <-ended:
			t.Fatalf("the server ended: %v", server.ProcessState)
		default:
		}
		return ask(http.MethodGet, "/healthz", "", nil)
	})

	var got map[string]any
	ok := ask(http.MethodPost, "/api/run", `{"language": "python", "stdin": "6", "code": "print(int(input()) * 7)"}`, &got)
	if !ok || got["stdout"] != "42\n" || got["success"] != true {
		t.Errorf("got %v, want 42", got)
	}
	r.eventually("the pool holds a microVM", func() bool { return r.monitors() != nil })
	crash()
	r.eventually("nothing is left of the server's microVMs", func() bool { return r.remains() == nil })
}

func TestRealUserWhoIsNotListedIsRefused(t *testing.T) {
	r := newRig(t)
	const stranger = serverUser + 1
	output, err := r.sparkler(stranger, "serve", "--isolation=firecracker", "--listen", "127.0.0.1:0", "--data", r.folderOf(stranger)).CombinedOutput()
	if want := "sudo sparkler setup --user 61001"; err == nil || !strings.Contains(string(output), want) {
		t.Errorf("got %v and %q, want a failure with %q", err, output, want)
	}
}

func TestRealSetupAgainDisturbsNothing(t *testing.T) {
	r := newRig(t)
	sandbox := r.sandbox(r.backend())
	if output, err := r.sparkler(0, "setup", "--no-service").CombinedOutput(); err != nil || !strings.Contains(string(output), "MicroVMs work") {
		t.Fatalf("got %v and %s, want success", err, output)
	}
	if allowed, err := r.dir.Allows(serverUser); !allowed || r.output(sandbox, "echo", "still") != "still" {
		t.Errorf("got allowed %v, %v, want the server's user and the running sandbox kept", allowed, err)
	}
}
