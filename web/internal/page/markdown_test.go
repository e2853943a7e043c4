package page_test

import (
	"strings"
	"testing"

	"sparkler/web/internal/page"
)

func render(t *testing.T, source string) string {
	t.Helper()
	var html strings.Builder
	if err := page.Illustrated(source, "Title", page.ImagesOf(3, "area")).Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestFormulasCodeAndImagesAreMarkedForThePage(t *testing.T) {
	for source, want := range map[string]string{
		`Is $a_1 * b_1 < c * d$?`:           `Is <code class="language-math">a_1 * b_1 &lt; c * d</code>?`,
		`For $5, print $2n$.`:               `For $5, print <code class="language-math">2n</code>.`,
		`$1 \le n \le 10^9$`:                `<code class="language-math">1 \le n \le 10^9</code>`,
		`面积是$x^2$。`:                         `<code class="language-math">x^2</code>`,
		`So $$x = 1$$ holds`:                `So <code class="language-displaymath">x = 1</code> holds`,
		"So\n$$\na\n- b\n=\nc\n$$\nholds":   "<p><code class=\"language-displaymath\">a\n- b\n=\nc</code></p>\n<p>holds</p>",
		"- So\n  $$a\n  + b$$\n- and":       "<code class=\"language-displaymath\">a\n+ b</code>",
		"$$\na\n$$, so\n\n# Next":           "a</code></p>\n<p>, so</p>\n<h2>Next</h2>",
		"```c++\nint x;\n```":               `<pre><code class="language-c++">int x;`,
		`![Plot](./images/a%20b.png)`:       `<img src="/library/area/image?course=3&amp;name=a+b.png" alt="Plot">`,
		`<img src="images/a.svg" width=90>`: `<img src="/library/area/image?course=3&amp;name=a.svg" width="90">`,
		`<code class="notice">x</code>`:     `<code>x</code>`,
		`$</code><script>x</script>$`:       `&lt;script&gt;`,
	} {
		if got := render(t, source); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q in it", source, got, want)
		}
	}
}

func TestMoneyAndCodeAreNotFormulas(t *testing.T) {
	for _, source := range []string{
		"It costs $5 and then $10.", "From $5-$10, or $1,000.50/$2,000.", "Pay 5$ or 10$.", "Pay $5 (in US$).", "US$5 or CA$ 7",
		"Pay $5, and print `$`.", "`$x$`", "```\n$x$\n$$\n```", `\$x\$`, "$ x $", "Prices go from $ to $$$$.", "$$ is the shell's id\n\n# Next",
	} {
		if got := render(t, source); strings.Contains(got, "math") || strings.Count(got, "$") != strings.Count(source, "$") {
			t.Errorf("%q: got %q, want its dollar signs as they are", source, got)
		}
	}
}

func TestTypesAndPlaceholdersInAngleBracketsStayText(t *testing.T) {
	for source, want := range map[string]string{
		"Use a List<String> here.":                "<p>Use a List&lt;String&gt; here.</p>",
		"A List<Object> holds anything.":          "<p>A List&lt;Object&gt; holds anything.</p>",
		"Print Hello, <name>!":                    "<p>Print Hello, &lt;name&gt;!</p>",
		"Include <map>, for vector<long long>.":   "<p>Include &lt;map&gt;, for vector&lt;long long&gt;.</p>",
		"<title> by <author>\n\nNext":             "&lt;title&gt; by &lt;author&gt;\n<p>Next</p>",
		"<svg onload=alert(1)>":                   "&lt;svg onload=alert(1)&gt;",
		"x<sup>2</sup> <span>and</span> <B>y</B>": "<p>x<sup>2</sup> and <b>y</b></p>",
		"Do it.<!-- The <answer> is 4. -->":       "<p>Do it.</p>",
	} {
		if got := strings.TrimSpace(render(t, source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
