//go:build ignore

// Calls one function of a Go program, with arguments of the types that it declares.
// call.go in package grader describes the protocol.
package main

import (
	"encoding/hex"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	// The student's package, whatever its own name.
	program "program"
)

const maxDepth = 100

var (
	token string
	// words are those of the arguments that have yet to be read.
	words []string
	// These are kept, so that code which replaces the streams is still heard from.
	stdout, stderr = os.NewFile(1, "stdout"), os.NewFile(2, "stderr")

	errorType = reflect.TypeOf((*error)(nil)).Elem()
	// natural has the type that a value gets where any will do.
	natural = map[byte]any{
		't': false, 'i': 0, 'd': 0.0, 's': "", 'b': []byte{}, 'l': []any{}, 'u': []any{}, 'e': []any{}, 'm': map[string]any{},
	}
)

func text(kind, value string) string { return kind + hex.EncodeToString([]byte(value)) }

func list(kind string, items []string) string {
	return strings.Join(append([]string{kind + strconv.Itoa(len(items))}, items...), " ")
}

func report(event string, parts ...string) {
	fmt.Fprintln(stderr, token+list("u", append([]string{text("s", event)}, parts...)))
	os.Exit(0)
}

func require(fits bool) {
	if !fits {
		report("signature", "s")
	}
}

func next() (kind byte, rest string) {
	word := words[0]
	words = words[1:]
	return word[0], word[1:]
}

func decode(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch kind := words[0][0]; {
	case kind == 'n':
		next()
		require(t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map || t.Kind() == reflect.Interface)
	case t.Kind() == reflect.Pointer:
		v.Set(decode(t.Elem()).Addr())
	case t.Kind() == reflect.Interface:
		require(t.NumMethod() == 0 && natural[kind] != nil)
		v.Set(decode(reflect.TypeOf(natural[kind])))
	case strings.IndexByte("luem", kind) >= 0:
		decodeCollection(v)
	default:
		decodeScalar(v)
	}
	return v
}

func decodeScalar(v reflect.Value) {
	kind, word := next()
	if kind == 's' || kind == 'b' {
		data, _ := hex.DecodeString(word)
		r, size := utf8.DecodeRune(data)
		switch value := reflect.ValueOf(string(data)); {
		case value.CanConvert(v.Type()):
			v.Set(value.Convert(v.Type()))
			return
		case size > 0 && size == len(data) && (v.Kind() == reflect.Int32 || v.Kind() == reflect.Uint8):
			kind, word = 'i', strconv.Itoa(int(r))
		}
	}
	switch {
	case kind == 't' && v.Kind() == reflect.Bool:
		v.SetBool(word == "1")
	case kind == 'i' && v.CanInt():
		n, err := strconv.ParseInt(word, 10, v.Type().Bits())
		require(err == nil)
		v.SetInt(n)
	case kind == 'i' && v.CanUint():
		n, err := strconv.ParseUint(word, 10, v.Type().Bits())
		require(err == nil)
		v.SetUint(n)
	default:
		require((kind == 'i' || kind == 'd') && v.CanFloat())
		x, _ := strconv.ParseFloat(word, 64)
		v.SetFloat(x)
	}
}

func decodeCollection(v reflect.Value) {
	kind, word := next()
	count, _ := strconv.Atoi(word)
	switch t := v.Type(); t.Kind() {
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, count, count))
		}
		require(v.Len() == count && (kind != 'm' || count == 0))
		for i := 0; i < count; i++ {
			v.Index(i).Set(decode(t.Elem()))
		}
	case reflect.Map:
		require(kind == 'm')
		v.Set(reflect.MakeMap(t))
		for ; count > 0; count -= 2 {
			key := decode(t.Key())
			require(key.Comparable())
			v.SetMapIndex(key, decode(t.Elem()))
		}
	default:
		require(kind == 'm' && t.Kind() == reflect.Struct)
		for ; count > 0; count -= 2 {
			field := v.FieldByName(decode(reflect.TypeOf("")).String())
			require(field.IsValid())
			// An unexported field can be set only through its address.
			reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(decode(field.Type()))
		}
	}
}

// encode calls no method of the value. It reports false for one that holds itself.
func encode(v reflect.Value, depth int) (string, bool) {
	var parts []reflect.Value
	kind := "m"
	switch {
	case depth > maxDepth:
		return "", false
	case !v.IsValid():
		return "n", true
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface:
		return encode(v.Elem(), depth+1)
	case v.Kind() == reflect.Bool:
		return map[bool]string{false: "t0", true: "t1"}[v.Bool()], true
	case v.CanInt():
		return "i" + strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return "i" + strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		return "d" + strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), true
	case v.Kind() == reflect.String:
		return text("s", v.String()), true
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
		kind = "l"
		for i := 0; i < v.Len(); i++ {
			parts = append(parts, v.Index(i))
		}
	case v.Kind() == reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			parts = append(parts, entry.Key(), entry.Value())
		}
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			parts = append(parts, reflect.ValueOf(v.Type().Field(i).Name), v.Field(i))
		}
	default:
		return text("o", "<"+v.Type().String()+">"), true
	}
	items := make([]string, len(parts))
	for i, part := range parts {
		var whole bool
		if items[i], whole = encode(part, depth+1); !whole {
			return "", false
		}
	}
	return list(kind, items), true
}

func encodeAll(values []reflect.Value) []string {
	items := make([]string, len(values))
	for i, v := range values {
		var whole bool
		if items[i], whole = encode(v, 0); !whole {
			items[i] = text("o", "<a value that holds itself, or is nested too deeply>")
		}
	}
	return items
}

// reportPanic gives the program's own part of the stack, as the runtime would.
func reportPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	callers := make([]uintptr, 50)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	details := fmt.Sprintf("panic: %v\n\n", cause)
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.File, "/") && !strings.HasPrefix(frame.File, "$") {
			details += fmt.Sprintf("%s(...)\n\t%s:%d\n", strings.TrimPrefix(frame.Function, "program."), frame.File, frame.Line)
		}
	}
	report("raised", list("l", []string{text("s", "panic")}), text("s", fmt.Sprint(cause)), text("s", details))
}

func main() {
	request, err := os.ReadFile(os.Args[1])
	if err != nil {
		panic(err)
	}
	os.Args = os.Args[:1]
	lines := strings.Split(string(request), "\n")
	token, words = lines[0], strings.Fields(lines[3])
	leaves, _ := strconv.Atoi(lines[2])

	function := reflect.ValueOf(program.SparklerFunctions[lines[1]])
	t := function.Type()
	_, word := next()
	count, _ := strconv.Atoi(word)
	require(count == t.NumIn() || t.IsVariadic() && count >= t.NumIn()-1)
	arguments := make([]reflect.Value, count)
	for i := range arguments {
		if t.IsVariadic() && i >= t.NumIn()-1 {
			arguments[i] = decode(t.In(t.NumIn() - 1).Elem())
		} else {
			arguments[i] = decode(t.In(i))
		}
	}

	fmt.Fprintln(stdout, token)
	defer reportPanic()
	results := function.Call(arguments)
	if last := len(results) - 1; last >= 0 && t.Out(last) == errorType {
		if err, failed := results[last].Interface().(error); failed {
			names := []string{text("s", "error"), text("s", strings.TrimPrefix(fmt.Sprintf("%T", err), "*"))}
			report("raised", list("l", names), text("s", err.Error()), "s")
		}
		results = results[:last]
	}
	returned := "v"
	if values := encodeAll(results); len(values) == 1 {
		returned = values[0]
	} else if len(values) > 1 {
		returned = list("u", values)
	}
	report("returned", returned, list("l", encodeAll(arguments[:leaves])))
}
