package twig

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// undefined is the value of a name that has none.
type undefined struct{}

// Hash keeps its keys in the order in which they came, as PHP does.
type Hash struct {
	keys   []string
	values map[string]any
}

// NewHash takes keys and values in turn.
func NewHash(pairs ...any) *Hash {
	h := &Hash{values: map[string]any{}}
	for i := 0; i+1 < len(pairs); i += 2 {
		h.Set(toText(pairs[i]), pairs[i+1])
	}
	return h
}

// Set adds a key, or gives it another value.
func (h *Hash) Set(key string, value any) {
	if _, known := h.values[key]; !known {
		h.keys = append(h.keys, key)
	}
	h.values[key] = value
}

// All yields the keys and values in order.
func (h *Hash) All(yield func(string, any) bool) {
	for _, key := range h.keys {
		if !yield(key, h.values[key]) {
			return
		}
	}
}

func toText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case Late:
		return v.Mark
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1e18 {
			return strconv.FormatInt(int64(v), 10)
		}
		return strconv.FormatFloat(v, 'G', 14, 64)
	case bool:
		if v {
			return "1"
		}
	case []any, *Hash:
		return "Array"
	}
	return ""
}

// text is toText for what is going to be examined.
func (r *run) text(value any) string {
	text := toText(value)
	r.spend(stepCost + len(text))
	if slices.ContainsFunc(r.Late, func(mark string) bool { return strings.Contains(text, mark) }) {
		fail("it examines or changes the student's answer, which Sparkler can only put in whole")
	}
	return text
}

func (r *run) number(value any) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(r.text(value)), 64) // PHP takes other text as 0.
	if exact, ok := value.(float64); ok {
		n = exact
	}
	if math.IsNaN(n) || math.IsInf(n, 0) {
		fail("a number is too large")
	}
	return n
}

func (r *run) integer(value any) int { return int(max(min(r.number(value), 1<<53), -1<<53)) }

func (r *run) truth(value any) bool {
	if isCollection(value) {
		_, values := r.items(value)
		return len(values) > 0
	}
	text := r.text(value)
	return text != "" && text != "0"
}

func isCollection(value any) bool {
	switch value.(type) {
	case []any, *Hash:
		return true
	}
	return false
}

func isNull(value any) bool {
	_, missing := value.(undefined)
	return value == nil || missing
}

func (r *run) isEmpty(value any) bool {
	if isCollection(value) {
		return !r.truth(value)
	}
	return r.text(value) == ""
}

func (r *run) items(value any) (keys, values []any) {
	switch v := value.(type) {
	case []any:
		for i := range v {
			keys = append(keys, float64(i))
		}
		values = slices.Clone(v)
	case *Hash:
		for key, value := range v.All {
			keys, values = append(keys, key), append(values, value)
		}
	}
	r.spend(len(values) * stepCost)
	return keys, values
}

func (r *run) attribute(value any, key string) any {
	r.spend(stepCost + len(key))
	switch v := value.(type) {
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v) {
			return v[i]
		}
	case *Hash:
		if found, ok := v.values[key]; ok {
			return found
		}
	}
	return undefined{}
}

// compare is as loose as PHP's.
func (r *run) compare(a, b any) int {
	_, aIsBool := a.(bool)
	_, bIsBool := b.(bool)
	if aIsBool || bIsBool || isNull(a) || isNull(b) {
		return cmp.Compare(toText(r.truth(a)), toText(r.truth(b)))
	}
	if isCollection(a) || isCollection(b) {
		return cmp.Compare(r.json(a, 0), r.json(b, 0))
	}
	x, xErr := strconv.ParseFloat(r.text(a), 64)
	y, yErr := strconv.ParseFloat(r.text(b), 64)
	if xErr == nil && yErr == nil {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(toText(a), toText(b))
}

func (r *run) contains(whole, part any) bool {
	if !isCollection(whole) {
		return strings.Contains(r.text(whole), r.text(part))
	}
	_, values := r.items(whole)
	return slices.ContainsFunc(values, func(value any) bool { return r.compare(value, part) == 0 })
}

func binary(sign string, left, right expression) expression {
	return func(r *run) any {
		a := left(r)
		switch sign {
		case "or":
			return r.truth(a) || r.truth(right(r))
		case "and":
			return r.truth(a) && r.truth(right(r))
		case "??":
			if isNull(a) {
				return right(r)
			}
			return a
		}
		switch b := right(r); sign {
		case "==", "!=", "<", "<=", ">", ">=":
			order := r.compare(a, b)
			return order == 0 && strings.HasSuffix(sign, "=") && sign != "!=" || order < 0 && strings.ContainsAny(sign, "<!") || order > 0 && strings.ContainsAny(sign, ">!")
		case "in", "not in":
			return r.contains(b, a) == (sign == "in")
		case "starts with":
			return strings.HasPrefix(r.text(a), r.text(b))
		case "ends with":
			return strings.HasSuffix(r.text(a), r.text(b))
		case "..":
			return numbers(r, arguments{a, b})
		case "~":
			r.spend(len(toText(a)) + len(toText(b)))
			return toText(a) + toText(b)
		default:
			return arithmetic(sign, r.number(a), r.number(b))
		}
	}
}

func arithmetic(sign string, a, b float64) float64 {
	switch sign {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "**":
		return math.Pow(a, b)
	case "%":
		a, b = math.Trunc(a), math.Trunc(b)
	}
	switch {
	case b == 0:
		fail("it divides by zero")
	case sign == "%":
		return math.Mod(a, b)
	case sign == "//":
		return math.Floor(a / b)
	}
	return a / b
}

var tests = map[string]func(*run, any) bool{
	"defined":  func(_ *run, v any) bool { _, missing := v.(undefined); return !missing },
	"null":     func(_ *run, v any) bool { return isNull(v) },
	"none":     func(_ *run, v any) bool { return isNull(v) },
	"iterable": func(_ *run, v any) bool { return isCollection(v) },
	"empty":    (*run).isEmpty,
	"even":     func(r *run, v any) bool { return r.integer(v)%2 == 0 },
	"odd":      func(r *run, v any) bool { return r.integer(v)%2 != 0 },
}
