package explain

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// The exception is the first line that is not indented after a frame.
	pythonError = regexp.MustCompile(`(?m)^(  File ".*\n(?:[ \t].*\n)*)([A-Za-z_][\w.]*(?::.*)?)$`)
	pythonFrame = regexp.MustCompile(`(?m)^  File "(.*)", line (\d+)`)
)

const uncalled = "A function is used without being called: put `()` after its name."

var python = reader{
	crashed: func(text string, files []string) failure {
		found := last(pythonError, text)
		if found == nil {
			return failure{}
		}
		f := failure{message: strings.TrimSpace(found[2]), context: found[0]}
		for _, frame := range slices.Backward(pythonFrame.FindAllStringSubmatch(found[1], -1)) {
			if f.places = place(files, frame[1], frame[2], "", SeverityError, f.message); f.places != nil {
				break
			}
		}
		return f
	},
	foreign: regexp.MustCompile(`(?m)^  File "(/build/|<frozen (runpy|importlib)).*\n(    .*\n)*`),
	causes: []cause{
		when(`^ +print [^(\n].*\n.*\nSyntaxError: Missing parentheses`, "`print` is a function: put what it prints in parentheses."),
		when(`^ +else if\b.*\n.*\nSyntaxError`, "Python writes `else if` as `elif`."),
		when(`^ +else [^:#\n]+:.*\n.*\nSyntaxError`, "An `else` takes no condition: leave it out, or write `elif`."),
		when(`^SyntaxError: expected ':'`, "A line that starts a block, such as `if`, `else`, `for`, `while` or `def`, must end with a colon."),
		when(`^SyntaxError: .*Maybe you meant '=='`, "One `=` assigns a value: to compare two values, write `==`."),
		when(`^SyntaxError: '(.)' was never closed`, "The `$1` on this line is never closed: count the brackets."),
		when(`^SyntaxError: (?:unmatched|closing parenthesis) '(.)'`, "This `$1` does not match an opening bracket: count the brackets."),
		when(`^SyntaxError: (unterminated .*string|EOL while scanning)`, openText),
		when(`^SyntaxError: invalid (non-printable )?character`, curlyQuote),
		when(`^SyntaxError: .*Perhaps you forgot a comma`, "Two values stand side by side: put a comma or an operator such as `+` between them."),
		when(`^SyntaxError: '(return|break|continue)' (outside|not properly)`, "This `$1` is outside the function or loop that it belongs to: check its indentation."),
		when(`^ +(else|elif)\b[^&|\n]*\n    \^{4}\nSyntaxError: invalid syntax$`, "This `$1` has no `if`: it must be indented like its `if`, with every line between them indented further."),
		when(`^ +[^"'#\n]*\w(\+\+|--);?\n.*\nSyntaxError: invalid syntax$`, "Python has no `$1`: write `+= 1` or `-= 1`."),
		when(`^ +.*(&&|\|\||[( ]!\w).*\n.*\nSyntaxError: invalid syntax$`, "Python writes `&&`, `||` and `!` as `and`, `or` and `not`."),
		when(`^ +[^"'#\n]*=([<>]).*\n.*\nSyntaxError: invalid syntax`, "The signs are the wrong way round: write `$1=`."),
		when(`^ +(int|float|double|string|String|var|let|const) \w+ *=.*\n.*\nSyntaxError`, "Python needs no `$1` before a variable: begin with its name."),
		when(`^ +\w+( \w+)+ *=[^=:\n]+\n.*\nSyntaxError: invalid syntax$`, "A name cannot hold a space: join its words with `_`."),
		when(`^SyntaxError: invalid syntax$`, "Python cannot read this line: look at the marked place, and just before it, for a missing or extra sign or a misspelt keyword."),
		when(`^IndentationError: expected an indented block`, "The lines after a colon must be indented further than the line with the colon."),
		when(`^IndentationError: unexpected indent`, "This line is indented, but the line before it does not start a block: remove the spaces."),
		when(`^(IndentationError: unindent does not match|TabError)`, "The lines of one block must be indented alike, with the same number of spaces and no tabs among them."),
		when(`^NameError: name '(true|false|null|none)' is`, "Python does not know `$1`: it writes `True`, `False` and `None`, with capitals."),
		when(`^NameError: name '(math|random|sys|os|time|re|string|json|turtle)' is`, "The module `$1` is used but not imported: add `import $1` at the top."),
		when(`^NameError: name '(.+?)' is not defined`, "Nothing is called `$1` at this point: check its spelling, give it a value first, or put it in quotes if it is text."),
		when(`^UnboundLocalError: .*?'(.+?)'`, "The function reads `$1` before it gives it a value: a variable that a function assigns to is its own, even if one outside has that name."),
		when(`^TypeError: (can only concatenate str|unsupported operand type\(s\) for \S+( or pow\(\))?: ('(int|float)' and 'str'|'str' and '(int|float)')|can't multiply sequence by non-int|not all arguments converted)`,
			"Text and a number are mixed: `input()` always gives text, so convert with `int()`, `float()` or `str()`."),
		when(`^TypeError: '.+' not supported between instances of ('str' and '(int|float)'|'(int|float)' and 'str')`, "Text is compared with a number: convert the text with `int()` or `float()` first."),
		when(`^TypeError: '(str|float)' object cannot be interpreted as an integer`, "A whole number is needed here, not a `$1`: convert it with `int()`, or divide with `//`."),
		when(`^(TypeError|AttributeError): .*'NoneType'`, "A value is `None`: often a function has no `return`, or the result of a method such as `sort()` or `append()` was kept."),
		when(`^AttributeError: '(?:builtin_function_or_method|function|method)' object has no`, uncalled),
		when(`^TypeError: (int|float)\(\) argument must be .*, not 'list'`, "`$1()` converts one value and not a whole list: convert each item, as in `[$1(x) for x in words]`."),
		when(`^TypeError: can only concatenate list`, "`+` joins a list only to another list: to add one item, use `append()`."),
		when(`^TypeError: sequence item \d+: expected str instance`, "`join()` takes only texts: convert each item with `str()`."),
		when(`^TypeError: object of type '(int|float)' has no len`, "A number has no length: to count its digits, convert it with `str()` first."),
		when(`^ValueError: Unknown format code '.' for object of type 'str'`, "Text is formatted as a number: convert it with `int()` or `float()` first."),
		when(`^TypeError: '(\w+)' object is not callable`, "A value of type `$1` is called like a function: look for a missing operator before `(`, or a variable with a function's name."),
		when(`^TypeError: '(?:builtin_function_or_method|function|method)' object is not`, uncalled),
		when(`^TypeError: '(?:int|float)' object is not iterable`, "A number cannot be looped over: to count up to it, use `range()`."),
		when(`^TypeError: '(\w+)' object is not subscriptable`, "A value of type `$1` has no items to pick with `[ ]`: check what the variable holds."),
		when(`^TypeError: '(str|tuple)' object does not support item assignment`, "A `$1` cannot be changed in place: build a new one, or use a list."),
		when(`^TypeError: (list|string|tuple) indices must be integers`, "An index must be a whole number: convert it with `int()`, or divide with `//`."),
		when(`^TypeError: \S+\.(\w+)\(\) takes 0 positional arguments but 1`, "If `$1` is a method, its first parameter must be `self`."),
		when(`^TypeError: (\S+)\(\) (missing \d+ required|takes .* given)`, "The call of `$1` does not give as many arguments as its definition has parameters."),
		when(`^ValueError: (invalid literal for int\(\) with base 10|could not convert string to float): '[-+\d.]+( +[-+\d.]+)+ *'`, "The line holds several numbers: take it apart with `split()`, then convert each."),
		when(`^ValueError: invalid literal for int\(\) with base 10: '-?\d*\.\d+'`, "`int()` cannot read a number with a decimal point: use `float()`."),
		when(`^ValueError: (invalid literal for int\(\)|could not convert string to float)`, "The text that was converted is not a number: check what was read."),
		when(`^ValueError: (not enough|too many) values to unpack`, "The number of names left of `=` is not the number of values on its right."),
		when(`^IndexError: .*index out of range`, "The index is past the end: the items are numbered from 0 to `len(…) - 1`."),
		when(`^KeyError: `, "The key is not in the dictionary or set: test with `in` first."),
		when(`^ZeroDivisionError`, zeroDivisor),
		when(`^AttributeError: '(\w+)' object has no attribute '(\w+)'`, "A value of type `$1` has nothing called `$2`: check the spelling, and that the value has the type you expect."),
		when(`^AttributeError: (?:partially initialized )?module '([\w.]+)' has no attribute '(\w+)'`, "The module `$1` has nothing called `$2`: check the spelling and capitals, and that no file of yours hides a library by having its name."),
		when(`^EOFError: EOF when reading a line`, "The program calls `input()` more often than there are lines to read."),
		when(`^RecursionError`, endlessRecursion),
		when(`^ModuleNotFoundError: No module named '(.+?)'`, "There is no module `$1` here: check its spelling, and note that packages cannot be installed with `pip`."),
		when(`^FileNotFoundError`, "The file does not exist: check its name and its folder."),
	},
}
