package clients

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestPythonScriptsFindLoopbackAlone(t *testing.T) { drive(t, "loopback.py") }
func TestNodeScriptsFindLoopbackAlone(t *testing.T)   { drive(t, "loopback.js") }

func TestSandboxesWorkInsideTheNamespace(t *testing.T) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.url+"/api/run", strings.NewReader(`{"language": "python", "code": "print(6 * 7)"}`))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+server.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got, _ := io.ReadAll(response.Body); !strings.Contains(string(got), `"stdout":"42\n"`) {
		t.Errorf("got %s, want the output 42", got)
	}
}
