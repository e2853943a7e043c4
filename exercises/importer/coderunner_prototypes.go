package importer

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
)

const multilanguage = "multilanguage"

//go:embed prototypes/*.twig
var prototypeTemplates embed.FS

//go:embed prototypes/fraction.py
var fractionChecker string

//go:embed prototypes/template.py
var templateRunner string

//go:embed prototypes/pylint.py
var absentPylint string

var (
	// prototypeLanguages lists the built-in types. Those without a template run the answer as it is.
	prototypeLanguages = map[string]string{
		"python3": "python", "python3_w_input": "python", "nodejs": "javascript",
		"java_method": "java", "java_class": "java", "java_program": "java",
		"cpp_function": "cpp", "cpp_program": "cpp", "c_function": "c", "c_program": "c",
		"python2": "python2", "octave_function": "octave", "pascal_function": "pascal", "pascal_program": "pascal", "php": "php", "sql": "sql",
		"directed_graph": "python", "undirected_graph": "python",
	}

	// telltales recognise the language of a multilanguage question's answer, which the export does not name.
	telltales = []struct {
		language string
		sign     *regexp.Regexp
	}{
		{"java", regexp.MustCompile(`static\s+void\s+main`)},
		{"cpp", regexp.MustCompile(`#include\s*<(\w+|bits/.*)>`)},
		{"c", regexp.MustCompile(`#include`)},
		{"go", regexp.MustCompile(`package main`)},
		{"javascript", regexp.MustCompile(`console\.log|process\.std`)},
		{"python", regexp.MustCompile(``)},
	}
)

// builtinPrototype stands in for the prototypes that an export leaves out.
func builtinPrototype(q question) (*question, error) {
	p := &question{inherited: inherited{Language: prototypeLanguages[q.Type], Template: "{{ STUDENT_ANSWER }}"}}
	if template, err := prototypeTemplates.ReadFile("prototypes/" + q.Type + ".twig"); err == nil {
		p.Template = string(template)
	}
	for _, t := range telltales {
		if q.Type == multilanguage && p.Language == "" && t.sign.MatchString(q.Answer) {
			p.Language = t.language
		}
	}
	if strings.HasSuffix(q.Type, "directed_graph") {
		p.Interface = "graph"
	}
	if !strings.HasSuffix(q.Type, "_program") && q.Type != "java_class" {
		// A question's own template is of its prototype's kind, unless it says otherwise.
		p.Combinator = "1"
	}
	// A question that says all for itself needs none.
	if p.Language == "" && (strings.TrimSpace(q.Template) == "" || strings.TrimSpace(q.Language) == "") {
		return nil, fmt.Errorf("its type is %.60q, whose prototype is not in the export; export that too, and import both together", q.Type)
	}
	return p, nil
}
