package tutor

import (
	"slices"
	"strings"
)

// assemblies returns the ways to read a reply's snippets as the steps of one program, alone and
// after earlier ones. What stands between the steps, such as an example or a mention, may not belong.
func assemblies(now, earlier []snippet) (codes []string) {
	blocks, both := blocksOf(now), slices.Concat(earlier, now)
	choices := [][]snippet{now, blocks, both, blocksOf(both)}
	for i := range blocks {
		choices = append(choices, slices.Concat(blocks[:i], blocks[i+1:]))
	}
	for _, steps := range choices {
		if len(steps) > 1 {
			codes = append(codes, assemble(steps))
		}
	}
	return codes
}

func blocksOf(snippets []snippet) []snippet {
	return slices.DeleteFunc(slices.Clone(snippets), func(s snippet) bool { return !s.fenced })
}

// assemble keeps each step's indentation, and indents one that follows a line which opens a block.
func assemble(steps []snippet) string {
	var lines []string
	for _, s := range steps {
		indent := strings.TrimPrefix(s.indent, steps[0].indent)
		if n := len(lines); n > 0 && strings.HasSuffix(lines[n-1], ":") && len(indent) <= len(indentOf(lines[n-1])) {
			indent = indentOf(lines[n-1]) + tab
		}
		lines = append(lines, linesOf(indented(s.code, indent))...)
	}
	return strings.Join(lines, "\n")
}

func indented(code, indent string) string {
	return indent + strings.ReplaceAll(code, "\n", "\n"+indent)
}
