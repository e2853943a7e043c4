package compare

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"sparkler/exercises"
)

// matchICPC is the default output validator of ICPC problem packages.
func matchICPC(flags exercises.ICPCFlags, output, expected string) bool {
	for {
		var gotSpace, got, wantSpace, want string
		gotSpace, got, output = nextToken(output)
		wantSpace, want, expected = nextToken(expected)
		switch {
		case flags.SpaceSensitive && gotSpace != wantSpace:
			return false
		case got == "" || want == "":
			return got == want
		case got != want && !sameToken(flags, got, want):
			return false
		}
	}
}

func nextToken(text string) (before, token, rest string) {
	rest = strings.TrimLeft(text, space)
	end := strings.IndexAny(rest, space)
	if end < 0 {
		end = len(rest)
	}
	return text[:len(text)-len(rest)], rest[:end], rest[end:]
}

func sameToken(flags exercises.ICPCFlags, got, want string) bool {
	if w, isNumber := icpcNumber(want); isNumber && max(flags.Absolute, flags.Relative) >= 0 {
		g, isNumber := icpcNumber(got)
		off := math.Abs(g - w)
		return isNumber && (off <= flags.Absolute || flags.Relative >= 0 && off <= flags.Relative*math.Abs(w))
	}
	return !flags.CaseSensitive && len(got) == len(want) && lowerASCII(got) == lowerASCII(want)
}

// icpcNumber takes decimal forms alone: ParseFloat also reads nan, inf and hexadecimal.
func icpcNumber(token string) (float64, bool) {
	if strings.Trim(token, "0123456789+-.eE") != "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(token, 64)
	return value, err == nil
}

// codeRunnerClean drops white space at the ends of lines, and blank lines at the end.
func codeRunnerClean(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, space)) {
		out.WriteString(strings.TrimRight(line, space))
		out.WriteByte('\n')
	}
	return out.String()
}

var blanks, emptyLines = regexp.MustCompile(`[ \t]+`), regexp.MustCompile(`\n+`)

// codeRunnerReduce also drops all blank lines, case, and the length of each run of blanks.
func codeRunnerReduce(text string) string {
	text = emptyLines.ReplaceAllLiteralString(strings.TrimLeft(codeRunnerClean(text), "\n"), "\n")
	return lowerASCII(blanks.ReplaceAllLiteralString(text, " "))
}
