package literal

import (
	"flag"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The properties run on the same cases every time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20240229"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func drawValue(t *rapid.T, depth int) Value {
	v := Value{Kind: Kind(rapid.SampledFrom([]byte("nvtidsbluem")[:min(11, 7+4*depth)]).Draw(t, "kind"))}
	switch {
	case v.Kind == Bool:
		v.Text = strconv.FormatBool(rapid.Bool().Draw(t, "bool"))
	case v.Kind == Int:
		v.Text = rapid.StringMatching(`0|-?[1-9]\d{0,40}`).Draw(t, "int")
	case v.Kind == Float:
		v.Float = rapid.Float64().Draw(t, "float")
	case v.Kind == String:
		v.Text = rapid.String().Draw(t, "string")
	case v.Kind == Bytes:
		v.Text = string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
	case v.IsCollection():
		for range rapid.SampledFrom([]int{0, 2, 4}).Draw(t, "items") {
			v.Items = append(v.Items, drawValue(t, depth-1))
		}
	}
	return v
}

func survives(t rapid.TB, v Value) {
	if got, err := Parse(v.String()); err != nil || got.String() != v.String() {
		t.Fatalf("%s was read as %s, %v", v, got, err)
	}
	if got, err := Decode(Encode(v)); err != nil || got.String() != v.String() {
		t.Fatalf("%s was decoded as %s, %v", v, got, err)
	}
}

func TestAnyValueSurvivesTextAndTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := drawValue(t, 3)
		survives(t, v)
		if got, _ := Parse(v.String()); !reflect.DeepEqual(got, v) || !(Rule{Language: "javascript"}).Equal(got, v) {
			t.Fatalf("got %#v, want %#v", got, v)
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{`{a: [1, (2.5e3,)], 'b': {b"\xff"}}`, `"\ud83d\ude00\0"`, "-0x1F", "m2 s61 l1 i1", "l999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := Parse(text); err == nil {
			survives(t, v)
		}
		if v, err := Decode(text); err == nil {
			Rule{Language: "cpp"}.Equal(v, v)
			Show("java", v)
		}
	})
}

func TestValuesAreComparedAsTheirLanguageWould(t *testing.T) {
	for _, row := range []struct {
		language, got, want string
		equal               bool
	}{
		{"python", "0.30000000000000004", "0.3", true},
		{"python", "0.31", "0.3", false},
		{"python", "2", "2.0", true},
		{"python", "2.0", "2", true},
		{"python", "1e30", "1000000000000000000000000000000", false},
		{"python", "1000000000001", "1000000000000", false},
		{"python", "nan", "nan", false},
		{"python", "1e308", "inf", false},
		{"python", "float('-inf')", "-Infinity", true},
		{"python", "True", "1", false},
		{"python", "(1,)", "[1]", false},
		{"python", "set()", "{}", false},
		{"python", "{10, 9.0, (1, 2)}", "{(1, 2), 9, 10}", true},
		{"python", "{1: 2, 3: 4}", "{3: 2, 1: 4}", false},
		{"java", "[1]", "(1,)", true},
		{"cpp", "[1, 2]", "{1, 2}", true},
		{"cpp", "[2, 1]", "{1, 2}", false},
		{"javascript", "[1, 2]", "{1, 2}", false},
		{"javascript", "undefined", "null", false},
		{"c", "2", "true", true},
	} {
		got, err1 := Parse(row.got)
		want, err2 := Parse(row.want)
		if equal := (Rule{row.language, 1e-9}).Equal(got, want); equal != row.equal || err1 != nil || err2 != nil {
			t.Errorf("%+v: got %v, %v, %v", row, equal, err1, err2)
		}
	}
}

func TestWhatIsNoValueIsRefused(t *testing.T) {
	for _, text := range []string{"f", "f(x)", "f(1 + 1)", "f([1)", `f("a)`, `f("\q")`, "f(a=1, 2)", "f({1: 2, 3})", "f(); g()", "f(" + strings.Repeat("[", 1e5)} {
		if call, err := ParseCall(text); err == nil {
			t.Errorf("%.40s: got %+v, want an error", text, call)
		}
	}
	for _, text := range []string{"", "i1 i2", "i01", "i1e3", "l2 n", "l-1", "m1 n", "sx", "?", strings.Repeat("l1 ", 1e5) + "n"} {
		if v, err := Decode(text); err == nil {
			t.Errorf("%.40s: got %s, want an error", text, v)
		}
	}
}
