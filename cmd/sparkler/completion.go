package main

import (
	"cmp"
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

var _ = register("completion", "Print the script that completes commands and flags in a shell.", &completionCmd{})

// completeWord is the first argument with which those scripts ask for choices.
const completeWord = "__complete"

//go:embed completion
var completionScripts embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c completionCmd) Run() error {
	script, err := completionScripts.ReadFile("completion/sparkler." + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// complete returns what the last of words may become, a line for each with any
// help after a tab. With none, the shell offers files.
func complete(root *kong.Node, words []string) string {
	if len(words) == 0 {
		return ""
	}
	typed := words[len(words)-1]
	at := follow(root, words[:len(words)-1])
	var lines strings.Builder
	offer := func(choice, help string) {
		if strings.HasPrefix(choice, typed) {
			lines.WriteString(choice + "\t" + strings.Join(strings.Fields(help), " ") + "\n")
		}
	}
	offerValues := func(prefix string, value *kong.Value) {
		if value.Enum != "" {
			for _, choice := range value.EnumSlice() {
				offer(prefix+choice, "")
			}
		}
	}
	switch name, _, joined := strings.Cut(typed, "="); {
	case at.pending != nil:
		typed = strings.TrimPrefix(typed, "=")
		offerValues("", at.pending.Value)
	case joined:
		if flag := findFlag(at.command, name); flag != nil {
			offerValues(name+"=", flag.Value)
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range flagsOf(at.command) {
			offer("--"+flag.Name, flag.Help)
			if flag.Tag.Negatable != "" {
				offer("--no-"+flag.Name, "")
			}
		}
	case at.arguments < len(at.command.Positional):
		offerValues("", at.command.Positional[at.arguments])
	default:
		for _, child := range at.command.Children {
			if !child.Hidden {
				offer(child.Name, child.Help)
			}
		}
	}
	return lines.String()
}

// position is where some words lead in the tree of commands.
type position struct {
	command   *kong.Node
	arguments int
	// pending is a flag that still needs its value.
	pending *kong.Flag
}

func follow(root *kong.Node, words []string) position {
	at := position{command: root}
	for _, word := range words {
		child := slices.IndexFunc(at.command.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case word == "=": // Bash makes a word of it.
		case at.pending != nil:
			at.pending = nil
		case strings.HasPrefix(word, "-"):
			if flag := findFlag(at.command, word); flag != nil && !flag.IsBool() {
				at.pending = flag
			}
		case child >= 0:
			at.command = at.command.Children[child]
		default:
			at.arguments++
		}
	}
	return at
}

func findFlag(command *kong.Node, word string) *kong.Flag {
	for _, flag := range flagsOf(command) {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

// flagsOf includes those of the sub-command that runs when none is named.
func flagsOf(command *kong.Node) []*kong.Flag {
	return slices.Concat(cmp.Or(command.DefaultCmd, command).AllFlags(true)...)
}
