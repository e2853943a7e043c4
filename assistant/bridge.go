package assistant

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/network"
)

// toolPort is where the helpers in guest/ connect within the sandbox, once for each
// call. They send a line of JSON, {name, arguments}, and read {result} or {error} to the end.
const toolPort = 3129

// bridge serves the tool calls of one run.
type bridge struct {
	task  *Task
	kit   Kit
	watch *stopwatch
	calls atomic.Int32
}

// serve answers until stop is called, which waits for the calls in progress.
func (b *bridge) serve(ctx context.Context, sandbox *vmm.Sandbox) (stop func(), err error) {
	listener, err := network.Listen(ctx, sandbox, toolPort)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		places := make(chan struct{}, 16)
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			places <- struct{}{}
			serving.Go(func() {
				defer func() { <-places }()
				defer conn.Close()
				defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
				_ = json.NewEncoder(conn).Encode(b.answer(ctx, conn)) // The program may have gone.
			})
		}
	})
	return func() {
		cancel()
		_ = listener.Close()
		serving.Wait()
	}, nil
}

func (b *bridge) answer(ctx context.Context, conn net.Conn) map[string]any {
	result, err := b.call(ctx, conn)
	if err != nil {
		return map[string]any{"error": Shown(err)}
	}
	return map[string]any{"result": result}
}

func (b *bridge) call(ctx context.Context, conn net.Conn) (json.RawMessage, error) {
	line, err := bufio.NewReader(io.LimitReader(conn, MaxArguments)).ReadBytes('\n')
	if err != nil {
		// The program reads no answer until it has sent all.
		_, _ = io.Copy(io.Discard, io.LimitReader(conn, b.task.assistant.config.Limits.Memory))
		return nil, tooLargef("The arguments of a tool call are over the limit of %d KB.", MaxArguments>>10)
	}
	if b.calls.Add(1) > MaxCalls {
		return nil, tooLargef("A run may call tools %d times.", MaxCalls)
	}
	var request struct {
		Name      string
		Arguments json.RawMessage
	}
	if json.Unmarshal(line, &request) != nil {
		return nil, invalidf("A tool call takes a name and an object of arguments.")
	}
	b.watch.pause()
	defer b.watch.resume()
	return b.task.callTool(ctx, b.kit, request.Name, request.Arguments)
}

// stopwatch fires its timer when a run has used its time, which stands still while any of its tool calls is in progress.
type stopwatch struct {
	mu     sync.Mutex
	timer  *time.Timer
	left   time.Duration
	since  time.Time
	pauses int
}

func startStopwatch(limit time.Duration) *stopwatch {
	return &stopwatch{timer: time.NewTimer(limit), left: limit, since: time.Now()}
}

func (w *stopwatch) pause() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pauses++; w.pauses == 1 {
		w.timer.Stop()
		w.left -= time.Since(w.since)
	}
}

func (w *stopwatch) resume() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pauses--; w.pauses == 0 {
		w.since = time.Now()
		w.timer.Reset(w.left)
	}
}
