package grader

import (
	"regexp"
	"strings"

	"sparkler/exercises"
)

var (
	// openingLine matches a line of Python that does nothing, or nothing but import
	// and choose the back end that draws on no screen.
	openingLine = regexp.MustCompile(`\A(?:import +([\w., ]+)|from +([\w.]+) +import +(?:[\w, *]+|\([\w,\s]+\))|` +
		`(?:matplotlib|mpl)\.use\(["'][Aa]gg["']\)|"""(?s:[^\\]*?)"""|'''(?s:[^\\]*?)''')?[ \t]*(?:#.*)?(?:\r?\n|;[ \t]*|\z)`)
	pyplotFrom = regexp.MustCompile(`\Afrom +matplotlib +import [^#;]*\bpyplot\b`)
)

// leadingLibraries returns the slow libraries that main imports before it does
// anything else. No line of the program can then tell that they were loaded already.
func leadingLibraries(sources []exercises.File, main string) (libraries []string) {
	var text string
	own := map[string]bool{}
	for _, file := range sources {
		if file.Name == main {
			text = file.Content
		}
		top, _, _ := strings.Cut(file.Name, "/")
		own[strings.TrimSuffix(top, ".py")] = true
	}
	imported := map[string]bool{}
lines:
	for text != "" {
		line := openingLine.FindStringSubmatch(text)
		if line == nil {
			break
		}
		text = text[len(line[0]):]
		for item := range strings.SplitSeq(line[1]+line[2], ",") {
			module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			top, _, _ := strings.Cut(module, ".")
			if own[top] {
				break lines
			}
			imported[top], imported[module] = true, true
		}
		if pyplotFrom.MatchString(line[0]) {
			imported["matplotlib.pyplot"] = true
		}
	}
	// Each of the others brings numpy along, and pyplot brings matplotlib.
	if imported["pandas"] {
		libraries = append(libraries, "pandas")
	}
	if imported["matplotlib.pyplot"] {
		libraries = append(libraries, "matplotlib.pyplot")
	} else if imported["matplotlib"] {
		libraries = append(libraries, "matplotlib")
	}
	if len(libraries) == 0 && imported["numpy"] {
		libraries = []string{"numpy"}
	}
	return libraries
}
