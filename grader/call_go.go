package grader

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

const (
	// goLibraryPath is what call.go imports the student's package as.
	goLibraryPath = "program"
	goTable       = harnessDir + "/functions.go"
)

// goFunction is one that the entry file's package declares.
type goFunction struct {
	// value is the expression for it, or "" if it is generic.
	value       string
	declaration string
}

// planGoCalls compiles the program as a package with a table of its functions,
// and links the harness to that. No test has a say in any of it.
func planGoCalls(l *library, _ bool) {
	folders, module := readGoPackages(l.build)
	start := folders[path.Dir(l.main)]
	if start == nil {
		l.compile, l.unrunnable = nil, fmt.Sprintf("There is no %s to find the function in.", l.usualMain)
		return
	}
	functions := goFunctions(l.sources, start.files)
	table := fmt.Sprintf("package %s\nvar SparklerFunctions = map[string]interface{}{\n", cmp.Or(start.name, "main"))
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		if value := functions[name].value; value != "" {
			table += fmt.Sprintf("%q: %s,\n", name, value)
		}
	}
	source := harnessFile("call/call.go")
	l.files = append(l.files, source, vmm.File{Path: goTable, Data: []byte(table + "}\n")})
	start.files = append(start.files, goTable)
	own, _ := readGoPackages(&build{language: l.language, sources: []exercises.File{{Name: "call.go", Content: string(source.Data)}}})
	own["."].files = []string{source.Path}
	linkGo(l.build, own["."], func(importPath string) *goPackage {
		if importPath == goLibraryPath {
			return start
		}
		return inModule(folders, module, importPath)
	})
	l.goFunctions = functions
}

func goHarness(l *library, name string) harness {
	switch f, found := l.goFunctions[name]; {
	case !found:
		return harness{refusal: missingFunction(name, slices.Sorted(maps.Keys(l.goFunctions)))}
	case f.value == "":
		return harness{refusal: ending{verdict: RuntimeError, message: name + " cannot be called by the test, because it is generic."}}
	default:
		return harness{run: l.run, declaration: f.declaration}
	}
}

// goFunctions returns by name those of the files that the compiler is given. A method is Type.Method, of a zero value.
func goFunctions(sources []exercises.File, given []string) map[string]goFunction {
	functions := map[string]goFunction{}
	for _, f := range sources {
		if !slices.Contains(given, argument(f.Name)) {
			continue
		}
		// The compiler will report what is wrong with the file.
		set := token.NewFileSet()
		file, err := parser.ParseFile(set, f.Name, f.Content, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, declaration := range file.Decls {
			d, isFunction := declaration.(*ast.FuncDecl)
			if !isFunction || d.Name.Name == "_" || d.Name.Name == "init" && d.Recv == nil {
				continue
			}
			name, value := d.Name.Name, d.Name.Name
			if d.Recv != nil {
				receiver := receiverName(d.Recv)
				if receiver == "" {
					continue
				}
				name, value = receiver+"."+name, fmt.Sprintf("(&struct{ v %s }{}).v.%s", receiver, name)
			}
			if d.Type.TypeParams != nil {
				value = ""
			}
			text := f.Content[set.Position(d.Name.Pos()).Offset:set.Position(d.Type.Params.End()).Offset]
			functions[name] = goFunction{value: value, declaration: strings.Join(strings.Fields(text), " ")}
		}
	}
	return functions
}

// receiverName is "" for a generic type.
func receiverName(receiver *ast.FieldList) string {
	if len(receiver.List) != 1 {
		return ""
	}
	of := receiver.List[0].Type
	if pointer, ok := of.(*ast.StarExpr); ok {
		of = pointer.X
	}
	if name, ok := of.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}
