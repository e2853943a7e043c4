package grader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	notCode    = regexp.MustCompile(`(?ms)//[^\n]*|/\*.*?\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|^[ \t]*#(\\\n|[^\n])*`)
	definition = regexp.MustCompile(`([\pL\w:]+)\s*\(((?:[^(){};]|\([^(){};]*\)|\{\s*\})*)\)\s*(?:noexcept\s*|->[^{};()]*)*\{`)
)

// nativeFunction is a definition, as far as its text tells. The compiler has the last word.
type nativeFunction struct{ file, result, name, parameters string }

func (f nativeFunction) String() string {
	return strings.Join(strings.Fields(f.name+"("+f.parameters+")"), " ")
}

// nativeFunctions lists what the program defines, with the entry file's first.
func (l *library) nativeFunctions() []nativeFunction {
	var found []nativeFunction
	for _, f := range l.sources {
		if !IsSource(l.language.id, f.Name) {
			continue
		}
		code := notCode.ReplaceAllString(f.Content, " ")
		var own []nativeFunction
		for _, at := range definition.FindAllStringSubmatchIndex(code, -1) {
			before := code[max(at[0]-200, 0):at[0]]
			own = append(own, nativeFunction{f.Name, before[strings.LastIndexAny(before, ";{}")+1:], code[at[2]:at[3]], code[at[4]:at[5]]})
		}
		if f.Name == l.main {
			found, own = own, found
		}
		found = append(found, own...)
	}
	return found
}

// glueNative includes the files that define the functions, so that static ones
// are in reach, and then the main that body makes of their definitions.
func glueNative(l *library, functions []string, program, source string, options []string, body func([]nativeFunction) string) callGlue {
	all := l.nativeFunctions()
	glue := callGlue{declarations: map[string]string{}, run: append(upTo(l.run, nativeProgram), program)}
	included := includedFiles(l.build)
	var text strings.Builder
	var called []nativeFunction
	var files []string
	for _, name := range functions {
		i := slices.IndexFunc(all, func(f nativeFunction) bool { return unqualified(f.name) == unqualified(name) })
		if i < 0 {
			var others []string
			for _, f := range all {
				others = append(others, f.name)
			}
			return callGlue{refusal: missingFunction(name, others)}
		}
		f := all[i]
		f.name = name
		called, glue.declarations[name] = append(called, f), f.String()
		if f.file = l.includer(f.file); !slices.Contains(files, f.file) {
			files, included[f.file] = append(files, f.file), true
			fmt.Fprintf(&text, "#include \"%s/%s\"\n", vmm.WorkDir, f.file)
		}
	}
	glue.files = []vmm.File{{Path: source, Data: []byte(text.String() + body(called))}}
	glue.compile = l.link(program, included, append(options, source)...)
	return glue
}

// includer returns a compiled file that includes name, or else name itself.
func (l *library) includer(name string) string {
	for _, f := range l.sources {
		if slices.Contains(l.units, f.Name) && includedFiles(&build{sources: []exercises.File{f}})[name] {
			return f.Name
		}
	}
	return name
}

func glueCpp(l *library, functions []string, program string) callGlue {
	options := []string{"-include", harnessDir + "/call.hpp"}
	return glueNative(l, functions, program, program+".cpp", options, func(called []nativeFunction) string {
		// Some programs define int as long long.
		text := "extern \"C\" signed __wrap_main(signed, char** arguments) {\nsparkler::start(arguments[1]);\n"
		for _, f := range called {
			text += fmt.Sprintf("if (sparkler::function == %q) sparkler::call(&::%s);\n", f.name, strings.ReplaceAll(f.name, ".", "::"))
		}
		return text + "return 1;\n}\n"
	})
}

func glueC(l *library, functions []string, program string) callGlue {
	options := []string{"-Werror=incompatible-pointer-types", "-Werror=int-conversion", harnessDir + "/call.c"}
	return glueNative(l, functions, program, program+".c", options, func(called []nativeFunction) string {
		text := "#include \"call.h\"\nsigned __wrap_main(signed sparkler_argc, char **sparkler_argv) {\nsparkler_start(sparkler_argv[1]);\n"
		for _, f := range called {
			text += fmt.Sprintf("if (sparkler_is(%q)) {\n%s}\n", f.name, cCall(f))
		}
		return text + "return 1;\n}\n"
	})
}

var (
	cNoise = regexp.MustCompile(`\b(const|volatile|restrict|register|static|inline|extern)\b|\*|\[[^\]]*\]`)
	cVoid  = regexp.MustCompile(`^\s*(void)?\s*$`)
)

// cValue is a variable of the type that a declaration has, with the macros of call.h that fill and report it.
type cValue struct{ declare, get, put string }

func newCValue(declaration, variable string) cValue {
	words := strings.Fields(cNoise.ReplaceAllString(declaration, " "))
	if len(words) > 1 {
		words = words[:len(words)-1]
	}
	base, depth := strings.Join(words, " "), strings.Count(declaration, "*")+strings.Count(declaration, "[")
	v := cValue{declare: base + " " + strings.Repeat("*", depth) + variable + ";\n", get: "SPARKLER_GET", put: "SPARKLER_PUT"}
	if base == "char" && depth > 0 {
		v.get, v.put, depth = v.get+"_STRING", v.put+"_STRING", depth-1
	}
	if depth == 0 {
		v.get, v.put = v.get+"("+variable+");\n", v.put+"("+variable+");\n"
		return v
	}
	v.declare += "long " + variable + "_count;\n"
	array := "%[1]s_ARRAY(%[2]s, %[2]s_count, %[3]s);\n"
	v.get, v.put = fmt.Sprintf(array, "SPARKLER_GET", variable, v.get), fmt.Sprintf(array, "SPARKLER_PUT", variable, v.put)
	return v
}

// cCall writes the statements that call a function. C cannot tell its types, so they come from its text.
func cCall(f nativeFunction) string {
	var parameters, names []string
	if !cVoid.MatchString(f.parameters) {
		parameters = strings.Split(f.parameters, ",")
	}
	before := fmt.Sprintf("sparkler_require(sparkler_count() == %d);\n", len(parameters))
	after := "sparkler_put(\"l\", sparkler_leaves());\n"
	for i, parameter := range parameters {
		names = append(names, fmt.Sprintf("sparkler_%d", i))
		v := newCValue(parameter, names[i])
		before += v.declare + v.get
		after += fmt.Sprintf("if (sparkler_leaves() > %d) %s", i, v.put)
		if strings.Count(parameter, "*")+strings.Count(parameter, "[") > 1 {
			// char ** does not convert to const char **.
			names[i] = "(void *)" + names[i]
		}
	}
	call := f.name + "(" + strings.Join(names, ", ") + ")"
	report := "sparkler_put(\"v\", -1);\n"
	if isPointer := strings.Contains(f.result, "*"); isPointer || !slices.Contains(strings.Fields(f.result), "void") {
		call = "__auto_type sparkler_result = " + call
		if report = "SPARKLER_PUT(sparkler_result);\n"; isPointer {
			report = "SPARKLER_PUT_STRING(sparkler_result);\n"
		}
	}
	return before + "sparkler_calling();\n" + call + ";\nsparkler_returned();\n" + report + after + "sparkler_finish();\n"
}
