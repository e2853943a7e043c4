package tutor

import (
	"regexp"
	"slices"
	"strings"

	"sparkler/grader/tokens"
)

// snippet is code in a reply, and the bytes of the reply that hold it.
type snippet struct {
	code       string
	start, end int
	// fenced marks a block, and indent is what its first line had before it.
	fenced bool
	indent string
}

var (
	// A fence need not start its line, or be closed.
	fenced = regexp.MustCompile("(?s)(?:```+|~~~+)(?:[ \t]*[\\w+#.:-]*(?: +\\w+=\"[^\"\n]*\")*[ \t]*\n|(?:python|javascript|java|cpp|rust) +)?(.*?)(?:```+|~~~+|$)")
	inline = regexp.MustCompile("`+([^`]+)`+|<code>(.+?)</code>")
	// margin is what quoting, numbering, a list, a REPL or a diff puts before a line of code.
	margin      = regexp.MustCompile(`^(?:\s*(?:>>> |\.\.\. |> ?|\d+ ?\| ?|\d+[.):] |[-*•] )|\+)`)
	commented   = regexp.MustCompile(`^\s*(?:#(?: |$)|// ?)`)
	contraction = regexp.MustCompile(`(\pL)'(s|t|re|ll|ve|d|m)\b`)
	// sentenceStart leaves out "N = 3" and "System.out".
	sentenceStart = regexp.MustCompile(`^\p{Lu}\pL*[,:!]? +[^=:+\-*/<> ]`)
	codeSign      = regexp.MustCompile(`[\w!)\]][(\[]|[=;{}+*/%<>]| - `)
	operator      = regexp.MustCompile(`^(?:[-+*/%<>=!&|:]+=?|return)$`)
	pair          = regexp.MustCompile(`^[a-z]\w?,[a-z]\w?\W?$`)
	// mention is the name of something, such as input() or .split.
	mention = regexp.MustCompile(`^[\w.:!]*(?:\(\))?$`)
)

// findSnippets finds code in fences, between backticks, on lines of its own and within sentences.
// It may take words for code, which costs a grading.
func findSnippets(language, reply string) (found []snippet) {
	done := 0
	for _, at := range fenced.FindAllStringSubmatchIndex(reply, -1) {
		found = append(found, unfenced(language, reply[:at[0]], done)...)
		block := reply[at[2]:at[3]]
		found = append(found, snippet{code: tidy(block), start: at[0], end: at[1], fenced: true, indent: indentOf(linesOf(strings.TrimLeft(block, "\n"))[0])})
		done = at[1]
	}
	return slices.DeleteFunc(append(found, unfenced(language, reply, done)...), func(s snippet) bool {
		return mention.MatchString(s.code) && !strings.HasSuffix(s.code, ":") || len(codeTokens(language, s.code)) < 2
	})
}

// unfenced looks at text from an offset on.
func unfenced(language, text string, at int) (found []snippet) {
	start, end := -1, 0
	endRun := func() {
		if start >= 0 {
			found, start = append(found, inRun(text[start:end], start)...), -1
		}
	}
	for whole := range strings.Lines(text[at:]) {
		line := strings.TrimRight(whole, " \t\n")
		switch {
		case line == "":
		case !isCode(language, margin.ReplaceAllString(line, ""), start >= 0):
			endRun()
			found = append(found, inSentence(line, at)...)
		case start < 0:
			start = at
			fallthrough
		default:
			end = at + len(line)
		}
		at += len(whole)
	}
	endRun()
	return found
}

// inRun allows for words that were taken for code, as in "try this:" or "use print(x)".
func inRun(run string, offset int) []snippet {
	first, rest, several := strings.Cut(run, "\n")
	if several && strings.HasSuffix(first, ":") && len(indentOf(strings.TrimLeft(rest, "\n"))) <= len(indentOf(first)) && !margin.MatchString(first) {
		return append(inSentence(first, offset), inRun(rest, offset+len(first)+1)...)
	}
	found := []snippet{{code: tidy(run), start: offset, end: offset + len(run)}}
	if !several {
		found = append(found, inSentence(run, offset)...)
	}
	return slices.CompactFunc(found, func(a, b snippet) bool { return a.code == b.code })
}

// isCode tells a line of code from one of prose.
func isCode(language, line string, afterCode bool) bool {
	bare := strings.TrimSpace(contraction.ReplaceAllString(inline.ReplaceAllString(line, ""), "$1$2"))
	all := codeTokens(language, bare)
	if len(all) == 0 {
		return afterCode && bare != ""
	}
	depth, names := 0, 0
	for _, t := range all {
		if names++; t.Kind != tokens.Name || depth > 0 {
			names = 0
		}
		if names == 3 {
			return false
		}
		if t.Kind == tokens.Mark {
			depth += nesting(t.Text)
		}
	}
	if inline.MatchString(line) && !codeSign.MatchString(bare) {
		return false
	}
	last := all[len(all)-1].Text
	if last == "?" || last == "." && !strings.HasSuffix(bare, "..") || strings.HasPrefix(bare, "**") ||
		sentenceStart.MatchString(bare) && !strings.ContainsAny(last, ";{}") {
		return false
	}
	return all[0].Kind == tokens.Keyword || codeSign.MatchString(bare) && all[0].Kind != tokens.Text ||
		afterCode && (indentOf(line) != "" || all[0].Kind == tokens.Mark)
}

// inSentence finds the code in a line of prose that starts at an offset.
func inSentence(line string, offset int) (found []snippet) {
	add := func(from, to int) {
		code := strings.TrimRight(line[from:to], ".,?! ")
		for _, wrap := range []string{"**", `"`, "'"} {
			if inner, ok := strings.CutPrefix(code, wrap); ok && strings.HasSuffix(inner, wrap) {
				code = strings.TrimRight(strings.TrimSuffix(inner, wrap), ".,")
			}
		}
		if codeSign.MatchString(code) {
			found = append(found, snippet{code: code, start: offset + from, end: offset + from + len(strings.TrimRight(line[from:to], ".,?! "))})
		}
	}
	for _, at := range inline.FindAllStringSubmatchIndex(line, -1) {
		found = append(found, snippet{code: strings.TrimSpace(line[max(at[2], at[4]):max(at[3], at[5])]), start: offset + at[0], end: offset + at[1]})
	}
	line = inline.ReplaceAllStringFunc(line, func(span string) string { return strings.Repeat(" ", len(span)) })
	line = margin.ReplaceAllStringFunc(line, func(span string) string { return strings.Repeat(" ", len(span)) })
	words := chunks(line)
	word := func(i int) string { return line[words[i][0]:words[i][1]] }
	for i := 0; i < len(words); i++ {
		// An operator binds the words on both its sides, and a comma those of "a, b = b, a".
		first := i
		for i+1 < len(words) && (operator.MatchString(word(i)) || operator.MatchString(word(i+1)) && word(i+1) != "return" ||
			strings.HasSuffix(word(i), ";") || pair.MatchString(word(i)+word(i+1))) {
			i++
		}
		add(words[first][0], words[i][1])
	}
	if colon := strings.Index(line, ": "); colon >= 0 && !sentenceStart.MatchString(line[colon+2:]) && !strings.HasPrefix(line[colon+2:], " ") {
		add(colon+2, len(line))
	}
	slices.SortStableFunc(found, func(a, b snippet) int { return a.start - b.start })
	return slices.Compact(found)
}

// chunks returns where the words of a line start and end. What is in brackets belongs to its word.
func chunks(line string) (words [][2]int) {
	start, depth := 0, 0
	for i, r := range line + " " {
		if depth = max(0, depth+nesting(string(r))); r == ' ' && (depth == 0 || i == len(line)) {
			if i > start {
				words = append(words, [2]int{start, i})
			}
			start = i + 1
		}
	}
	return words
}

func nesting(mark string) int {
	switch mark {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

func codeTokens(language, code string) []tokens.Token {
	return slices.DeleteFunc(tokens.Split(language, code), func(t tokens.Token) bool { return t.Kind == tokens.Comment })
}

// tidy takes off margins, the marks that make all of it a comment, the lines that a diff removes, and the indentation that all lines share.
func tidy(code string) string {
	lines := linesOf(code)
	if !slices.ContainsFunc(lines, func(line string) bool { return isFilled(line) && !commented.MatchString(line) }) {
		for i, line := range lines {
			lines[i] = commented.ReplaceAllString(line, "")
		}
	}
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+") }) {
		lines = slices.DeleteFunc(lines, func(line string) bool {
			return strings.HasPrefix(line, "-") || strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "+++")
		})
		for i, line := range lines {
			if strings.HasPrefix(line, "+") {
				lines[i] = " " + line[1:]
			}
		}
	} else if first := slices.IndexFunc(lines, isFilled); first >= 0 && margin.MatchString(lines[first]) {
		for i, line := range lines {
			lines[i] = margin.ReplaceAllString(line, "")
		}
	}
	shared := len(code) * len(tab)
	for _, line := range lines {
		if isFilled(line) {
			shared = min(shared, len(indentOf(line)))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(shared, len(line)):]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

const tab = "    "

// linesOf indents with spaces, since Python refuses a mixture.
func linesOf(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indent := indentOf(line)
		lines[i] = strings.TrimRight(strings.ReplaceAll(indent, "\t", tab)+line[len(indent):], " \r")
	}
	return lines
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func isFilled(line string) bool { return strings.TrimSpace(line) != "" }
