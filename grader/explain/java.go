package explain

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	javacMessage  = regexp.MustCompile(`(?m)^(?:(.*\.java):(\d+): )?(error|warning): (.*)$(?:\n.*\n([ \t]*)\^$((?:\n +.*)*))?`)
	javacSymbol   = regexp.MustCompile(`^\n +symbol: +(.*)`)
	javaException = regexp.MustCompile(`(?m)(?:Exception in thread ".*?" |^Caused by: )(?:[\w$]+\.)*([\w$]+(?::.*)?)$((?:\n\t.*)*)`)
	// The frames of the JDK start with a module and a slash.
	javaFrame = regexp.MustCompile(`(?m)^\tat [^/(\n]+\((.+\.java):(\d+)\)$`)
	// The launcher speaks for itself when there is nothing to start.
	javaLauncher = regexp.MustCompile(`(?m)^Error: (Main method .*?|Could not find or load main class)( in class| \S+$)`)
)

var java = reader{
	compiled: func(text string, files []string) (f failure) {
		for _, found := range javacMessage.FindAllStringSubmatch(text, -1) {
			// A program may print "error: " too, but no source line under it.
			if found[1] == "" && !strings.Contains(text, "\n1 error") && !strings.Contains(text, " errors\n") {
				continue
			}
			message, column := found[4], ""
			if symbol := javacSymbol.FindStringSubmatch(found[6]); symbol != nil {
				message += ": " + strings.Join(strings.Fields(symbol[1]), " ")
			}
			if strings.Contains(found[0], "\n") {
				column = strconv.Itoa(len(found[5]) + 1)
			}
			f.places = append(f.places, place(files, found[1], found[2], column, found[3], message)...)
			if f.message == "" && found[3] == SeverityError {
				f.message, f.context = message, message
			}
		}
		return f
	},
	crashed: func(text string, files []string) failure {
		found := last(javaException, text)
		if found == nil {
			if found = javaLauncher.FindStringSubmatch(text); found != nil {
				return failure{message: found[1], context: found[1]}
			}
			return failure{}
		}
		f := failure{message: found[1], context: found[1] + found[2]}
		for _, frame := range javaFrame.FindAllStringSubmatch(found[2], -1) {
			if f.places = place(files, javaFile(files, frame[1]), frame[2], "", SeverityError, f.message); f.places != nil {
				break
			}
		}
		return f
	},
	foreign: regexp.MustCompile(`(?m)^\tat (java\.base/(jdk\.internal\.reflect|java\.lang\.reflect)|sparkler)\..*\n`),
	causes: []cause{
		when(`^';' expected`, missingSemicolon),
		when(`^reached end of file while parsing`, openBrace),
		when(`^unclosed string literal`, openText),
		when(`^unclosed character literal`, "Single quotes hold one character: put text in double quotes."),
		when(`^illegal character`, curlyQuote),
		when(`^('else' without 'if'|illegal start of type$)`, "A brace is out of place, or an `else` has lost its `if`: look for a `;` right after the condition."),
		when(`^class, (method, )?interface, .*expected`, "This code is outside the class: look for one `}` too many above it."),
		when(`^cannot find symbol: (?:class|variable) (Scanner|ArrayList|List|HashMap|Map|HashSet|Set|Arrays|Random|Collections)$`, "`$1` must be imported: add `import java.util.$1;` at the top."),
		when(`^(?:cannot find symbol: class|package) (string|system)\b`, "Capitals matter in Java: `$1` must start with a capital S."),
		when(`^cannot find symbol: variable (\S+)`, "No variable is called `$1` at this point: check its spelling, and that it is declared outside any block that has ended."),
		when(`^cannot find symbol: method (\w+)`, "There is no method `$1` that takes these arguments: check its spelling and capitals."),
		when(`^incompatible types: possible lossy conversion from (\w+) to (\w+)`, "A value of type `$1` may not fit in the type `$2`: change the variable's type, or cast with `($2)`."),
		when(`^incompatible types: int cannot be converted to boolean`, "A condition must be true or false: to compare two values, write `==` and not `=`."),
		when(`^incompatible types: String cannot be converted to (int|double)`, "Text is not a number: convert it with `Integer.parseInt` or `Double.parseDouble`."),
		when(`^incompatible types: (\S+) cannot be converted to (\S+)`, "The value has the type `$1` where the type `$2` is needed."),
		when(`^missing return statement`, "The method can reach its end without a `return`: every way through it must return a value."),
		when(`^variable (\S+) might not have been initialized`, "`$1` is read before it is sure to have a value: give it one where it is declared."),
		when(`^variable (\S+) is already defined`, "`$1` is declared twice: to change it, leave out the type."),
		when(`^non-static (?:variable|method) (\w+).* cannot be referenced from a static`, "`$1` belongs to an object, but is used without one: make it `static`, or create an object first."),
		when(`^(?:method|constructor) (\S+) in class \S+ cannot be applied`, "The arguments in this call of `$1` do not match its parameters in number or type."),
		when(`^(Array|String)?IndexOutOfBoundsException`, "The index is outside the array, list or string: positions go from 0 to one less than the length."),
		when(`^NullPointerException`, "A variable is `null`: it was never given an object, with `new` or otherwise."),
		when(`^InputMismatchException`, "The next word of the input is not of the type that the `Scanner` was asked for."),
		when(`^NoSuchElementException.*\n.*java\.util\.Scanner`, "The program reads more input than there is."),
		when(`^NumberFormatException: For input string: ""`, "An empty line was converted to a number: after `nextInt()`, the first `nextLine()` gives only the rest of that line."),
		when(`^NumberFormatException`, "The text that was converted is not a number of that kind: look for spaces or a decimal point in it."),
		when(`^ArithmeticException: / by zero`, zeroDivisor),
		when(`^StackOverflowError`, endlessRecursion),
		when(`^ConcurrentModificationException`, "A collection was changed while a loop went over it: loop over a copy, or use `removeIf`."),
	},
}

// javaFile finds the file that a frame means. A frame has no folder, and names
// the file after its public class even if the author did not.
func javaFile(files []string, name string) string {
	sources := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Ext(file) != ".java" })
	for _, file := range sources {
		if path.Base(file) == name || len(sources) == 1 {
			return file
		}
	}
	return name
}
