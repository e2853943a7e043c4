package grader

import (
	"strings"
	"testing"

	"sparkler/exercises"
)

func TestOnlyLibrariesImportedBeforeAnyOtherCodeArePreloaded(t *testing.T) {
	for code, want := range map[string]string{
		"import numpy as np": "numpy",
		"#!/bin/python\r\n\r\n'''A\n\ndocstring'''\nimport os, numpy.linalg  # why\r\n": "numpy",
		"import numpy\nfrom pandas import (\n  DataFrame,\n  Series,\n)\n":              "pandas",
		"import matplotlib; matplotlib.use('Agg')\nimport matplotlib.pyplot as plt":     "matplotlib.pyplot",
		"from matplotlib import cm, pyplot as plt\nimport pandas":                       "pandas matplotlib.pyplot",
		"import matplotlib\nmatplotlib.rcParams['a'] = 1\nimport matplotlib.pyplot":     "matplotlib",
		"import os\nos.environ['A'] = 'b'\nimport numpy":                                "",
		"import os; os.chdir('/'); import numpy":                                        "",
		"import helper\nimport numpy":                                                   "",
		"from tools.more import x\nimport numpy":                                        "",
		"if False:\n    import numpy":                                                   "",
		"# import numpy\n'''\nimport pandas\n'''\nimport numpy_financial":               "",
	} {
		sources := []exercises.File{{Name: "main.py", Content: code}, {Name: "helper.py"}, {Name: "tools/more.py"}}
		if got := strings.Join(leadingLibraries(sources, "main.py"), " "); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}
