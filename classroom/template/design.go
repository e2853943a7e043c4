package template

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/vmm/recipe"
)

const (
	maxPackages    = 100
	maxPackageText = 200
	maxDesign      = 256 << 10
)

var (
	//go:embed guest/pip.sh
	pipScript string
	//go:embed guest/npm.sh
	npmScript string
)

// A package is a name with an optional version, and never an option, a path or an address.
var (
	pythonPackage = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*(\[[\w.,-]+\])?((===?|~=|!=|[<>]=?)[\w.*+!-]+(,(===?|~=|!=|[<>]=?)[\w.*+!-]+)*)?$`)
	nodePackage   = regexp.MustCompile(`^(@\w[\w.-]*/)?[A-Za-z0-9][\w.-]*(@[\w^~<>=*][\w.^~<>=*+-]*)?$`)
)

// Design says how a template is built, and how its sandboxes start.
type Design struct {
	recipe.Recipe
	// Python and JavaScript are packages for pip and npm, which are installed after the steps.
	Python     []string `json:"python,omitempty"`
	JavaScript []string `json:"javascript,omitempty"`
	// Memory and Disk, in bytes, are its sandboxes' defaults unless they are zero.
	Memory int64          `json:"memory,omitempty"`
	Disk   int64          `json:"disk,omitempty"`
	Launch sandbox.Launch `json:"launch,omitzero"`
	// Private says that the image came with a Login, which is not kept.
	Private bool `json:"private,omitempty"`
}

// String says in a line what the design holds.
func (d Design) String() string {
	parts := slices.Concat(d.Python, d.JavaScript)
	if len(d.Steps) == 1 {
		parts = slices.Insert(parts, 0, "1 step")
	} else if len(d.Steps) > 1 {
		parts = slices.Insert(parts, 0, fmt.Sprint(len(d.Steps), " steps"))
	}
	if d.Image != "" {
		parts = slices.Insert(parts, 0, "the image "+d.Image)
	}
	return strings.Join(parts, ", ")
}

func (d Design) check() error {
	for _, list := range []struct {
		language, example string
		packages          []string
		form              *regexp.Regexp
	}{{"Python", "sympy or sympy==1.13", d.Python, pythonPackage}, {"JavaScript", "lodash or lodash@4", d.JavaScript, nodePackage}} {
		if len(list.packages) > maxPackages {
			return classroom.Errorf(classroom.TooLarge, "There are %d %s packages, and the limit is %d.", len(list.packages), list.language, maxPackages)
		}
		for _, text := range list.packages {
			if len(text) > maxPackageText || !list.form.MatchString(text) {
				return classroom.Errorf(classroom.Invalid, "%.80q is no %s package. Write a name with an optional version, such as %s.", text, list.language, list.example)
			}
		}
	}
	if err := d.recipe(nil).Check(); err != nil {
		return classroom.Errorf(classroom.Invalid, "The template cannot be built: %v.", err)
	}
	return sandbox.Template{Memory: d.Memory, Disk: d.Disk, Launch: d.Launch}.Check()
}

func (d Design) recipe(g *grader.Grader) recipe.Recipe {
	r := d.Recipe
	r.Steps = d.steps(g)
	return r
}

// steps installs packages for the very interpreters that g runs programs with. An image has its own.
func (d Design) steps(g *grader.Grader) []recipe.Step {
	steps := slices.Clone(d.Steps)
	install := func(tool, script, language, interpreter string, packages []string) {
		if len(packages) == 0 {
			return
		}
		if g != nil && d.Image == "" {
			if commands, err := g.Commands(language); err == nil {
				interpreter = commands.Interpreter[0]
			}
		}
		steps = append(steps, recipe.Step{
			Kind: recipe.Exec, Args: append([]string{"/bin/sh", "-c", script, tool, interpreter}, packages...),
			Title: tool + " install " + strings.Join(packages, " "),
		})
	}
	install("pip", pipScript, "python", "python3", d.Python)
	install("npm", npmScript, "javascript", "node", d.JavaScript)
	return steps
}
