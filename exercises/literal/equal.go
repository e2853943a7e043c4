package literal

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Rule says how a value is compared with the one expected.
type Rule struct {
	Language string
	// Tolerance applies where a Float is expected, absolutely or relatively.
	Tolerance float64
}

// Equal reports whether got will do for want. An integer is never compared
// loosely, and NaN and Other equal nothing.
func (r Rule) Equal(got, want Value) bool {
	got, want = r.alike(got, want)
	switch {
	case want.Kind == Float && (got.Kind == Float || got.Kind == Int):
		x := got.number()
		return x == want.Float || !math.IsInf(want.Float, 0) && math.Abs(x-want.Float) <= r.Tolerance*max(1, math.Abs(want.Float))
	case want.Kind == Int && got.Kind == Float:
		return got.whole() == want.Text
	case got.Kind != want.Kind, got.Kind == Other, got.Text != want.Text:
		return false
	case got.Kind == Set:
		return slices.EqualFunc(entries(got, 1), entries(want, 1), r.equalEntries)
	case got.Kind == Map:
		return slices.EqualFunc(entries(got, 2), entries(want, 2), r.equalEntries)
	}
	return slices.EqualFunc(got.Items, want.Items, r.Equal)
}

func (r Rule) equalEntries(got, want entry) bool {
	return slices.EqualFunc(got.items, want.items, r.Equal)
}

// alike removes the differences that the language itself does not make.
func (r Rule) alike(got, want Value) (Value, Value) {
	switch {
	case r.Language == "python":
	case want.Kind == Tuple && got.Kind == List, want.Kind == List && got.Kind == Tuple:
		want.Kind = got.Kind
	case want.Kind == Map && len(want.Items) == 0 && got.Kind == Set:
		want.Kind = Set
	case want.Kind == Set && got.Kind == List && r.Language != "javascript":
		// Braces are also how these languages write an array.
		want.Kind = List
	case want.Kind == Map && len(want.Items) == 0 && got.Kind == List && r.Language != "javascript":
		want.Kind = List
	case want.Kind == Map && got.Kind == Map && r.Language == "javascript":
		got, want = withTextKeys(got), withTextKeys(want)
	case want.Kind == String && got.Kind == Int && r.Language == "go" && utf8.RuneCountInString(want.Text) == 1:
		want = Value{Kind: Int, Text: strconv.Itoa(int([]rune(want.Text)[0]))}
	case want.Kind == Bytes && got.Kind == List && (r.Language == "go" || r.Language == "rust"):
		want = numbersOf(want.Text)
	case want.Kind == Bool && got.Kind == Int && r.Language == "c":
		got = Value{Kind: Bool, Text: strconv.FormatBool(got.Text != "0")}
	}
	if got.Kind == Undefined && r.Language != "javascript" {
		got.Kind = Null
	}
	return got, want
}

func numbersOf(bytes string) Value {
	list := Value{Kind: List}
	for _, b := range []byte(bytes) {
		list.Items = append(list.Items, Value{Kind: Int, Text: strconv.Itoa(int(b))})
	}
	return list
}

func withTextKeys(v Value) Value {
	v.Items = slices.Clone(v.Items)
	for i := 0; i < len(v.Items); i += 2 {
		if v.Items[i].Kind == Int {
			v.Items[i].Kind = String
		}
	}
	return v
}

func (v Value) number() float64 {
	if v.Kind == Float {
		return v.Float
	}
	f, _ := strconv.ParseFloat(v.Text, 64)
	return f
}

// whole returns a Float in decimal if it is an integer, and otherwise "".
func (v Value) whole() string {
	if math.IsInf(v.Float, 0) || v.Float != math.Trunc(v.Float) {
		return ""
	}
	n, _ := big.NewFloat(v.Float).Int(nil)
	return n.String()
}

// entry is an element of a set, or a key with its value.
type entry struct{ items []Value }

// entries sorts an unordered collection, so that equal ones line up.
func entries(v Value, width int) []entry {
	var all []entry
	for items := range slices.Chunk(v.Items, width) {
		all = append(all, entry{items})
	}
	slices.SortFunc(all, func(a, b entry) int { return order(a.items[0], b.items[0]) })
	return all
}

func order(a, b Value) int {
	isNumber := func(v Value) bool { return v.Kind == Int || v.Kind == Float }
	switch {
	case isNumber(a) && isNumber(b):
		return cmp.Or(cmp.Compare(a.number(), b.number()), strings.Compare(a.Text, b.Text))
	case isNumber(a):
		return -1
	case isNumber(b):
		return 1
	case a.Kind == Set && b.Kind == Set:
		a.Items, b.Items = slices.SortedFunc(slices.Values(a.Items), order), slices.SortedFunc(slices.Values(b.Items), order)
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text, b.Text), slices.CompareFunc(a.Items, b.Items, order))
}
