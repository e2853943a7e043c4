package twig_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sparkler/exercises/importer/internal/twig"
)

func render(source string) (string, error) {
	template, err := twig.Parse(source)
	if err != nil {
		return "", err
	}
	p, _ := twig.ParseJSON(`{"z": [1, 2.5, "é/"], "a": {"on": true}}`)
	return template.Render(&twig.Context{
		Values: map[string]any{"p": p, "answer": twig.Late{Mark: "<A>", EscapedMark: "<E>"}}, Late: []string{"<A>", "<E>"}, Random: rand.New(rand.NewPCG(1, 2)),
	})
}

var rendered = map[string]string{
	`{{ 1 + 2 * 3 - 7 // 2 }} {{ 7 / 2 }} {{ -7 % 3 }} {{ 2 ** 3 ** 2 }} {{ "a" ~ 1 }}`:                           "4 3.5 -1 512 a1",
	`{{ p | json_encode }} {{ p.z.0 }}{{ p["z"][1] }}{{ p.none.more }}`:                                           `{"z":[1,2.5,"\u00e9\/"],"a":{"on":true}} 12.5`,
	"{% for k, v in p %}\n{{ loop.index }}{{ k }}{% if not loop.last %},{% endif %}\n{% endfor %}":                "1z,2a",
	`{% set n = 0 %}{% for i in 3..1 %}{% set n = n * 10 + i %}{% set m = 1 %}{% endfor %}{{ n }}{{ m }}`:         "321",
	`{% for i in [] %}a{% else %}b{% endfor %}{% if "0" %}c{% elseif p.a.on %}d{% else %}e{% endif %}`:            "bd",
	"a \n{{- 1 -}}\n b{# c #}\nd{% verbatim %}{{ e }}{% endverbatim %}{% set x %}f{% endset %}{{ x }}":            "a1bd{{ e }}f",
	`{{ p.q is defined ? 1 : 2 }}{{ p.q ?? 3 }}{{ p.q | default(4) }}{{ 0 ?: 5 }}{{ 2 in [1, 2] and 1 != 2 }}`:    "23451",
	`{{ 1 == "1.0" }},{{ 2 <= 1 }},{{ 2 >= 2 }},{{ 1 != 1 }},{{ "b" > "a" }},{{ "ab" starts with "b" }}`:          "1,,1,,1,",
	`{{ [3, 1] | merge([2]) | sort | join("-") }} {{ "héllo"[1:2] | upper }} {{ "a,b" | split(",") | last }}`:     "1-2-3 ÉL b",
	`{{ "ab" | replace({a: "b", "b": "c"}) }} {{ 2.346 | round(2) }} {{ max(1, 4) }} {{ "abc" | slice(-2) }}`:     "bc 2.35 4 bc",
	`{{ 'a"\\' | e('py') }} {{ "a\n" | e('java') }} {{ answer }} {{ answer | e('py') }} {{ "x" ~ answer | raw }}`: `a\"\\ a\n <A> <E> x<A>`,
}

func TestTemplatesRenderAsInTwig(t *testing.T) {
	for source, want := range rendered {
		if got, err := render(source); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", source, got, err, want)
		}
	}
}

func TestWhatCannotBeRenderedIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		`{{ answer | length }}`:                  "student's answer",
		`{% if "x" in answer ~ "" %}{% endif %}`: "student's answer",
		`{{ 1 | date }}`:                         `filter "date"`,
		`{% if 1 %}`:                             "endif",
		`{{ 1 / 0 }}`:                            "zero",
		`{{ range(1, 2, 0) }}`:                   "too many steps",
		`{% set s = "ab" %}{% for i in 1..99 %}{% set s = s ~ s %}{% endfor %}`: "too much text",
		"{{" + strings.Repeat("(", 1000):                                        "nested",
		"{{ 1" + strings.Repeat("+1", 1000) + "}}":                              "nested",
	} {
		if _, err := render(source); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %v, want %q", source, err, want)
		}
	}
}

func FuzzRender(f *testing.F) {
	for source := range rendered {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got, err := render(source); !strings.Contains(source, "{") && (got != source || err != nil) {
			t.Errorf("got %q, %v, want plain text unchanged", got, err)
		}
	})
}
