package tutor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/tokens"
)

// maxPlaces is the most places of one kind, such as stubs, at which a snippet is tried in a file.
const maxPlaces = 3

var (
	stub      = regexp.MustCompile(`^\s*(?:pass\b|\.\.\.|return\b|raise NotImpl|throw |panic\(|todo!|unimplemented!|(?:#|//|/\*).*(?i:todo|here|your))`)
	header    = regexp.MustCompile(`^\s*(?:def .*:|.*\).*\{)$`)
	control   = regexp.MustCompile(`^[\s}]*(?:if|else|for|while|switch|catch|match)\b`)
	statement = regexp.MustCompile(`^(?:return|if|for|while|def|import|from|print|let|const|var)\b|[^=!<>]=[^=]|[\n;]`)
)

// programs returns what a student could make of snippets by pasting them: each fresh one, and all
// together, as a whole file and at likely places in their own code and in the starter.
// Earlier are those that the student has been shown before.
func programs(e *exercises.Exercise, own []exercises.File, all, fresh, earlier []snippet) (list [][]exercises.File) {
	seen := map[string]bool{}
	add := func(files []exercises.File) {
		if key := fmt.Sprintf("%q", files); !seen[key] {
			seen[key], list = true, append(list, files)
		}
	}
	codes := codesOf(fresh)
	if len(all) > 1 {
		codes = slices.Insert(codes, 0, strings.Join(codesOf(all), "\n"), strings.Join(codes, "\n"))
	}
	assembled := assemblies(all, earlier)
	// The student's other files may be what fails, so the starter's are tried too.
	bases := [][]exercises.File{own, e.Starter}
	for _, base := range bases {
		for _, code := range slices.Concat(codes, assembled) {
			add(with(base, e.AnswerFile(), code))
			add(with(base, likestFile(e, base, code).Name, code))
		}
		replaced := base
		for _, code := range codesOf(blocksOf(all)) {
			replaced = with(replaced, likestFile(e, base, code).Name, code)
		}
		if len(blocksOf(all)) > 1 {
			add(replaced)
		}
	}
	for _, base := range bases {
		if len(earlier) > 0 {
			mended := base
			for _, code := range codesOf(slices.Concat(earlier, fresh)) {
				if f := likestFile(e, mended, code); !strings.Contains(f.Content, code) {
					mended = with(mended, f.Name, pastings(e.Language, f.Content, code)[0])
				}
			}
			add(mended)
		}
		mended := base
		for _, code := range codesOf(fresh) {
			f := likestFile(e, mended, code)
			mended = with(mended, f.Name, pastings(e.Language, f.Content, code)[0])
			add(mended)
		}
		for _, code := range codes {
			f := likestFile(e, base, code)
			for _, text := range pastings(e.Language, f.Content, code) {
				add(with(base, f.Name, text))
			}
		}
	}
	for _, code := range assembled {
		f := likestFile(e, e.Starter, code)
		lines := linesOf(f.Content)
		for _, i := range lastPlaces(lines, func(i int) bool { return stub.MatchString(lines[i]) }) {
			add(with(e.Starter, f.Name, strings.Join(slices.Concat(lines[:i], []string{indented(code, indentOf(lines[i]))}, lines[i+1:]), "\n")))
		}
	}
	return list
}

func codesOf(snippets []snippet) (codes []string) {
	for _, s := range snippets {
		codes = append(codes, s.code)
	}
	return codes
}

func with(files []exercises.File, name, content string) []exercises.File {
	others := slices.DeleteFunc(slices.Clone(files), func(f exercises.File) bool { return f.Name == name })
	return append(others, exercises.File{Name: name, Content: strings.TrimRight(content, "\n") + "\n"})
}

// likestFile returns the file that a student may change and that has the nearest match for code, or else the answer file.
func likestFile(e *exercises.Exercise, files []exercises.File, code string) exercises.File {
	wanted := codeTokens(e.Language, code)
	best, least := exercises.File{Name: e.AnswerFile()}, len(wanted)
	for _, f := range files {
		if grader.IsSource(e.Language, f.Name) && !slices.Contains(e.ReadOnly, f.Name) {
			if m := nearest(codeTokens(e.Language, f.Content), wanted); m.edits < least || m.edits == least && f.Name == e.AnswerFile() {
				best, least = f, m.edits
			}
		}
	}
	return best
}

// pastings returns text with code at each likely place, the likeliest first.
func pastings(language, text, code string) (texts []string) {
	lines := linesOf(strings.TrimRight(text, "\r\n"))
	text = strings.Join(lines, "\n")
	ended := code
	if language != "python" && !strings.ContainsAny(code[len(code)-1:], ";{}>") {
		ended += ";"
	}
	put := func(from, to int, indent, code string) {
		texts = append(texts, strings.Join(slices.Concat(lines[:from], []string{indented(code, indent)}, lines[to:]), "\n"))
	}
	have, wanted := codeTokens(language, text), codeTokens(language, code)
	if m := nearest(have, wanted); m.edits < len(wanted) && m.to > m.from {
		first, last := have[m.from], have[m.to-1]
		top, bottom := first.Line-1, last.Line
		indent := indentOf(lines[top])
		if m.from > 0 && have[m.from-1].Line == first.Line {
			texts = append(texts, text[:first.Offset]+code+text[last.Offset+len(last.Text):])
		}
		put(top, bottom, indent, ended)
		texts = append(texts, text[:first.Offset]+strings.ReplaceAll(code, "\n", "\n"+indent)+text[last.Offset+len(last.Text):])
		put(top, blockEnd(lines, top), indent, ended)
		put(top, top, indent, ended)
		put(bottom, bottom, indent, ended)
	}
	for _, i := range lastPlaces(lines, func(i int) bool { return stub.MatchString(lines[i]) }) {
		put(i, i+1, indentOf(lines[i]), ended)
		if !statement.MatchString(code) {
			put(i, i+1, indentOf(lines[i]), "return "+ended)
		}
	}
	put(len(lines), len(lines), "", ended)
	put(0, 0, "", ended)
	for _, i := range lastPlaces(lines, func(i int) bool { return header.MatchString(lines[i]) && !control.MatchString(lines[i]) }) {
		end := blockEnd(lines, i)
		if header.MatchString(strings.SplitN(code, "\n", 2)[0]) {
			put(i, end, indentOf(lines[i]), ended)
		}
		if end > i+1 && strings.HasSuffix(lines[i], "{") {
			end--
		}
		put(i+1, end, indentOf(lines[i])+tab, ended)
	}
	// A line that is missing often belongs at the end of a block.
	for _, i := range lastPlaces(lines, func(i int) bool { return endsBlock(lines, i) }) {
		put(i+1, i+1, indentOf(lines[i]), ended)
	}
	return texts
}

func lastPlaces(lines []string, fits func(int) bool) (places []int) {
	for i := len(lines) - 1; i >= 0 && len(places) < maxPlaces; i-- {
		if fits(i) {
			places = append(places, i)
		}
	}
	return places
}

func endsBlock(lines []string, i int) bool {
	next := slices.IndexFunc(lines[i+1:], isFilled)
	return indentOf(lines[i]) != "" && (next < 0 || len(indentOf(lines[i+1+next])) < len(indentOf(lines[i])))
}

// blockEnd returns the line after the one at top, all that is indented below it, and any closing brace.
func blockEnd(lines []string, top int) int {
	end := top + 1
	for end < len(lines) && (!isFilled(lines[end]) || len(indentOf(lines[end])) > len(indentOf(lines[top]))) {
		end++
	}
	if end < len(lines) && strings.HasSuffix(lines[top], "{") && strings.HasPrefix(strings.TrimSpace(lines[end]), "}") {
		end++
	}
	return end
}

// match is a stretch of tokens, and how many edits turn it into the ones wanted.
type match struct{ from, to, edits int }

// nearest returns the stretch of have that is most like wanted, and the longest of equals.
func nearest(have, wanted []tokens.Token) match {
	better := func(a, b match) match {
		if b.edits < a.edits || b.edits == a.edits && b.to-b.from > a.to-a.from {
			return b
		}
		return a
	}
	// column[j] is the best match for wanted[:j] that ends at the token in hand.
	column := make([]match, len(wanted)+1)
	for j := range column {
		column[j].edits = j
	}
	best := column[len(wanted)]
	for i, token := range have {
		diagonal := column[0]
		column[0] = match{from: i + 1, to: i + 1}
		for j, want := range wanted {
			swapped := match{diagonal.from, i + 1, diagonal.edits}
			if token.Text != want.Text {
				swapped.edits++
			}
			diagonal = column[j+1]
			column[j+1] = better(swapped, better(match{diagonal.from, i + 1, diagonal.edits + 1}, match{column[j].from, i + 1, column[j].edits + 1}))
		}
		best = better(best, column[len(wanted)])
	}
	return best
}
