package grader

import (
	"regexp"
	"slices"
)

const cppStandard = "-std=gnu++17"

var cpp = &language{
	id: "cpp", name: "C++",
	sources:     []string{".cpp", ".cc", ".cxx"},
	headers:     []string{".h", ".hpp", ".hh", ".hxx", ".tpp"},
	packages:    map[string]string{apt: "g++", dnf: "gcc-c++", pacman: "gcc", apk: "build-base", zypper: "gcc-c++"},
	image:       toolchain{program: "/usr/bin/g++", version: known("14")},
	find:        findGCC("g++"),
	plan:        planCpp,
	outOfMemory: regexp.MustCompile(`terminate called after throwing an instance of 'std::bad_alloc'`).MatchString,
}

// planCpp lets a contest's program, or a checker, be in a later C++. That cannot be the first
// choice: beside "using namespace std", its new names clash with such variables as numbers.
func planCpp(b *build) {
	planNative(b, cppStandard, ".c")
	if fast := b.optimise; !b.tools.before(11, 0) {
		fast.fallback = slices.Clone(fast.compile)
		fast.fallback[slices.Index(fast.fallback, cppStandard)] = "-std=gnu++2b"
	}
}
