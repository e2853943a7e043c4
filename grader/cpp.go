package grader

import "regexp"

var cpp = &language{
	id: "cpp", name: "C++",
	sources:     []string{".cpp", ".cc", ".cxx"},
	headers:     []string{".h", ".hpp", ".hh", ".hxx", ".tpp"},
	packages:    map[string]string{apt: "g++", dnf: "gcc-c++", pacman: "gcc", apk: "build-base", zypper: "gcc-c++"},
	image:       toolchain{program: "/usr/bin/g++", version: known("14")},
	find:        findGCC("g++"),
	plan:        func(b *build) { planNative(b, "-std=gnu++17", ".c") },
	outOfMemory: regexp.MustCompile(`terminate called after throwing an instance of 'std::bad_alloc'`).MatchString,
}
