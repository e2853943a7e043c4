// Command sparkler is the server and its tools. It holds flags and wiring, one
// file per sub-command, and leaves every rule to the packages it calls.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

var commands []kong.Option

func register(name, help string, command any) bool {
	commands = append(commands, kong.DynamicCommand(name, help, "", command))
	return true
}

// exitCode ends the program with a status and no further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var root struct{}
	parsed := kong.Parse(&root, append(commands,
		kong.Name("sparkler"),
		kong.Description("A server for teaching programming."),
		kong.DefaultEnvars("SPARKLER"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)...)
	err := parsed.Run()
	stop()
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	parsed.FatalIfErrorf(err)
}
