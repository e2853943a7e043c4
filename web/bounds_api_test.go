package web_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"sparkler/classroom/lti"
	"sparkler/classroom/sandbox"
	"sparkler/web/webtest"
)

func (b bounds) embedding() []bound {
	return []bound{{"A request", 1, func(n int) any { return b.announce(b.Stranger(), "POST /api/embed/any/run", n*kb+1) }}}
}

func (b bounds) lms() []bound {
	store := lti.New(b.DB, b.Accounts, b.Courses)
	register := func(deployments int) error {
		// Nothing calls a platform that has no course.
		return store.SavePlatform(b.t.Context(), b.who, lti.Platform{
			Name: "An LMS", Issuer: b.URL, ClientID: "tool", AuthURL: b.URL, TokenURL: b.URL, KeysURL: b.URL, Deployments: make([]string, deployments),
		})
	}
	return []bound{
		{"Registrations", 2, func(n int) any { return register(n + 1) }},
		{"Registrations", 1, func(n int) any {
			b.fill(n, "INSERT INTO lti_platform SELECT NULL, i, i, '', '', '', '', '', '', '' FROM n")
			return register(0)
		}},
	}
}

func (b bounds) sandboxes() []bound {
	ctx := b.t.Context()
	create := func(o sandbox.Options) error { return refusalOf(b.Sandboxes.Create(ctx, sandbox.Local, o)) }
	box, err := b.Sandboxes.Create(ctx, sandbox.Local, sandbox.Options{})
	b.must(err)
	start := func(j sandbox.Job) error { return refusalOf(box.Start(j)) }
	var made struct {
		Token string `json:"auth_token"`
	}
	b.must(json.Unmarshal([]byte(b.key.Post("/v1/sandboxes", webtest.Message{}).Body), &made))
	agent := b.Stranger()
	agent.Header.Set("Authorization", "Bearer "+made.Token)
	// Each is refused before the address, which is this server's own, is looked at.
	callback := func(path, header string) string {
		return said(agent.Post("/v1/agent/execute/async", webtest.Message{"code": "1", "callback_url": b.URL + path, "callback_headers": webtest.Message{"A": header}}))
	}
	return []bound{
		{"A time-out", 1, func(n int) any { return create(sandbox.Options{Timeout: time.Duration(n)*24*time.Hour + time.Second}) }},
		{"A time-out", 1, func(n int) any {
			return start(sandbox.Job{Code: "1", Timeout: time.Duration(n)*24*time.Hour + time.Second})
		}},
		{"Memory", 2, func(n int) any { return create(sandbox.Options{Memory: int64(n-1) * mb}) }},
		{"Memory", 3, func(n int) any { return create(sandbox.Options{Memory: int64(n+1) * mb}) }},
		{"Disk", 3, func(n int) any { return create(sandbox.Options{Disk: int64(n+1) * mb}) }},
		{"A request", 1, func(n int) any { return b.announce(agent, "POST /v1/agent/execute", n*mb+1) }},
		{"A request", 2, func(n int) any { return start(sandbox.Job{Code: text(n*mb + 1)}) }},
		{"A request", 3, func(n int) any { return start(sandbox.Job{Args: []string{text(n*kb + 1)}}) }},
		{"A request", 4, func(n int) any { return start(sandbox.Job{Code: "1", Name: text(n + 1)}) }},
		{"The environment", 1, func(n int) any {
			env := map[string]string{}
			for i := range n + 1 {
				env[fmt.Sprint("V", i)] = ""
			}
			return create(sandbox.Options{Env: env})
		}},
		{"The environment", 2, func(n int) any { return create(sandbox.Options{Env: map[string]string{"V": text(n * kb)}}) }},
		{"A result", 1, func(n int) any {
			r, err := box.Run(ctx, sandbox.Job{Args: []string{"head", "-c", fmt.Sprint(n*mb + 1), "/dev/zero"}})
			if b.must(err); !r.Truncated {
				return "all of it"
			}
			return fmt.Sprint(len(r.Stdout)/kb, " KB")
		}},
		{"Files", 2, func(n int) any { return b.announce(agent, "POST /v1/agent/files/write", n*mb+1) }},
		{"Files", 3, func(n int) any { return b.announce(agent, "POST /v1/agent/files/upload", n*mb+1) }},
		{"A callback", 1, func(n int) any { return callback("/"+text(n-len(b.URL)), "") }},
		{"A callback", 2, func(n int) any { return callback("/", text(n*kb)) }},
		{"Readers", 1, func(n int) any {
			e, err := box.Start(sandbox.Job{Args: []string{"true"}})
			b.must(err)
			for range n {
				reader, err := e.Follow(0)
				b.must(err)
				defer reader.Close()
			}
			return refusalOf(e.Follow(0))
		}},
	}
}

func (b bounds) mcp() []bound {
	b.key.Header.Set("Accept", "application/json, text/event-stream")
	return []bound{
		{"A run", 2, func(n int) any {
			call := webtest.Message{"name": "execute_code_isolated", "arguments": webtest.Message{"code": "", "timeout": n + 1}}
			return b.key.Post("/mcp", webtest.Message{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).Body
		}},
		{"A request", 1, func(n int) any { return b.announce(b.key, "POST /mcp", n*mb+1) }},
	}
}

func (b bounds) judge0() []bound {
	const python = 71
	submit := func(field, value string) string {
		sent := webtest.Message{"language_id": python, "source_code": "1"}
		sent[field] = value
		return said(b.key.Post("/submissions", sent))
	}
	return []bound{
		{"Source", 1, func(n int) any { return submit("source_code", text(n*mb+1)) }},
		{"Source", 2, func(n int) any { return submit("stdin", text(n*mb+1)) }},
		{"Source", 3, func(n int) any { return submit("expected_output", text(n*mb+1)) }},
		{"Source", 4, func(n int) any { return b.announce(b.key, "POST /submissions", n*mb+1) }},
		{"additional_files", 1, func(n int) any {
			var packed bytes.Buffer
			archive := zip.NewWriter(&packed)
			for i := range n + 1 {
				b.must(refusalOf(archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i)})))
			}
			b.must(archive.Close())
			return submit("additional_files", base64.StdEncoding.EncodeToString(packed.Bytes()))
		}},
		{"A batch", 1, func(n int) any {
			return said(b.key.Post("/submissions/batch", webtest.Message{"submissions": slices.Repeat([]webtest.Message{{}}, n+1)}))
		}},
	}
}

func (b bounds) piston() []bound {
	execute := func(field string, value any) string {
		job := webtest.Message{"language": "python", "files": []webtest.Message{{"content": ""}}}
		job[field] = value
		return said(b.key.Post("/api/v2/execute", job))
	}
	return []bound{
		{"run_timeout", 3, func(n int) any { return execute("compile_timeout", n+1) }},
		{"run_cpu_time", 1, func(n int) any { return execute("run_cpu_time", n+1) }},
		{"Files", 1, func(n int) any { return execute("files", slices.Repeat([]webtest.Message{{"content": ""}}, n+1)) }},
		{"Files", 2, func(n int) any { return execute("files", []webtest.Message{{"content": text(n*mb + 1)}}) }},
		{"args", 1, func(n int) any { return execute("args", make([]string, n+1)) }},
		{"args", 2, func(n int) any { return execute("args", []string{text(n*kb + 1)}) }},
	}
}

func (b bounds) jobe() []bound {
	const api = "/jobe/index.php/restapi/"
	site := b.Stranger()
	site.Header.Set("X-API-KEY", b.key.Token)
	put := func(size int) string {
		return said(site.Do(http.MethodPut, api+"files/abcdef12", `{"file_contents":"`+base64.StdEncoding.EncodeToString(make([]byte, size))+`"}`))
	}
	run := func(files int, input string) string {
		var list [][]string
		for i := range files {
			list = append(list, []string{"abcdef12", fmt.Sprint(i)})
		}
		return said(site.Post(api+"runs", webtest.Message{"run_spec": webtest.Message{"language_id": "python3", "sourcecode": "1", "file_list": list, "input": input}}))
	}
	return []bound{
		{"A file", 1, func(n int) any { return put(n*mb + 1) }},
		{"A run", 1, func(n int) any { put(0); return run(n, "") }},
		{"A run", 2, func(n int) any { put(mb); return run(n, "") }},
		{"A run", 3, func(n int) any { return run(0, text(n*mb+1)) }},
		{"A run", 4, func(n int) any { return b.announce(site, "POST "+api+"runs", n*mb+1) }},
	}
}

func (b bounds) streaming() []bound {
	return []bound{{"A message", 1, func(n int) any {
		var made struct {
			Token string `json:"auth_token"`
		}
		b.must(json.Unmarshal([]byte(b.key.Post("/v1/sandboxes", webtest.Message{}).Body), &made))
		agent := b.Stranger()
		agent.Header.Set("Authorization", "Bearer "+made.Token)
		socket := agent.Dial("/v1/agent/terminal")
		socket.Send(webtest.Message{"type": "input", "data": text(n * kb)})
		for {
			if m := socket.Next(); m.Text("type") != "output" {
				return m
			}
		}
	}}}
}
