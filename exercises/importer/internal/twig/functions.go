package twig

import (
	"cmp"
	"html"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// function is also a filter, whose subject is its first argument.
type function func(*run, arguments) any

type arguments []any

func (a arguments) or(i int, fallback any) any {
	if i >= len(a) || isNull(a[i]) {
		return fallback
	}
	return a[i]
}

func onText(f func(string) string) function {
	return func(r *run, a arguments) any { return f(r.text(a[0])) }
}

var functions = map[string]function{
	"range":     numbers,
	"random":    random,
	"attribute": func(r *run, a arguments) any { return r.attribute(a.or(0, nil), r.text(a.or(1, nil))) },
	"min":       extreme(slices.MinFunc[[]any]),
	"max":       extreme(slices.MaxFunc[[]any]),
	// The importer draws one variant, with a seed of its own.
	"set_random_seed": func(*run, arguments) any { return "" },
}

var filters = map[string]function{
	"e": escape, "escape": escape, "slice": slice, "replace": replace, "merge": merge, "join": join, "round": round,
	"raw":         func(_ *run, a arguments) any { return a[0] },
	"upper":       onText(strings.ToUpper),
	"lower":       onText(strings.ToLower),
	"capitalize":  onText(capitalize),
	"trim":        trim,
	"abs":         func(r *run, a arguments) any { return math.Abs(r.number(a[0])) },
	"json_encode": func(r *run, a arguments) any { return r.json(a[0], 0) },
	"length":      func(r *run, a arguments) any { return float64(len(r.parts(a[0]))) },
	"keys":        func(r *run, a arguments) any { keys, _ := r.items(a[0]); return keys },
	"first":       func(r *run, a arguments) any { return r.attribute(r.parts(a[0]), "0") },
	"last": func(r *run, a arguments) any {
		all := r.parts(a[0])
		return r.attribute(all, toText(float64(len(all)-1)))
	},
	"reverse": rearranged(func(_ *run, all []any) { slices.Reverse(all) }),
	"sort":    rearranged(func(r *run, all []any) { slices.SortStableFunc(all, r.compare) }),
	"shuffle": rearranged(func(r *run, all []any) {
		r.Drew = true
		r.Random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	}),
	"default": func(r *run, a arguments) any {
		if r.isEmpty(a[0]) {
			return a.or(1, "")
		}
		return a[0]
	},
	"split": func(r *run, a arguments) any {
		var all []any
		for part := range strings.SplitSeq(r.text(a[0]), r.text(a.or(1, ""))) {
			r.spend(stepCost)
			all = append(all, part)
		}
		return all
	},
}

func capitalize(text string) string {
	_, n := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:n]) + strings.ToLower(text[n:])
}

func trim(r *run, a arguments) any {
	text, cut, side := r.text(a[0]), r.text(a.or(1, " \t\n\r\x00\v")), r.text(a.or(2, "both"))
	r.spend(len(text) * len(cut) / stepCost)
	if side != "right" {
		text = strings.TrimLeft(text, cut)
	}
	if side != "left" {
		text = strings.TrimRight(text, cut)
	}
	return text
}

// parts are a collection's values or a text's characters.
func (r *run) parts(value any) []any {
	_, all := r.items(value)
	if !isCollection(value) {
		for _, c := range r.text(value) {
			r.spend(stepCost)
			all = append(all, string(c))
		}
	}
	return all
}

// like puts parts together as a list or a text, whichever the original was.
func (r *run) like(original any, parts []any) any {
	if isCollection(original) {
		return parts
	}
	return join(r, arguments{parts})
}

func rearranged(change func(*run, []any)) function {
	return func(r *run, a arguments) any {
		all := r.parts(a[0])
		change(r, all)
		return r.like(a[0], all)
	}
}

func extreme(pick func([]any, func(a, b any) int) any) function {
	return func(r *run, a arguments) any {
		if len(a) == 1 {
			_, a = r.items(a[0])
		}
		if len(a) == 0 {
			fail("min or max is given nothing")
		}
		return pick(a, r.compare)
	}
}

func join(r *run, a arguments) any {
	_, values := r.items(a[0])
	texts, glue := make([]string, len(values)), r.text(a.or(1, ""))
	for i, value := range values {
		texts[i] = toText(value)
		r.spend(len(texts[i]) + len(glue))
	}
	return strings.Join(texts, glue)
}

func slice(r *run, a arguments) any {
	all := r.parts(a[0])
	start, length := r.integer(a.or(1, 0.0)), r.integer(a.or(2, float64(len(all))))
	if start < 0 {
		start += len(all)
	}
	rest := all[min(max(start, 0), len(all)):]
	if length < 0 {
		length += len(rest)
	}
	return r.like(a[0], rest[:min(max(length, 0), len(rest))])
}

func merge(r *run, a arguments) any {
	keys, values := r.items(a[0])
	moreKeys, more := r.items(a.or(1, nil))
	_, firstIsHash := a[0].(*Hash)
	if _, secondIsHash := a.or(1, nil).(*Hash); !firstIsHash && !secondIsHash {
		return append(values, more...)
	}
	merged := NewHash()
	values = append(values, more...)
	for i, key := range append(keys, moreKeys...) {
		merged.Set(toText(key), values[i])
	}
	return merged
}

func replace(r *run, a arguments) any {
	keys, values := r.items(a.or(1, nil))
	// This only lets a public Java class share a file, which Sparkler allows anyway.
	if _, late := a[0].(Late); late && len(keys) == 1 && strings.TrimSpace(toText(keys[0])) == "public class" && strings.TrimSpace(toText(values[0])) == "class" {
		return a[0]
	}
	text := r.text(a[0])
	var pairs [][2]string
	for i, key := range keys {
		if old := r.text(key); old != "" {
			pairs = append(pairs, [2]string{old, toText(values[i])})
			r.spend(len(text) + strings.Count(text, old)*len(toText(values[i])))
		}
	}
	slices.SortStableFunc(pairs, func(x, y [2]string) int { return cmp.Compare(len(y[0]), len(x[0])) })
	var flat []string
	for _, pair := range pairs {
		flat = append(flat, pair[:]...)
	}
	return strings.NewReplacer(flat...).Replace(text)
}

func round(r *run, a arguments) any {
	how, known := map[string]func(float64) float64{"common": math.Round, "floor": math.Floor, "ceil": math.Ceil}[r.text(a.or(2, "common"))]
	if !known {
		fail("round is given an unknown method")
	}
	scale := math.Pow10(r.integer(a.or(1, 0.0)))
	return how(r.number(a[0])*scale) / scale
}

func numbers(r *run, a arguments) any {
	from, to, step := r.number(a.or(0, 0.0)), r.number(a.or(1, 0.0)), math.Abs(r.number(a.or(2, 1.0)))
	item := func(n float64) any { return n }
	if first, last := r.text(a.or(0, "")), r.text(a.or(1, "")); len(first) == 1 && len(last) == 1 && first[0] > '9' {
		from, to, item = float64(first[0]), float64(last[0]), func(n float64) any { return string(rune(n)) }
	}
	var all []any
	for i := 0.0; i*step <= math.Abs(to-from); i++ {
		r.spend(stepCost)
		all = append(all, item(from+math.Copysign(i*step, to-from)))
	}
	return all
}

func random(r *run, a arguments) any {
	r.Drew = true
	bound := a.or(0, float64(math.MaxInt32))
	if _, isNumber := bound.(float64); isNumber {
		x, y := r.integer(bound), r.integer(a.or(1, 0.0))
		return float64(min(x, y) + r.Random.IntN(max(x, y)-min(x, y)+1))
	}
	all := r.parts(bound)
	if len(all) == 0 {
		fail("random has nothing to pick from")
	}
	return all[r.Random.IntN(len(all))]
}

var inC = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`).Replace

var escapers = map[string]func(string) string{
	"py": strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace, "c": inC, "java": inC, "js": inC, "html": html.EscapeString,
}

func escape(r *run, a arguments) any {
	kind := strings.Replace(r.text(a.or(1, "html")), "python", "py", 1)
	escaper, known := escapers[kind]
	if !known {
		fail("Sparkler does not know the escaper %.40q", kind)
	}
	if late, ok := a[0].(Late); ok && kind != "html" {
		return late.EscapedMark
	}
	return escaper(r.text(a[0]))
}
