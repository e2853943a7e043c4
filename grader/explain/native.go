package explain

import (
	"regexp"
	"strings"
)

var (
	gccMessage = regexp.MustCompile(`(?m)^(?:(.+?):(\d+):(?:(\d+):)?|\S+:) (?:fatal )?(error|warning): (.*)|((?:undefined reference to|multiple definition of) [\x60'].*?')`)
	gccOption  = regexp.MustCompile(` \[-[Wf].*\]$`)
	// An error in a template is reported in the library, after the line of the author's that led there.
	gccRequired = regexp.MustCompile(`(?m)^(.+?):(\d+):(\d+): +required from here`)

	nativeThrown = regexp.MustCompile(`terminate called after throwing an instance of '(.*)'(?:\n +what\(\): .*)?`)
	nativeAborts = regexp.MustCompile("(?:main: (.+?):(\\d+): .*)?(Assertion [`'].*' failed|stack smashing detected|double free|(?:free|malloc|realloc|munmap_chunk)\\(\\): .*)")
)

// native reads gcc and g++, and the last words of the programs that they build.
var native = reader{
	compiled: func(text string, files []string) (f failure) {
		all := gccMessage.FindAllStringSubmatchIndex(text, -1)
		for i, at := range all {
			found := gccMessage.FindStringSubmatch(text[at[0]:at[1]])
			message := gccOption.ReplaceAllString(found[5], "") + strings.ReplaceAll(found[6], "`", "'")
			places := place(files, found[1], found[2], found[3], found[4], message)
			if f.message == "" && found[4] != SeverityWarning {
				end := len(text)
				if i+1 < len(all) {
					end = all[i+1][0]
				}
				f.message, f.context = message, message+text[at[1]:end]
				if from := last(gccRequired, text[:at[0]]); places == nil && from != nil {
					places = place(files, from[1], from[2], from[3], SeverityError, message)
				}
			}
			f.places = append(f.places, places...)
		}
		return f
	},
	crashed: func(text string, files []string) failure {
		if found := last(nativeThrown, text); found != nil {
			return failure{message: "Throws " + found[1] + ".", context: found[0]}
		}
		found := last(nativeAborts, text)
		if found == nil {
			return failure{}
		}
		words := strings.ReplaceAll(found[3], "`", "'")
		return failure{message: "Aborts: " + words, context: words, places: place(files, found[1], found[2], "", SeverityError, words)}
	},
	foreign: regexp.MustCompile(`(?m)^\S*ld: (/tmp/\w+\.o|\S*crt1\.o): in function .*\n|^collect2: error: ld returned.*\n|^/\S*/ld: |/tmp/cc\w+\.o:`),
	causes: []cause{
		when(`\Aexpected ((.* or )?';'|initializer before|'=', ',', ';')`, missingSemicolon),
		when(`\Aexpected ('\}'|declaration or statement) at end of input`, openBrace),
		when(`\Amissing terminating`, openText),
		when(`\A(stray '\\|extended character)`, curlyQuote),
		when(`\A'else' without a previous 'if'`, strayElse),
		when(`\A'(\w+)' (?:was not declared in this scope|does not name a type); did you mean 'std::`, "`$1` is in the standard library: write `std::$1`."),
		when(`\A(?:implicit declaration of function )?'(\S+?)'(?s:.*)(?:#include |include ')(<\w+(?:\.h)?>)`, "`$1` needs a header: add `#include $2` at the top."),
		when(`\A'(cout|cin|endl)' was not declared`, "`$1` needs `#include <iostream>` at the top, and `std::` before its name."),
		when(`\Aimplicit declaration of function '(\w+)'`, "The function `$1` is not known at this point: check its spelling, and declare it above its first call."),
		when(`\A'(\w+)' (undeclared|was not declared in this scope)`, "Nothing is called `$1` at this point: check its spelling, and that it is declared above, outside any block that has ended."),
		when(`\A(?:redeclaration|redefinition) of '(.+?)'`, "`$1` is declared twice: to change a variable, leave out its type."),
		when(`\Alvalue required as left operand of assignment`, "One `=` assigns a value: to compare two values, write `==`."),
		when(`\Atoo (few|many) arguments to function`, "The call has too $1 arguments for the function's parameters."),
		when(`\Aassignment to expression with array type`, "An array cannot be assigned with `=`: copy text with `strcpy`, and other items one by one."),
		when(`\Ano match for 'operator(<<' .*istream|>>' .*ostream)`, "The arrows point the wrong way: it is `cin >>` and `cout <<`."),
		when(`\Ainvalid conversion from 'const char\*' to 'char'`, "Double quotes make a text: put one character in single quotes."),
		when(`\A(\S+): No such file or directory`, "There is no header `$1`: check its spelling."),
		when(`\Aundefined reference to 'main'`, "The program has no function `main` to start from: check its spelling."),
		when(`\Aundefined reference to '(.+?)'`, "`$1` is declared but has no body anywhere: check that its definition has the same name and parameters."),
		when(`instance of 'std::out_of_range'\n.*(_M_range_check|::at|::substr)`, "The index is outside the vector or string: positions go from 0 to `size() - 1`."),
		when(`instance of 'std::invalid_argument'\n.*sto`, "The text that was converted is not a number: check what was read."),
		when(`\Astack smashing detected`, "The program wrote past the end of an array: make it larger, or check the index."),
		when(`\A(double free|free\(\)|munmap_chunk\(\))`, "Memory was freed twice, was not allocated in the first place, or was written past its end."),
	},
}
