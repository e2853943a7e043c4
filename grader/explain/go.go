package explain

import (
	"regexp"
	"strings"
)

var (
	goMessage = regexp.MustCompile(`(?m)^(?:(\S.*\.go):(\d+):(?:(\d+):)? (.*)|runtime\.main_main·f: (.*))`)
	goPanic   = regexp.MustCompile(`(?m)^((?:panic|fatal error): .*)\n((?s).*)`)
	goFrame   = regexp.MustCompile(`(?m)^\t(.+\.go):(\d+)`)
)

var golang = reader{
	compiled: func(text string, files []string) (f failure) {
		for _, found := range goMessage.FindAllStringSubmatch(text, -1) {
			message := found[4] + found[5]
			if f.message == "" {
				f.message, f.context = message, message
			}
			f.places = append(f.places, place(files, found[1], found[2], found[3], SeverityError, message)...)
		}
		return f
	},
	crashed: func(text string, files []string) failure {
		found := goPanic.FindStringSubmatch(text)
		if found == nil {
			return failure{}
		}
		f := failure{message: strings.TrimSpace(found[1]), context: found[1]}
		for _, frame := range goFrame.FindAllStringSubmatch(found[2], -1) {
			if f.places = place(files, frame[1], frame[2], "", SeverityError, f.message); f.places != nil {
				break
			}
		}
		return f
	},
	causes: []cause{
		when(`^(?:declared (?:and|but) not used: (\w+)|(\w+) declared (?:and|but) not used)`, "Go refuses a variable that is never read: use `$1$2` or remove it."),
		when(`imported and not used`, "Go refuses an import that is never used: remove it."),
		when(`^could not import (\S+)`, "There is no package `$1` here: only the standard library and the program's own folders can be imported."),
		when(`^undefined: (fmt|os|bufio|strings|strconv|math|sort|slices)$`, "The package `$1` is used but not imported: add `import \"$1\"` at the top."),
		when(`^undefined: (\S+)`, "Nothing is called `$1` at this point: check its spelling and capitals, and declare a new variable with `:=`."),
		when(`^no new variables on left side`, "`:=` declares a variable: to change one that exists, write `=`."),
		when(`mismatched types (\w+) and (\w+)`, "Go does not mix the types `$1` and `$2`: convert one of the values."),
		when(`^missing return`, "The function can reach its end without a `return`: every way through it must return a value."),
		when(`index out of range`, "The index is past the end: the items are numbered from 0 to `len(…) - 1`."),
		when(`assignment to entry in nil map`, "The map was declared but never made: create it with `make`."),
		when(`integer divide by zero`, zeroDivisor),
	},
}
