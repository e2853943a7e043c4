package grader

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

// suiteDir holds what is compiled of a test file.
const suiteDir = harnessDir + "/suite"

// frameworks is the one list of them. The first of a language that fits a file runs it.
var frameworks = []*framework{pytest, unittest, nodeTest, jest, junit, catch2}

// framework says how one test framework's files are compiled and run.
type framework struct {
	recipe
	// fits, if not nil, says whether a file is of this framework.
	fits func(file exercises.File, all []exercises.File) bool
	plan func(suite) unitSteps
	// only, if not nil, returns the option that runs one case, for a framework
	// that reports too late to tell which of several has hung.
	only func(name string) string
	// memory is what the framework itself needs, beyond the exercise's limit.
	memory      int64
	slowToStart bool
	// fixedNames, if not nil, says whether a file spells out its cases' names, so that every run has the same.
	fixedNames func(source string) bool
}

// suite is one file of cases with all that it runs on.
type suite struct {
	*library
	kit  *kit
	file string
	// files are the teacher's: that one and its helpers.
	files []exercises.File
}

// unitSteps says how to run a suite.
type unitSteps struct {
	files             []vmm.File
	compile, run, env []string
	// refusal, if not empty, says why the program cannot be tested fairly.
	refusal string
}

func frameworkOf(language string, files []exercises.File, name string) (*framework, error) {
	i := slices.IndexFunc(files, func(f exercises.File) bool { return f.Name == name })
	if i < 0 {
		return nil, inputErrorf("the exercise has no unit test file %q", name)
	}
	for _, f := range frameworks {
		if f.language == language && (f.fits == nil || f.fits(files[i], files)) {
			return f, nil
		}
	}
	return nil, inputErrorf("there are no unit tests in %s", language)
}

// Room that a framework has, whatever the exercise's limits.
const (
	frameworkMemory    = 128 * vmm.MB
	frameworkProcesses = 32
)

func (f *framework) limits(own vmm.Limits) vmm.Limits {
	own.Memory = min(own.Memory+f.memory, compileLimits(own).Memory)
	own.Processes = max(own.Processes, frameworkProcesses)
	return own
}

var (
	pytestStyle = regexp.MustCompile(`(?m)^\s*(import|from) pytest\b|^(async )?def test|^class Test\w*(\(\))?:`)
	pytest      = &framework{
		recipe: recipe{
			id: "pytest", name: "pytest", language: "python", files: []string{"unit/sparkler_cases.py", "unit/run_pytest.py"},
			packages: map[string]string{apt: "python3-pytest", dnf: "python3-pytest", pacman: "python-pytest", apk: "py3-pytest", zypper: "python3-pytest"},
			advice:   "with pip where Python is not the system's",
		},
		fits: func(file exercises.File, all []exercises.File) bool {
			return pytestStyle.MatchString(file.Content) || slices.ContainsFunc(all, func(f exercises.File) bool { return f.Name == "conftest.py" })
		},
		plan: func(s suite) unitSteps {
			return unitSteps{run: []string{s.tools.program, harnessDir + "/run_pytest.py"}}
		},
		memory: frameworkMemory / 2, slowToStart: true,
	}
	unittest = &framework{
		recipe: recipe{language: "python", files: []string{"unit/sparkler_cases.py", "unit/run_unittest.py"}},
		plan: func(s suite) unitSteps {
			return unitSteps{run: []string{s.tools.program, harnessDir + "/run_unittest.py"}}
		},
	}
)

var (
	importsNodeTest = regexp.MustCompile(`["']node:test["']`)
	computesTitle   = regexp.MustCompile(`\.each\b|\b(test|it|describe)(\.\w+)*\s*\(\s*([^\s'"]|('(\\.|[^'\\])*'|"(\\.|[^"\\])*")\s*[^\s,])`)
	caseNumber      = regexp.MustCompile(` \(\d+\)$`)
	nodeTest        = &framework{
		recipe: recipe{language: "javascript", files: []string{"unit/cases.cjs", "unit/node_test.cjs"}},
		fits:   func(file exercises.File, _ []exercises.File) bool { return importsNodeTest.MatchString(file.Content) },
		plan: func(s suite) unitSteps {
			const reporter = harnessDir + "/node_test.cjs"
			options := []string{"--no-warnings", "--require", reporter, "--test-reporter", reporter, argument(s.file)}
			return unitSteps{run: append(s.node(s.limits.Memory), options...)}
		},
		only: func(name string) string {
			titles := strings.Split(name, " > ")
			own := titles[len(titles)-1]
			either := regexp.QuoteMeta(own) + "|" + regexp.QuoteMeta(caseNumber.ReplaceAllString(own, ""))
			return `--test-name-pattern=(^|>)\s*(` + strings.ReplaceAll(either, " ", `\s+`) + `)\s*$`
		},
	}
	jest = &framework{
		recipe: recipe{
			id: "jest", name: "Jest", language: "javascript",
			files:    []string{"unit/cases.cjs", "unit/run_jest.cjs", "unit/jest_environment.cjs", "unit/jest_transform.cjs"},
			packages: map[string]string{apt: "jest"},
			advice:   "with: sudo npm install -g jest @babel/plugin-transform-modules-commonjs@7",
		},
		plan: func(s suite) unitSteps {
			var names []string
			for _, f := range s.files {
				names = append(names, f.Name)
			}
			return unitSteps{
				run: slices.Concat(s.node(s.limits.Memory+frameworkMemory), []string{harnessDir + "/run_jest.cjs"}, s.kit.found),
				env: []string{"SPARKLER_TEST_FILES=" + strings.Join(names, ":"), "NODE_ENV=test"},
			}
		},
		memory: frameworkMemory, slowToStart: true,
		fixedNames: func(source string) bool { return !computesTitle.MatchString(source) },
	}
)

// node returns the command that starts Node, up to its script.
func (l *library) node(memory int64) []string {
	return []string{l.tools.program, nodeHeap(memory), "--require", nodeStreamsPath}
}

var (
	catchInclude     = regexp.MustCompile(`(?m)^\s*#\s*include\s*(?:"([\w/]*catch(?:_amalgamated)?\.hpp)"|<(catch\.hpp|catch2/[\w/]+\.hpp)>)`)
	computesCaseName = regexp.MustCompile(`(TEST_CASE|SCENARIO)\s*\(\s*([^\s"]|"(\\.|[^"\\])*"\s*[^\s,)])`)
	redefinesCatch   = regexp.MustCompile(`(?m)^\s*#\s*(?:define|undef)\s+((?:REQUIRE|CHECK|SECTION|TEST_CASE|INTERNAL_CATCH|Decomposer)\w*)`)
	catch2           = &framework{
		recipe: recipe{
			id: "catch2", name: "Catch2", language: "cpp", files: []string{"unit/catch_guard.hpp"},
			packages: map[string]string{apt: "catch2", dnf: "catch-devel", pacman: "catch2", apk: "catch2-3", zypper: "Catch2-devel"},
			advice:   "under /usr/local from its source",
			source:   "unit/catch_main.cpp", product: "catch_main.o",
			compile: func(empty *build, found []string) []string {
				options, _ := catchOptions(found[0])
				return slices.Concat(upTo(empty.compile, "-o"), options, []string{"-c", "-o", harnessDir + "/catch_main.o", harnessDir + "/catch_main.cpp"})
			},
			speedUp: &speedUp{
				source: "unit/catch_guard.hpp", product: harnessDir + "/catch_guard.hpp.gch",
				command: func(empty *build, found []string) []string {
					options, _ := catchOptions(found[0])
					return slices.Concat(upTo(empty.compile, "-o"), options, []string{"-x", "c++-header", harnessDir + "/catch_guard.hpp"})
				},
			},
		},
		plan: planCatch, fixedNames: func(source string) bool { return !computesCaseName.MatchString(source) },
	}
)

// catchOptions tells version 3, which is a library, from 2 by the header that was found.
func catchOptions(header string) (compile, link []string) {
	if path.Base(header) == "catch.hpp" {
		return []string{fmt.Sprintf("-DSPARKLER_CATCH2=%q", header)}, nil
	}
	return []string{"-DSPARKLER_CATCH3"}, []string{"-lCatch2"}
}

func planCatch(s suite) unitSteps {
	const program = suiteDir + "/cases"
	options, libraries := catchOptions(s.kit.found[0])
	steps := unitSteps{run: slices.Concat(upTo(s.run, nativeProgram), []string{program})}
	// The compiler makes no folder for its output.
	steps.files = append([]vmm.File{{Path: program}}, s.kit.speedUp...)
	included := includedFiles(&build{sources: slices.Concat(s.files, s.sources)})
	args := append(options, "-include", harnessDir+"/catch_guard.hpp", "-idirafter", suiteDir+"/include")
	for _, f := range s.files {
		if cpp.isSource(f.Name) && !included[f.Name] {
			args = append(args, argument(f.Name))
		}
		// The guard has brought Catch2 in, so a name that this version lacks may be empty.
		for _, match := range catchInclude.FindAllStringSubmatch(f.Content, -1) {
			steps.files = append(steps.files, vmm.File{Path: path.Join(suiteDir, "include", match[1]+match[2])})
		}
	}
	for _, f := range s.sources {
		if match := redefinesCatch.FindStringSubmatch(f.Content); match != nil && included[f.Name] {
			steps.refusal = fmt.Sprintf("%s changes the macro %s, whose name belongs to the test framework.", f.Name, match[1])
		}
	}
	steps.compile = s.link(program, included, slices.Concat(args, []string{harnessDir + "/catch_main.o"}, libraries)...)
	return steps
}
