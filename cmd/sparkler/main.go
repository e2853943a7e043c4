// Command sparkler is the server and its tools. It holds flags and wiring, one
// file per sub-command, and leaves every rule to the packages it calls.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"sparkler/grader"
)

var commands []kong.Option

// addedPackages are the Debian packages of the languages that --languages adds.
var addedPackages []string

func register(name, help string, command any) bool {
	commands = append(commands, kong.DynamicCommand(name, help, "", command))
	return true
}

// exitCode ends the program with a status and no further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	ctx := untilSignal()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var root struct {
		Languages string           `placeholder:"DIR" help:"A folder of files that each describe a further language."`
		Version   kong.VersionFlag `env:"-" help:"Print the version."`
	}
	parser := kong.Must(&root, append(commands,
		kong.Name("sparkler"),
		kong.Description("A server for teaching programming."),
		kong.Vars{"version": versionLine()},
		kong.DefaultEnvars("SPARKLER"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)...)
	if os.Args[1] == completeWord {
		fmt.Print(complete(parser.Model.Node, os.Args[2:]))
		return
	}
	parsed, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if root.Languages != "" {
		addedPackages, err = grader.AddLanguages(root.Languages)
	}
	if err == nil {
		err = parsed.Run()
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	parsed.FatalIfErrorf(err)
}
