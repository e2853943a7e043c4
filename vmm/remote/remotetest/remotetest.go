// Package remotetest puts a real back end at the far end of a real NATS, for tests.
package remotetest

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
)

// Backend returns a remote back end whose sandboxes are those of far, and their Lender.
func Backend(t testing.TB, far vmm.Backend, sizes pool.Config) (*remote.Backend, *remote.Lender) {
	t.Helper()
	log, data := slog.New(slog.DiscardHandler), t.TempDir()
	server, _, err := bus.Embed("127.0.0.1:0", data, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	worker, err := bus.JoinBeside(data, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(worker.Close)
	sandboxes := pool.New(far, sizes)
	t.Cleanup(sandboxes.Close)
	lender := remote.NewLender(sandboxes)
	stop, err := remote.Listen(worker.Conn, "lend", func(link *remote.Link) { lender.Lend(link) })
	if err = errors.Join(err, worker.Flush()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	t.Cleanup(lender.Close)
	host := remote.Host{Name: "worker", Dial: func(ctx context.Context) (io.ReadWriteCloser, error) {
		return remote.Dial(ctx, server.Conn, "lend", vmm.Scale(time.Minute))
	}}
	return &remote.Backend{Hosts: func(context.Context) []remote.Host { return []remote.Host{host} }, Fits: far.Fit, Kind: far.Isolation()}, lender
}
