package javasource

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const entry = " public static void main(String[] args) {} "

func TestReadFindsThePublicTypeAndMain(t *testing.T) {
	for _, c := range []struct{ source, public, main string }{
		{"public final class A {" + entry + "}", "A", "A"},
		{"package a . b; import x.*; class A {} class B {" + entry + "}", "", "a.b.B"},
		{"/* public class X {" + entry + "} */ // public class Y {\npublic class A {}", "A", ""},
		{`class A { String s = "}\" public class X {"; char c = '}', d = '\'';` + entry + "}", "", "A"},
		{"class A { String s = \"\"\"\n } \" class X {\n\"\"\";" + entry + "}", "", "A"},
		{"class A { public static class B { enum C { X {};" + entry + "} } }", "", "A$B$C"},
		{"class A { static class B {" + entry + "}" + entry + "}", "", "A"},
		{"class A {" + entry + "} public class B {" + entry + "}", "B", "B"},
		{"class A { static void main(int n) {} } class B { static public void main(final String a[]) {} }", "", "B"},
		{`@Note({"a"}) public record P<T>(int x) { Object c = P.class; int record;` + entry + "}", "P", "P"},
		{"public interface I { static void main(java.lang.String... a) {} }", "I", "I"},
		{"class A { void f() { class L {" + entry + "} } }", "", ""},
		{"class Größe { void main() {} }", "", "Größe"},
		{"void main() {}", "", "File"},
	} {
		if got := Read(c.source, "File"); got.Public != c.public || got.Main.Class != c.main {
			t.Errorf("%s\ngot %+v, want public %q and main %q", c.source, got, c.public, c.main)
		}
	}
}

func TestAnyTextGivesNamesThatAreSafeInAPathOrACommand(t *testing.T) {
	pieces := strings.Fields(`public class package record A - .. / { } ( ) ; " """ ' \ /* */ // @ void main String [ ]`)
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(pieces, "\n", "\xff", entry))).Draw(t, "source"), " ")
		if got := Read(source, "File"); strings.ContainsAny(got.Public+got.Main.Class, "/-@ ") {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("package a . b; /* class X */ @Note(\"}\") public record A(char c) { class B {" + entry + "} }")
	f.Add("void main() { var s = \"\"\"\n{\"\"\"; }")
	f.Fuzz(func(t *testing.T, source string) {
		if got := Read(source, "File"); strings.ContainsAny(got.Public+got.Main.Class, "/-@ \x00\n") || strings.Contains(got.Public+" "+got.Main.Class, "..") {
			t.Fatalf("got %+v, which is not safe in a path or a command", got)
		}
	})
}
