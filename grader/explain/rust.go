package explain

import "regexp"

var (
	rustMessage = regexp.MustCompile(`(?m)^(error|warning)(?:\[\w+\])?: (.*)(?:\n *--> (.+):(\d+):(\d+))?`)
	rustPanic   = regexp.MustCompile(`(?m)^thread '.*?'(?: \(\d+\))? (?:panicked at (?:(.+):(\d+):(\d+):\n(.*)|'(.*)', (.+):(\d+):(\d+))|(has overflowed its stack))`)
	rustVerdict = regexp.MustCompile(`(?m)^error: aborting due to`)
)

var rust = reader{
	compiled: func(text string, files []string) (f failure) {
		for _, found := range rustMessage.FindAllStringSubmatch(text, -1) {
			if f.message == "" && found[1] == SeverityError && (found[3] != "" || rustVerdict.MatchString(text)) {
				f.message, f.context = found[2], found[2]
			}
			f.places = append(f.places, place(files, found[3], found[4], found[5], found[1], found[2])...)
		}
		return f
	},
	crashed: func(text string, files []string) failure {
		found := rustPanic.FindStringSubmatch(text)
		if found == nil {
			return failure{}
		}
		// Before Rust 1.73 the message came first.
		message := found[4] + found[5] + found[9]
		return failure{message, message, place(files, found[1]+found[6], found[2]+found[7], found[3]+found[8], SeverityError, message)}
	},
	foreign: regexp.MustCompile(`(?m)^(note: run with .RUST_BACKTRACE|For more information about (this|an) error).*\n`),
	causes: []cause{
		when("^expected `;`", missingSemicolon),
		when("^cannot find value `(\\w+)`", "Nothing is called `$1` at this point: check its spelling, and that it is declared outside any block that has ended."),
		when("^expected function, found macro `(\\w+)`", "`$1` is a macro: write `$1!`."),
		when("^cannot (?:assign twice to immutable variable|borrow) `(\\w+)`(?:$| as mutable, as it is not)", "`$1` cannot be changed unless it is declared with `mut`."),
		when("^(?:use|borrow) of moved value: `(\\w+)`", "`$1` was given away earlier: lend it with `&` there, or give a `clone()`."),
		when(`^mismatched types`, "The value has another type than is needed: convert it, or remove a `;` after a function's last value."),
		when(`^index out of bounds`, "The index is past the end: the items are numbered from 0 to `len() - 1`."),
		when(`ParseIntError|ParseFloatError`, "The text is not a number: a line that was read ends in a line break, so `trim()` it first."),
		when(`^attempt to \w+ with overflow`, "The result does not fit its type: use a larger one such as `i64`, and remember that `usize` cannot go below 0."),
		when(`^has overflowed its stack`, endlessRecursion),
	},
}
