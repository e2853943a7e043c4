package mistake

import (
	"regexp"
	"strings"
)

var (
	javacError    = regexp.MustCompile(`(?m)^(?:.*\.java:\d+: )?error: (.*)$(?:\n.*\n.*\n +symbol: +(.*))?`)
	javaException = regexp.MustCompile(`(?m)(?:Exception in thread ".*?" |^Caused by: )(?:[\w$]+\.)*([\w$]+(?::.*)?)$`)
	// The launcher speaks for itself when there is nothing to start.
	javaLauncher = regexp.MustCompile(`(?m)^Error: (Main method .*?|Could not find or load main class)( in class| \S+$)`)

	javacBefore = rewrites(
		`^(cannot find symbol: (variable|method|class)) .*`, "$1 "+gap,
		`^(non-static (variable|method)) .* (cannot be referenced)`, "$1 "+gap+" $3",
		`^(variable|method|class|constructor|package) \S+ (is|in|might|does)\b`, "$1 "+gap+" $2",
		` (is already defined) in .*`, " $1",
		` in class \S+ (cannot be applied to given types);?`, " $1",
		`(should be declared in a file named|no suitable \w+ found for|to final variable) .*`, "$1 "+gap,
		`^\S+ (has private access) in .*`, gap+" $1",
	)
	javaBefore = rewrites(
		`^(NullPointerException|InputMismatchException|NoSuchElementException|StringIndexOutOfBoundsException|FileNotFoundException|`+
			`RuntimeException|IllegalArgumentException|IllegalStateException|Exception)\b.*`, "$1",
	)
)

func java(output string, compiling bool) (text, general string) {
	if compiling {
		found := javacError.FindStringSubmatch(output)
		if found == nil {
			return "", ""
		}
		if text = found[1]; found[2] != "" {
			text += ": " + strings.Join(strings.Fields(found[2]), " ")
		}
		return compilerSays + text, compilerSays + blank(apply(text, javacBefore), punctuation)
	}
	if found := last(javaException, output); found != nil {
		return found[1], blank(apply(found[1], javaBefore), nil)
	}
	if found := javaLauncher.FindStringSubmatch(output); found != nil {
		return found[1], found[1]
	}
	return "", ""
}
