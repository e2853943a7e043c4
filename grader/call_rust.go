package grader

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	rustNotCode  = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|'\\?"'|"(\\.|[^"\\])*"`)
	rustFunction = regexp.MustCompile(`\bfn\s+(([\pL\w]+)\s*(?:<[^{;]*?>\s*)?(?:\((?:[^()]|\([^()]*\))*\))?)`)
)

// planRustCalls leaves compiling until the functions are known.
func planRustCalls(l *library, optimize bool) {
	if l.main == "" {
		l.unrunnable = fmt.Sprintf("There is no %s to find the function in.", l.usualMain)
		return
	}
	if l.compiler = upTo(l.compile, "-o"); optimize {
		l.compiler = append(l.compiler, "-O")
	}
	l.compile = nil
	l.check = append(slices.Clone(l.compiler), "--crate-type=lib", "--emit=metadata", "-A", "dead_code", "-o", harnessDir+"/checked", argument(l.main))
}

// glueRust makes the harness a module of a copy of the entry file, so that private
// functions are in reach. The copy has the same lines, and lies where its modules are found.
func glueRust(l *library, functions []string, program string) callGlue {
	declared := map[string]string{}
	for _, f := range l.sources {
		if !l.language.isSource(f.Name) {
			continue
		}
		for _, found := range rustFunction.FindAllStringSubmatch(rustNotCode.ReplaceAllString(f.Content, " "), -1) {
			if declared[found[2]] == "" || f.Name == l.main {
				declared[found[2]] = strings.Join(strings.Fields(found[1]), " ")
			}
		}
	}
	glue := callGlue{declarations: map[string]string{}, run: []string{program}}
	var calls string
	for _, name := range functions {
		if glue.declarations[name] = declared[unqualified(name)]; glue.declarations[name] == "" {
			return callGlue{refusal: missingFunction(name, slices.Sorted(maps.Keys(declared)))}
		}
		calls += fmt.Sprintf("if request.function == %q { (&call(crate::%s, &mut request)).finish(&request) }\n", name, strings.ReplaceAll(name, ".", "::"))
	}
	entry := l.sources[slices.IndexFunc(l.sources, func(f exercises.File) bool { return f.Name == l.main })].Content
	if strings.HasPrefix(entry, "#!/") {
		entry = "// " + entry
	}
	// No file of a student's has a name that starts with @.
	twin := path.Join(vmm.WorkDir, path.Dir(l.main), "@call.rs")
	glue.files = []vmm.File{{Path: twin, Data: fmt.Appendf(nil, string(harnessFile("call/glue.rs.txt").Data), entry, harnessDir+"/call.rs", calls)}}
	glue.compile = slices.Concat(l.compiler, []string{
		"--cap-lints=allow", "--remap-path-prefix=" + vmm.WorkDir + "=", "--remap-path-prefix=" + twin + "=" + l.main, "-o", program, twin,
	})
	return glue
}
