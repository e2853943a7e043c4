package exercises

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	defaultPoints = 1
	inputSuffix   = ".in"
	outputSuffix  = ".out"
)

var testKeys = slices.Concat([]string{"name", "input", "expected_output", "file", "points", "hidden"}, furtherKeys, generatorKeys, callKeys, unitKeys, cellKeys)

// pair is a test's two files in the tests folder.
type pair struct {
	in, out string
	// parts are the further files whose paths start with stem.
	stem  string
	parts []string
	// texts holds in and out once they are read, since several tests may share them.
	texts map[string]string
	// usedOn is the line of the test_cases entry that took it, or 0.
	usedOn int
}

// noTests stands for the list of tests in an exercise that staff mark by hand.
const noTests = "none"

// tests returns the entries of test_cases, then the pairs that none of them took.
func (f *fields) tests(e *Exercise, parts folder) []Test {
	before := len(f.problems)
	if parts.tests == "" {
		f.reportMisspelt(parts, testsDir)
	}
	pairs := f.findPairs(e, parts.tests)

	var tests []Test
	lines := map[string]int{}
	var listed []*yaml.Node
	untested := f.has("test_cases") && f.values["test_cases"].Kind == yaml.ScalarNode && strings.EqualFold(f.values["test_cases"].Value, noTests)
	if !untested {
		listed = f.items("test_cases", maxTests)
	}
	for i, item := range listed {
		t, ok := f.test(e, item, i+1, pairs)
		if !ok {
			continue
		}
		if first, taken := lines[t.Name]; taken {
			f.report(f.manifest, item.Line, "the test on line %d is named %s too; give each test its own name", first, quote(t.Name))
		}
		lines[t.Name] = item.Line
		tests = append(tests, t)
	}
	// A faulty entry may have been meant to take any pair.
	sound := len(f.problems) == before
	for _, name := range slices.SortedFunc(maps.Keys(pairs), compareNatural) {
		p := pairs[name]
		if p.usedOn > 0 {
			continue
		}
		if line, taken := lines[name]; taken && sound {
			f.report(f.manifest, line, "test %s is given twice, here and in %s/; keep one", quote(name), testsDir)
		}
		t := Test{Name: name, Points: defaultPoints}
		f.readPair(e, p, &t)
		if fault := e.testFault(t); fault != "" {
			f.report(cmp.Or(p.out, p.stem), 0, "%s", fault)
		}
		tests = append(tests, t)
	}
	tests = f.addUnitFiles(e, parts.tests, tests, lines)

	switch {
	case len(tests) > maxTests:
		f.fail("test_cases", "the exercise has %d tests; the limit is %d", len(tests), maxTests)
	case len(f.problems) > before || f.suggested["test_cases"]:
	case untested && len(tests) > 0:
		f.fail("test_cases", "test_cases is %s, but %s/ holds tests; remove one or the other", noTests, testsDir)
	case untested:
		f.checkGroups(e.Groups, tests)
	case len(tests) == 0:
		f.fail("test_cases", "the exercise has no tests; list them under test_cases, or put NAME.in and NAME.out in %s/. If staff are to mark it by hand, write test_cases: %s", testsDir, noTests)
	case !slices.ContainsFunc(tests, func(t Test) bool { return t.Points > 0 }) &&
		!slices.ContainsFunc(e.Groups, func(g Group) bool { return g.Points > 0 }):
		f.fail("test_cases", "every test is worth 0 points, so there can be no score")
	default:
		f.checkGroups(e.Groups, tests)
	}
	return tests
}

// test reads the entry that is number'th in test_cases.
func (r *reader) test(e *Exercise, item *yaml.Node, number int, pairs map[string]*pair) (Test, bool) {
	f := r.fields(item, "a test", testKeys)
	if f == nil {
		return Test{}, false
	}
	t := Test{
		Name:           f.label("name"),
		Input:          f.text("input"),
		ExpectedOutput: f.text("expected_output"),
		Points:         f.number("points", pointsRange, defaultPoints),
		Hidden:         f.boolean("hidden"),
	}
	f.further(e, &t)
	if f.generator(e, &t, number) {
		return t, true
	}
	if f.call(e, &t, number) || f.unit(&t, number) || f.cell(&t) {
		return t, true
	}
	file := f.label("file")
	inline := f.has("input") || f.has("expected_output")
	if file == "" && !inline && pairs[t.Name] != nil {
		file = t.Name
	}
	t.Name = cmp.Or(t.Name, file, fmt.Sprintf("Test %d", number))

	switch p := pairs[file]; {
	case file == "":
		if !f.has("expected_output") && !f.suggested["expected_output"] && !f.suggested["file"] && !f.suggested["compare"] && !e.withoutOutput(&t) {
			f.fail("expected_output", `test %s has no expected_output (write "" to expect none) and no pair of files in %s/`, quote(t.Name), testsDir)
		}
	case inline:
		f.fail("file", "test %s is given twice, by file and by input or expected_output; keep one", quote(t.Name))
	case p == nil:
		advice := ""
		if len(pairs) > 0 && len(r.problems) < maxProblems {
			advice = fmt.Sprintf("; did you mean %q?", nearest(file, slices.Sorted(maps.Keys(pairs))))
		}
		f.fail("file", "there is no %s in %s/%s", quote(file+inputSuffix), testsDir, advice)
	case p.usedOn > 0 && !slices.ContainsFunc(furtherKeys, f.has):
		f.fail("file", "the test on line %d uses the files %s too", p.usedOn, quote(file))
	default:
		p.usedOn = item.Line
		r.readPair(e, p, &t)
	}
	if fault := e.testFault(t); fault != "" {
		f.report(f.manifest, item.Line, "test %s: %s", quote(t.Name), fault)
	}
	return t, true
}

// findPairs leaves any other file to addUnitFiles.
func (r *reader) findPairs(e *Exercise, dir string) map[string]*pair {
	pairs := map[string]*pair{}
	for _, file := range r.walk(dir) {
		if claim(pairs, dir, file) {
			continue
		}
		full, suffix := path.Join(dir, file), extension(file)
		if suffix != inputSuffix && suffix != outputSuffix {
			if !strings.EqualFold(path.Base(file), readmeFile) {
				r.unitFiles = append(r.unitFiles, file)
			}
			continue
		}
		name := strings.TrimSpace(strings.TrimSuffix(file, path.Ext(file)))
		if pairs[name] == nil {
			pairs[name] = &pair{}
		}
		half := &pairs[name].in
		if suffix == outputSuffix {
			half = &pairs[name].out
		}
		if *half != "" {
			r.report(full, 0, "does the same job as %s; keep one of them", path.Base(*half))
		}
		*half = full
	}
	for name, p := range pairs {
		switch {
		case len(p.parts) > 0, p.in != "" && !e.CompareOf(Test{}).Rule.NeedsExpected():
		case p.in == "":
			r.report(p.out, 0, "has no %s beside it; for a test without input, add an empty one", path.Base(name)+inputSuffix)
		case p.out == "":
			r.report(p.in, 0, "has no %s beside it", path.Base(name)+outputSuffix)
		}
	}
	return pairs
}

func (r *reader) readPair(e *Exercise, p *pair, t *Test) {
	r.readParts(p, t)
	if p.texts == nil {
		p.texts = map[string]string{}
		for _, file := range []string{p.in, p.out} {
			if file != "" {
				p.texts[file], _ = r.readText(file, maxTestFileBytes)
			}
		}
	}
	t.Input, t.ExpectedOutput = p.texts[p.in], p.texts[p.out]
	if p.out == "" && !e.withoutOutput(t) && len(p.parts) > 0 {
		r.report(p.parts[0], 0, "belongs to a test with no %s", path.Base(p.stem)+outputSuffix)
	}
}
