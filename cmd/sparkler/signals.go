package main

import (
	"context"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// sameSignal is how soon a repeat counts as the first signal again: wrappers
// such as timeout signal both the program and its process group.
const sameSignal = 100 * time.Millisecond

// untilSignal returns a context that the first SIGINT or SIGTERM ends. A second
// ends the program at once, which loses as little as a crash does.
func untilSignal() context.Context {
	ctx, stop := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		first := time.Now()
		stop()
		for again := range signals {
			if time.Since(first) > sameSignal {
				os.Exit(128 + int(again.(syscall.Signal)))
			}
		}
	}()
	return ctx
}

// tellSystemd sends a state such as READY=1 to the service manager, if one started this program.
func tellSystemd(ctx context.Context, state string) error {
	address := os.Getenv("NOTIFY_SOCKET")
	if address == "" {
		return nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unixgram", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Write([]byte(state))
	return err
}
