package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"sparkler/classroom/logs"
)

// logFlags belong to every command that keeps running.
type logFlags struct {
	LogFormat string `group:"The log, on standard error" enum:"text,json" default:"text" help:"The form of each line: text or json."`
	LogLevel  string `group:"The log, on standard error" enum:"auto,debug,info,warn,error" default:"auto" help:"The least that is logged: debug, info, warn or error. auto is info, but on a terminal without a line for each request."`
}

// openLog returns the log, and a function that writes what is left of it.
func (f logFlags) openLog() (log *slog.Logger, flush func()) {
	options := logs.Options{JSON: f.LogFormat == "json"}
	if options.Level.UnmarshalText([]byte(f.LogLevel)) != nil {
		_, notTerminal := unix.IoctlGetTermios(unix.Stderr, unix.TCGETS)
		options.Terse = notTerminal == nil
	}
	// Otherwise the program would end with the log's reader. An ignored signal would be inherited by sandboxes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	spool := logs.NewSpool(os.Stderr, func(lines int) {
		log.Error(fmt.Sprintf("%d lines were dropped, because the log was read too slowly", lines))
	})
	log = logs.New(spool, options)
	slog.SetDefault(log)
	return log, spool.Close
}
