package main

import (
	"strings"
	"testing"
)

func checkMutatesAndGradeShrinks(t *testing.T, program string) {
	const ages = "language: python\nsolution: print(int(input()) >= 18)\ntest_cases:\n"
	d := newDesk(t, program, map[string]string{
		"weak.yaml":   ages + "  - {input: 30, expected_output: 'True'}",
		"random.yaml": ages + `  - {generator: "import random\nprint(random.randint(0, 99))", tries: 3}`,
		"never.py":    "print(False)",
	})
	for got, want := range map[string]string{
		d.expect(0, "", "", "check", "--mutate", "--mutants=1", "weak.yaml"): "catch 0 of 1 small changes to the solution; 3 were not tried (see --mutants).\n" +
			"  solution/main.py:1:20: `>=` changed to `>`: not caught\n      | print(int(input()) > 18)\n",
		d.expect(0, "", "", "grade", "random.yaml", "never.py"): "the program and the solution differ.\n    input:\n      | 18\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
