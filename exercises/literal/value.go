// Package literal holds the values of function tests. It reads them as teachers
// write them, carries them to and from a sandbox, compares them, and shows them
// in each language's notation. It evaluates nothing.
package literal

// Kind is a value's type, and its letter on the wire.
type Kind byte

// The kinds of value.
const (
	Null Kind = 'n'
	// Undefined is JavaScript's, and what a void function returns.
	Undefined Kind = 'v'
	Bool      Kind = 't'
	Int       Kind = 'i'
	Float     Kind = 'd'
	String    Kind = 's'
	Bytes     Kind = 'b'
	List      Kind = 'l'
	Tuple     Kind = 'u'
	Set       Kind = 'e'
	Map       Kind = 'm'
	// Other is anything that is not plain data. It equals nothing.
	Other Kind = 'o'
)

const (
	maxDepth = 100
	// maxDigits keeps arithmetic on an integer cheap.
	maxDigits = 100_000
)

// Value is plain data.
type Value struct {
	Kind Kind
	// Text is "true" or "false", an Int in decimal, the content of a String or
	// of Bytes, or the description of an Other.
	Text  string
	Float float64
	// Items are the elements. Those of a Map are keys and values in turn.
	Items []Value
}

// IsCollection reports whether the value is of a kind that has Items.
func (v Value) IsCollection() bool {
	return v.Kind == List || v.Kind == Tuple || v.Kind == Set || v.Kind == Map
}

// Contains reports whether the value or any part of it satisfies is.
func (v Value) Contains(is func(Value) bool) bool {
	for _, item := range v.Items {
		if item.Contains(is) {
			return true
		}
	}
	return is(v)
}

// Call is a function's name with its arguments.
type Call struct {
	// Function is one or more names, joined by "." or "::".
	Function  string
	Arguments []Value
	// Keywords name the last arguments.
	Keywords []string
}
