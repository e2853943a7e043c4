package grader

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sparkler/vmm"
)

// linkers are faster than the usual one, each with the oldest GCC that can use it and its options.
// On a small program gold is the fastest, as the others take longer to start.
var linkers = []struct {
	name    string
	since   int
	options []string
}{
	// The usual linker warns of an executable stack unasked.
	{"gold", 5, []string{"-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,--warn-execstack,--section-ordering-file=" + sectionOrder.Path}},
	{"mold", 12, []string{"-fuse-ld=mold", "-fno-use-linker-plugin", "-Wl,--warn-execstack,--no-fork,--no-threads"}},
	{"lld", 9, []string{"-fuse-ld=lld", "-fno-use-linker-plugin", "-Wl,--threads=1"}},
}

// sectionOrder has gold put a program's variables after its copies of the libraries', as the usual
// linker does. Otherwise a global array that is a little too short would overwrite cin and cout.
var sectionOrder = vmm.File{Path: vmm.BuildDir + "/section-order", Data: []byte(".bss*\n")}

// imageLinkerPackage gives a microVM image the linker of imageLinker.
const imageLinkerPackage = "binutils-gold"

func imageLinker() []string { return linkers[0].options }

// findLinker returns the options for the fastest linker beside a GCC.
func findLinker(t toolchain) []string {
	for _, l := range linkers {
		if isExecutable(filepath.Join(filepath.Dir(t.program), "ld."+l.name)) && !t.before(l.since, 0) {
			return l.options
		}
	}
	return nil
}

// precompiledHeader is one header as one set of options compiles it.
type precompiledHeader struct {
	*premade
	header    string
	optimised bool
}

// callHeader is the harness of function tests, which comes before the student's first line.
const callHeader = "call.hpp"

var precompiledHeaders = func() (list []precompiledHeader) {
	for _, h := range []struct{ name, header string }{{"all", "bits/stdc++.h"}, {"iostream", "iostream"}, {"call", callHeader}} {
		for _, optimised := range []bool{false, true} {
			p := &premade{name: "cpp-plain-" + h.name, language: "cpp", script: "header.sh"}
			if optimised {
				p.name = "cpp-optimised-" + h.name
			}
			if h.header == callHeader {
				p.files = []string{"call/" + callHeader}
			}
			p.words = func(t toolchain) []string {
				return append([]string{h.header}, nativeCompiler(t, cppStandard, optimised)...)
			}
			list = append(list, precompiledHeader{p, h.header, optimised})
		}
	}
	return list
}()

// firstInclude matches a source that has only comments before its first #include.
var firstInclude = regexp.MustCompile(`\A(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*[<"]([^>"\n]*)`)

// leadingHeaders returns the headers that the files on a command line begin with. It returns none if
// one begins otherwise, since a macro or a pragma may change what a header means.
func leadingHeaders(b *build, command []string) (headers []string) {
	for _, f := range b.sources {
		if !slices.Contains(command, argument(f.Name)) || !strings.Contains(f.Content, "include") {
			continue
		}
		match := firstInclude.FindStringSubmatch(f.Content)
		if match == nil {
			return nil
		}
		headers = append(headers, match[1])
	}
	return headers
}

// hastenNative adds precompiled headers and a fast linker to a compiler's command.
func hastenNative(b *build, cmd *vmm.Command) {
	if cmd.Args[0] == b.stdbuf {
		skipStdbuf(b, cmd)
	}
	if cmd.Args[0] != b.tools.program {
		return
	}
	args := slices.Clone(cmd.Args)
	forced := slices.Index(args, "-include") + 1
	leading := leadingHeaders(b, args)
	for _, h := range precompiledHeaders {
		if b.language.id != h.language {
			break
		}
		compiler := nativeCompiler(b.tools, cppStandard, h.optimised)
		if len(args) <= len(compiler) || !slices.Equal(args[:len(compiler)], compiler) {
			continue
		}
		if forced > 0 && args[forced] == harnessDir+"/"+h.header {
			if folder := b.grader.premade(h.premade); folder != "" {
				args[forced] = folder + "/" + h.header
			}
		} else if forced == 0 && h.header != callHeader && slices.Contains(leading, h.header) {
			if folder := b.grader.premade(h.premade); folder != "" {
				args = append(args, "-isystem", folder)
			}
		}
	}
	if b.tools.linker != nil && !slices.Contains(args, "-fsyntax-only") {
		args = append(args, b.tools.linker()...)
	}
	cmd.Args = args
}

var systemLibrary = regexp.MustCompile(`^/usr/[\w/-]+\.so$`)

// skipStdbuf sets what stdbuf would, which saves a process as costly as a small program.
func skipStdbuf(b *build, cmd *vmm.Command) {
	library := b.grader.config.Toolchains.stdbufLibrary
	if library == nil || len(cmd.Args) < 3 || !systemLibrary.MatchString(library()) {
		return
	}
	if mode, ok := strings.CutPrefix(cmd.Args[1], "-o"); ok {
		cmd.Args, cmd.Env = cmd.Args[2:], append(slices.Clip(cmd.Env), "_STDBUF_O="+mode, "LD_PRELOAD="+library())
	}
}

var (
	// ownMessage is a line that the compiler proper says of a file in the working folder, or quotes from it.
	ownMessage = regexp.MustCompile(`^( |[^/\s:][^:]*:(\d+:\d+: | (In|At) )|In file included from [^/]|compilation terminated)`)
	// headersMatter finds the messages that rest on where the headers came from, or on the order of the names in them.
	headersMatter = regexp.MustCompile(`note: |did you mean|included from| from /|internal compiler error`)
)

// nativeSaysTheSame reports whether the plain command would have said just what the fast one did.
func nativeSaysTheSame(b *build, fast []string, exit vmm.Exit, output string) bool {
	isPrecompiled := b.grader.isPremadeIn(fast)
	// After an error in a source, no linker runs.
	if inSource := placedError.MatchString(output); exit.Code != 0 && (!inSource || !isPrecompiled) {
		return inSource
	}
	for line := range strings.Lines(output) {
		if !ownMessage.MatchString(line) {
			return false
		}
	}
	return !isPrecompiled || !headersMatter.MatchString(output)
}
