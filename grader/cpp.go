package grader

import (
	"regexp"
	"slices"
)

const cppStandard = "-std=gnu++17"

var cpp = &language{
	id: "cpp", name: "C++",
	sources:  []string{".cpp", ".cc", ".cxx"},
	headers:  []string{".h", ".hpp", ".hh", ".hxx", ".tpp"},
	packages: map[string]string{apt: "g++", dnf: "gcc-c++", pacman: "gcc", apk: "build-base", zypper: "gcc-c++"},
	image:    toolchain{program: "/usr/bin/g++", version: known("14"), linker: imageLinker},
	find:     findGCC("g++"),
	plan:     planCpp,
	hasten:   hastenNative, saysTheSame: nativeSaysTheSame, products: namedOutput,
	outOfMemory: regexp.MustCompile(`terminate called after throwing an instance of 'std::bad_alloc'`).MatchString,
}

var (
	placedError   = regexp.MustCompile(`:\d+:\d+: (fatal )?error: `)
	missingHeader = regexp.MustCompile(`(?m)^\S+ note: .* is defined in header \S<(\w+)>`)
)

// planCpp lets a contest's program, or a checker, be one for another compiler: an older one,
// whose headers included more of each other, or a later C++. That cannot be the first choice,
// since beside "using namespace std" its new names clash with such variables as numbers.
func planCpp(b *build) {
	planNative(b, cppStandard, ".c")
	command := b.optimise.compile
	at := slices.Index(command, cppStandard)
	b.optimise.fallbacks = func(errors string) (commands [][]string) {
		var headers []string
		for _, match := range missingHeader.FindAllStringSubmatch(errors, -1) {
			headers = append(headers, "-include", match[1])
		}
		if len(headers) > 0 {
			commands = append(commands, slices.Concat(command[:at], headers, command[at:]))
		}
		// Neither the linker's errors nor a limit would go away.
		if placedError.MatchString(errors) && !b.tools.before(11, 0) {
			commands = append(commands, slices.Concat(command[:at], []string{"-std=gnu++2b"}, command[at+1:]))
		}
		return commands
	}
}
