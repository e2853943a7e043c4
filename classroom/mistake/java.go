package mistake

var (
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

func java(found string, compiling bool) (text, general string) {
	if compiling {
		return compilerSays + found, compilerSays + blank(apply(found, javacBefore), punctuation)
	}
	return found, blank(apply(found, javaBefore), nil)
}
