package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/vmm"
	"sparkler/web/door"
)

// requestTimeout outlasts the server's own waits, so that its answer tells what went wrong.
const requestTimeout = 2 * time.Minute

// browser is one person's way to the server. It uses no proxy.
type browser struct {
	host   string
	header http.Header
	client *http.Client
}

func newBrowser(host, session string) *browser {
	return &browser{
		host:   host,
		header: http.Header{"Cookie": {door.CookieName + "=" + session}, "Origin": {"http://" + host}},
		client: newClient(),
	}
}

func newClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{}, Timeout: vmm.Scale(requestTimeout),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// do makes a request, and returns the answer's header and body if it has the wanted status.
func (b *browser) do(ctx context.Context, method, path, contentType string, body []byte, want int) (http.Header, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+b.host+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header = b.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := b.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != want {
		err = fmt.Errorf("%s %s: %s: %.200s", method, path, response.Status, text)
	}
	return response.Header, text, err
}

func (b *browser) call(ctx context.Context, method, path string, body []byte, answer any) error {
	_, text, err := b.do(ctx, method, path, "application/json", body, http.StatusOK)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

func (b *browser) dial(ctx context.Context, path string) (*websocket.Conn, error) {
	dialer := websocket.Dialer{HandshakeTimeout: requestTimeout}
	socket, response, err := dialer.DialContext(ctx, "ws://"+b.host+path, b.header)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil && response != nil {
		return nil, fmt.Errorf("open %s: %s", path, response.Status)
	}
	return socket, err
}

// keep calls use with a socket, and with a new one whenever that returns, until ctx ends.
func (b *browser) keep(ctx context.Context, path string, socket *websocket.Conn, use func(*websocket.Conn)) {
	for {
		if current := socket; current != nil {
			stop := context.AfterFunc(ctx, func() { _ = current.Close() })
			use(current)
			stop()
			_ = current.Close()
		}
		if !sleep(ctx, retryDelay()) {
			return
		}
		socket, _ = b.dial(ctx, path)
	}
}

func receive(socket *websocket.Conn, message any) error {
	_, text, err := socket.ReadMessage()
	if err != nil {
		return err
	}
	return json.Unmarshal(text, message)
}

func retryDelay() time.Duration { return 500*time.Millisecond + rand.N(500*time.Millisecond) }

// sleep reports whether ctx outlasted the wait.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
