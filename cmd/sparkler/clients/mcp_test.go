package clients

import (
	"encoding/base64"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments = map[string]any

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func TestTheMCPClientOverStdio(t *testing.T) {
	command := exec.Command(binary, "mcp", "--isolation=jail", "--data=data")
	command.Dir, command.Stderr = t.TempDir(), t.Output()
	useTools(t, &mcp.CommandTransport{Command: command})
}

func TestTheMCPClientOverHTTP(t *testing.T) {
	useTools(t, &mcp.StreamableClientTransport{Endpoint: server.url + "/key/" + server.key + "/mcp"})
}

func useTools(t *testing.T, transport mcp.Transport) {
	t.Parallel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := session.Close(); err != nil {
			t.Errorf("got %v at the end, want a clean stop", err)
		}
	}()
	var last struct {
		Sandbox string `json:"sandbox_id"`
		Run     string `json:"run_id"`
	}
	// call wants each text in the answer, which begins with "error: " if the tool failed.
	call := func(tool string, with arguments, want ...string) *mcp.CallToolResult {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: with})
		if err != nil {
			t.Fatalf("%s: %v", tool, err)
		}
		got := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			got = "error: " + got
		}
		_ = json.Unmarshal([]byte(got), &last)
		for _, text := range want {
			if !strings.Contains(got, text) || len(got) > 64<<10 {
				t.Errorf("%s: got %d bytes, %.600s, want at most 64 KB with %s", tool, len(got), got, text)
			}
		}
		return result
	}
	inBox := func(tool string, with arguments, want ...string) *mcp.CallToolResult {
		t.Helper()
		with["sandbox_id"] = last.Sandbox
		return call(tool, with, want...)
	}
	wantPicture := func(result *mcp.CallToolResult) {
		t.Helper()
		image, ok := result.Content[len(result.Content)-1].(*mcp.ImageContent)
		if !ok || image.MIMEType != "image/png" || base64.StdEncoding.EncodeToString(image.Data) != onePixel {
			t.Errorf("got %+v, want the picture as image content", result.Content)
		}
	}

	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || tool.Description == "" || tool.Annotations == nil || tool.OutputSchema == nil {
			t.Fatalf("got %+v, %v, want a described tool", tool, err)
		}
	}
	call("execute_code_isolated", arguments{"code": "print(open('a/b').read()); 6 * 7", "files": arguments{"a/b": "<é>"}, "timeout": nil}, `"status":"completed"`, `"stdout":"<é>\n"`, `"displayed":"42"`)
	call("execute_code_isolated", arguments{"language": "bash", "code": "seq 300000; exit 3"}, `"exit_code":3`, "[1972511 bytes left out]", `300000\n"`, `"truncated":true`)
	call("execute_code_isolated", arguments{"language": "cobol", "code": "x"}, "error: ", "cobol")
	call("execute_code_isolated", arguments{"code": "1", "timeout": 1 << 50}, "error: A timeout can be 600")
	call("execute_code_isolated", arguments{}, "error: ", "code")
	call("build_template", arguments{"name": "by-mcp", "dockerfile": "RUN echo $((6 * 7)) | tee /made"}, `"usable":true`, `"build":"built"`, `\n42\n`)
	call("execute_code_isolated", arguments{"code": "print(open('/made').read())", "template": "by-mcp"}, `"stdout":"42`)
	call("build_template", arguments{"name": "by-mcp", "dockerfile": "RUN exit 3"}, `"usable":true,"version":1`, `"build":"failed"`)
	call("get_template_build", arguments{"name": "by-mcp"}, "status 3")
	call("list_templates", arguments{}, `"name":"base"`, `"name":"by-mcp"`)
	call("delete_template", arguments{"name": "by-mcp"}, `"done":true`)
	call("build_template", arguments{"name": "by-mcp", "dockerfile": "CMD x"}, "error: ", "line 1")

	call("create_sandbox", arguments{"env": arguments{"WHO": "me"}}, `"status":"running"`)
	inBox("execute_code", arguments{"code": "x = 20"}, `"status":"completed"`)
	inBox("update_sandbox", arguments{"status": "paused", "env": arguments{"WHEN": "now"}}, `"status":"paused"`)
	inBox("execute_code", arguments{"code": "x"}, "error: ", "paused")
	inBox("update_sandbox", arguments{"status": "running", "timeout": 600, "env": arguments{"HOW": "so"}}, `"status":"running"`)
	inBox("execute_code", arguments{"code": "print(x + 1); 1 / 0"}, `"status":"failed"`, `"stdout":"21\n"`, "ZeroDivisionError")
	inBox("file_write", arguments{"path": "d/p.png", "content": onePixel, "base64": true}, `"done":true`)
	wantPicture(inBox("file_read", arguments{"path": "d/p.png"}))
	wantPicture(inBox("execute_code", arguments{"code": "class P:\n  def _repr_png_(self): return open('d/p.png', 'rb').read()\nP()"}))
	inBox("file_write", arguments{"path": "long", "content": "a" + strings.Repeat("é", 16<<10)})
	inBox("file_read", arguments{"path": "long"}, `éé","size":32769,"next_offset":32767`)
	inBox("file_read", arguments{"path": "long", "offset": 32767}, `{"content":"é","size":32769}`)
	inBox("run_command", arguments{"command": "echo $WHO $WHEN $HOW; printf '\\xff' > raw; mkdir many; touch many/{1..201}"}, `"stdout":"me now so\n"`)
	inBox("file_read", arguments{"path": "raw"}, `"content":"/w==","base64":true`)
	inBox("file_list", arguments{"path": "many"}, `"next_offset":200`)
	inBox("file_remove", arguments{"path": "d"}, `"done":true`)
	inBox("file_read", arguments{"path": "d/p.png"}, "error: ")
	inBox("execute_code", arguments{"code": "print('later')", "background": true}, `"run_id":"`)
	inBox("get_run", arguments{"run_id": last.Run, "wait": 50}, `"status":"completed"`, `"stdout":"later\n"`)
	inBox("run_command", arguments{"command": "sleep 600", "background": true}, `"status":"running"`)
	call("list_sandboxes", arguments{}, last.Sandbox, `"running":["`+last.Run)
	inBox("kill_run", arguments{"run_id": last.Run}, `"status":"killed"`)
	inBox("delete_sandbox", arguments{}, `"done":true`)
	inBox("file_list", arguments{"path": "."}, "error: ", "not found")

	call("list_exercises", arguments{}, `"id":"sum-of-two"`)
	call("list_exercises", arguments{"exercise": "sum-of-two"}, `"task":"`, `"starter":{"main.py"`)
	call("grade", arguments{"exercise": "sum-of-two", "code": "print(sum(map(int, input().split())))"}, `"score":100,"passed":true`)
	call("grade", arguments{"exercise": "sum-of-two", "files": arguments{"main.py": "print('no')"}}, `"score":0`, `"actual":"no`, `"verdict":"wrong_answer","hidden":true}`)
	call("grade", arguments{"exercise": "none", "code": ""}, "error: ")
}
