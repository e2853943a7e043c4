package authoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"sparkler/exercises"
	"sparkler/exercises/literal"
)

// The kinds of test, each named for the key that makes it. An empty kind runs the program.
const (
	kindCall      = "call"
	kindUnit      = "unit"
	kindScript    = "script"
	kindCommand   = "command"
	kindGenerator = "generator"
	kindCell      = "cell"
)

// maxInlineTest keeps the manifest of the most tests under its own limit.
const maxInlineTest = 200

// Test is a test as it is typed. It keeps what was typed for other kinds than
// its own, which has no effect.
type Test struct {
	Name           string `json:"name"`
	Kind           string `json:"kind,omitempty"`
	Input          string `json:"input"`
	ExpectedOutput string `json:"expected_output"`
	Points         string `json:"points"`
	Hidden         bool   `json:"hidden"`
	// Keys has those of the format that take one value, "args" as a command line,
	// and "prints" for a call whose output is compared even if none is expected.
	Keys Keys `json:"keys,omitempty"`
	// Compare is nil for the exercise's own.
	Compare       Keys             `json:"compare,omitzero"`
	Files         []exercises.File `json:"files,omitempty"`
	ExpectedFiles []exercises.File `json:"expected_files,omitempty"`
	// Rest is what the editor cannot show of the test, and sends back as it came.
	Rest *exercises.Test `json:"rest,omitempty"`
}

func testOf(t exercises.Test) Test {
	typed := Test{
		Name: t.Name, Input: t.Input, ExpectedOutput: t.ExpectedOutput, Points: number(t.Points), Hidden: t.Hidden,
		Compare: compareOf(t.Compare), Files: t.Files, ExpectedFiles: t.ExpectedFiles, Rest: restOf(t),
	}
	keys := Keys{
		"args": t.Arguments(), "group": t.Group, "message": t.Message, "time_limit": seconds(t.TimeLimit),
		"script": t.Script, "command": t.Command, "shown": t.Shown,
	}
	switch {
	case t.Call != nil:
		typed.Kind = kindCall
		maps.Copy(keys, Keys{
			"call": t.Call.Expression, "returns": t.Call.Returns, "raises": t.Call.Raises, "leaves": t.Call.Leaves,
			"tolerance": amount(t.Call.Tolerance), "prints": tick(t.Call.Prints && t.ExpectedOutput == ""),
		})
	case t.Unit != nil:
		typed.Kind, keys["unit"], keys["case"] = kindUnit, t.Unit.File, t.Unit.Case
	case t.Cell != nil:
		typed.Kind, keys["cell"], keys["code"] = kindCell, t.Cell.ID, t.Cell.Code
	case t.Generator != nil:
		g := t.Generator
		typed.Kind = kindGenerator
		maps.Copy(keys, Keys{
			"generator": g.Code, "generator_language": g.Language, "tries": amount(g.Tries), "per_student": tick(g.PerStudent),
			"same": strings.Join(g.Same, " "), "tolerance": amount(g.Tolerance),
		})
		if g.Calls {
			keys["generates"] = kindCall
		}
	case t.Script != "":
		typed.Kind = kindScript
	case t.Command != "":
		typed.Kind = kindCommand
	}
	typed.Keys = keys.filled()
	return typed
}

func (t Test) name(number int) string {
	return cmp.Or(strings.TrimSpace(t.Name), fmt.Sprintf("Test %d", number))
}

func (t Test) prints() bool { return t.ExpectedOutput != "" || t.Keys["prints"] != "" }

// expectsNothing reports whether the test is a call that has yet to be filled in.
func (t Test) expectsNothing() bool {
	return t.Kind == kindCall && len(t.Keys.pick("returns", "raises", "leaves")) == 0 && !t.prints()
}

// fault finds what the loader would put in terms of lines and files, which the editor does not show.
func (t Test) fault() string {
	switch {
	case t.Kind == "":
	case !slices.Contains([]string{kindCall, kindUnit, kindScript, kindCommand, kindGenerator, kindCell}, t.Kind):
		return fmt.Sprintf("there is no kind of test named %.60q", t.Kind)
	case t.Kind == kindUnit && t.Keys[kindUnit] == "":
		return "choose its unit test file"
	case t.Kind == kindCell && t.Keys[kindCell] == "":
		return "choose its cell"
	case strings.TrimSpace(t.Keys[t.Kind]) == "":
		return "write its " + t.Kind
	case t.expectsNothing():
		return "say what the call returns, or press Fill in from the solution"
	}
	return ""
}

// test writes the number'th entry of test_cases.
func (f *folder) test(number int, t Test) {
	place := fmt.Sprintf("Test %d", number)
	keys := t.Keys.pick("group", "message", "time_limit")
	keys["hidden"] = t.Hidden
	if strings.TrimSpace(t.Points) != "" {
		keys["points"] = t.Points
	}
	f.add(place, "  - name: "+flow(t.name(number)))
	switch t.Kind {
	case kindUnit:
		maps.Copy(keys, t.Keys.pick("unit", "case"))
	case kindCell:
		maps.Copy(keys, t.Keys.pick("cell", "code"))
		delete(keys, "time_limit")
	case kindGenerator:
		f.generated(place, keys, t)
	case kindCall:
		maps.Copy(keys, t.Keys.pick("call", "raises", "tolerance"))
		keys["input"] = t.Input
		if t.prints() {
			keys["expected_output"] = t.ExpectedOutput
			f.compare(place, keys, t.Compare)
		}
		f.value(place, "returns", t.Keys["returns"])
		f.value(place, "leaves", t.Keys["leaves"])
	default:
		if t.Kind != "" {
			maps.Copy(keys, t.Keys.pick(t.Kind))
		}
		maps.Copy(keys, t.Keys.pick("shown"))
		f.arguments(place, keys, t.Keys)
		f.compare(place, keys, t.Compare)
		f.texts(place, fmt.Sprint(number), keys, t)
	}
	f.keys(place, "    ", keys)
}

func (f *folder) generated(place string, keys mapping, t Test) {
	maps.Copy(keys, t.Keys.pick("generator", "generator_language", "generates", "tries", "per_student"))
	same, calls := strings.Fields(t.Keys["same"]), t.Keys["generates"] == kindCall
	if !calls || slices.Contains(same, exercises.SameOutput) {
		f.compare(place, keys, t.Compare)
	}
	if calls {
		maps.Copy(keys, t.Keys.pick("tolerance"))
		keys["same"] = same
	} else if f.checkFiles(place, t.Files) {
		f.arguments(place, keys, t.Keys)
		keys["files"] = byName(t.Files)
	}
}

func byName(files []exercises.File) mapping {
	named := mapping{}
	for _, file := range files {
		named[file.Name] = file.Content
	}
	return named
}

// value writes a function test's value so that YAML leaves it as it is.
func (f *folder) value(place, key, typed string) {
	if v, err := literal.Parse(typed); err == nil {
		typed = v.String()
	}
	typed = strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, typed))
	if typed != "" {
		f.add(place, "    "+key+": |-")
		f.add(place, "      "+typed)
	}
}

// texts puts a test's texts among keys, or in files if they are long.
func (f *folder) texts(place, name string, keys mapping, t Test) {
	script, _ := keys[kindScript].(string)
	all := []string{t.Input, t.ExpectedOutput, script}
	lists := []struct {
		key, suffix string
		files       []exercises.File
	}{{"files", ".files", t.Files}, {"expected_files", ".expected", t.ExpectedFiles}}
	fragile := false
	for _, list := range lists {
		if !f.checkFiles(place, list.files) {
			return
		}
		for _, file := range list.files {
			all, fragile = append(all, file.Content), fragile || exercises.IsIgnored(file.Name)
		}
	}
	// A file would lose a carriage return or a byte-order mark, and cannot hold a zero byte.
	if joined := strings.Join(all, ""); fragile || len(joined) <= maxInlineTest || strings.ContainsAny(joined, "\r\x00\ufeff") {
		keys["input"], keys["expected_output"] = t.Input, t.ExpectedOutput
		for _, list := range lists {
			keys[list.key] = byName(list.files)
		}
		return
	}
	stem := "tests/" + name
	keys["file"], f.owners[stem] = name, place
	f.put(stem+".in", t.Input)
	f.put(stem+".out", t.ExpectedOutput)
	if delete(keys, kindScript); script != "" {
		f.put(stem+".script", script)
	}
	for _, list := range lists {
		f.program(stem+list.suffix, list.files)
	}
}
