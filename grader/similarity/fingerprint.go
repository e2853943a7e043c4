package similarity

import (
	"slices"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/grader"
	"sparkler/grader/tokens"
)

// A fingerprint is the least of window hashes in a row, each of gram tokens. They
// stay inside one statement, so that no statement put between two breaks any.
const (
	gram   = 3
	window = 2
	// edge stands before and after each statement, so that a short one has a fingerprint too.
	edge = 0
)

// program is a submission as it is compared.
type program struct {
	// prints are its fingerprints, all different.
	prints []uint64
	lines  []line
}

// line is what is kept of a statement, to show where two programs match.
type line struct {
	shape uint64
	Span
}

func mix(a, b uint64) uint64 {
	a = (a ^ b) * 0x9e3779b97f4a7c15
	return a ^ a>>29 + 1
}

func hash(text string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

func statementsOf(language string, files []exercises.File) []statement {
	s := splitter{language: language}
	for i, f := range files {
		if notebook.Is(f.Name) {
			f.Content = notebook.Script(f.Content)
		}
		if grader.IsSource(language, f.Name) || notebook.Is(f.Name) {
			s.file, s.depth, s.outer = i, 0, nil
			s.split(tokens.Split(language, f.Content))
		}
	}
	return s.done
}

// fingerprint reads every chosen name as the same one.
func fingerprint(statements []statement, chosen map[string]bool) program {
	p := program{lines: make([]line, 0, len(statements))}
	var codes []uint64
	for _, st := range statements {
		codes = append(codes[:0], edge)
		var shape uint64
		for _, t := range st.tokens {
			code := hash(t.Text)
			if t.Kind == tokens.Text || t.Kind == tokens.Number {
				// A copy tends to keep its literals, wherever they move.
				p.prints = append(p.prints, code)
			}
			if t.Kind == tokens.Text || t.Kind == tokens.Name && chosen[t.Text] {
				code = uint64(t.Kind)
			}
			codes, shape = append(codes, code), mix(shape, code)
		}
		codes = append(codes, edge)
		p.prints = winnow(p.prints, codes)
		p.lines = append(p.lines, line{shape, Span{st.file, st.tokens[0].Line, lastLine(st.tokens[len(st.tokens)-1])}})
	}
	p.prints = numbered(p.prints)
	return p
}

// winnow appends the least hash of each window, once. It overwrites codes.
func winnow(prints, codes []uint64) []uint64 {
	grams := codes[:len(codes)-gram+1]
	for i := range grams {
		var h uint64
		for _, code := range codes[i : i+gram] {
			h = mix(h, code)
		}
		grams[i] = h
	}
	size, taken := min(window, len(grams)), -1
	for start := 0; start+size <= len(grams); start++ {
		least := start
		for i := start + 1; i < start+size; i++ {
			if grams[i] <= grams[least] {
				least = i
			}
		}
		if least != taken {
			prints, taken = append(prints, grams[least]), least
		}
	}
	return prints
}

// numbered makes each repeat of a fingerprint a fingerprint of its own.
func numbered(prints []uint64) []uint64 {
	slices.Sort(prints)
	var last, repeat uint64
	for i, p := range prints {
		if p != last {
			last, repeat = p, 0
		}
		repeat++
		prints[i] = mix(p, repeat)
	}
	return prints
}
