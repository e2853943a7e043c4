package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// These are far more than the programs need, so that the peer never waits on a limit.
const (
	peerTime    = time.Minute
	peerMemory  = 1 << 30
	peerThreads = 256
	peerOutput  = 64 << 10
)

// peer is a go-judge on this machine, which sees the same toolchains at the same paths.
type peer struct {
	url        string
	client     *http.Client
	toolchains toolchains
}

type peerFile struct {
	Content *string `json:"content,omitempty"`
	FileID  string  `json:"fileId,omitempty"`
	Name    string  `json:"name,omitempty"`
	Max     int     `json:"max,omitempty"`
}

type peerResult struct {
	Status, Error  string
	Files, FileIDs map[string]string
}

// judge compiles once into the peer's cache of files, runs each test on that, and deletes it.
func (p peer) judge(ctx context.Context, l language, code string, tests []test) (took time.Duration, err error) {
	began := time.Now()
	files := map[string]peerFile{l.file: {Content: &code}}
	if l.compile != nil {
		compiled, failure := p.run(ctx, l, l.compile, files, "", l.built)
		if failure != nil {
			return 0, failure
		}
		id := compiled.FileIDs[l.built]
		// A student would not wait for this, so it counts only in a sustained rate.
		defer func() {
			_, failure := p.do(context.WithoutCancel(ctx), http.MethodDelete, "/file/"+url.PathEscape(id), nil)
			err = errors.Join(err, failure)
		}()
		files = map[string]peerFile{l.built: {FileID: id}}
	}
	for _, on := range tests {
		result, err := p.run(ctx, l, l.run, files, on.input)
		if err == nil {
			err = on.check("go-judge", result.Files["stdout"])
		}
		if err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}

func (p peer) run(ctx context.Context, l language, words []string, files map[string]peerFile, input string, keep ...string) (peerResult, error) {
	body, err := json.Marshal(map[string]any{"cmd": []map[string]any{{
		"args": p.toolchains.command(l, words), "env": l.env, "copyIn": files, "copyOutCached": keep,
		"files":    []peerFile{{Content: &input}, {Name: "stdout", Max: peerOutput}, {Name: "stderr", Max: peerOutput}},
		"cpuLimit": peerTime, "clockLimit": 2 * peerTime, "memoryLimit": peerMemory, "procLimit": peerThreads,
	}}})
	if err != nil {
		return peerResult{}, err
	}
	text, err := p.do(ctx, http.MethodPost, "/run", body)
	if err != nil {
		return peerResult{}, err
	}
	var results []peerResult
	if err := json.Unmarshal(text, &results); err != nil || len(results) != 1 {
		return peerResult{}, fmt.Errorf("%s does not answer as go-judge does: %.200q", p.url, text)
	}
	if r := results[0]; r.Status != "Accepted" {
		return r, fmt.Errorf("go-judge could not run %s: %s: %.500s", l.name, r.Status, r.Error+r.Files["stderr"]+r.Files["stdout"])
	}
	return results[0], nil
}

func (p peer) do(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(p.url, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("reach go-judge: %w", err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 16*peerOutput))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("go-judge answered %s %s with %s: %.200s", method, path, response.Status, text)
	}
	return text, err
}
