package grader_test

import (
	"testing"

	"sparkler/grader/explain"
	"sparkler/grader/gradertest"
)

func TestPicturesLeaveUnwatchedOutputAlone(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	for name, c := range map[string]struct {
		files          sources
		stdout, stderr string
	}{
		"an ordinary program loads none of it": {
			files:  sources{"main.py": "import sys\nprint([m for m in sys.modules if 'pictures' in m or m == 'turtle'])"},
			stdout: "[]\n",
		},
		"a student's turtle.py and pandas.py come first": {
			files:  sources{"main.py": "import turtle, pandas", "turtle.py": "print('mine')", "pandas.py": "print('too')"},
			stdout: "mine\ntoo\n",
		},
		// What Python's own turtle answers to the same calls.
		"the turtle knows where it is": {
			files: sources{"main.py": `from turtle import *
circle(50, 90); print(pos(), heading(), round(towards(0, 0)), round(distance(50, 0)))
undo(); print(pos(), heading())
t = Turtle("turtle"); t.rt(30); t.bk(10); u = t.clone(); u.home(); print(t.pos(), t.heading(), u.pos())
colormode(255); t.color((255, 0, 0), "light blue"); t.speed("fast"); print(t.color(), t.speed(), len(turtles()))
mode("logo"); t.rt(90); t.fd(5); print(t.pos(), t.heading())
onkey(print, "Up"); listen(); ontimer(print, 10); exitonclick()`},
			stdout: "(50.00,50.00) 90.0 225 50\n(0.00,0.00) 0.0\n(-8.66,5.00) 330.0 (0.00,0.00)\n((255.0, 0.0, 0.0), 'light blue') 10 3\n(5.00,0.00) 90.0\n",
			stderr: "Keys and mouse clicks do not reach the turtle here: use input() instead.\n",
		},
		"numpy, pandas and matplotlib fit the default limits": {
			files: sources{"main.py": `import numpy, pandas, matplotlib.pyplot as plt
frame = pandas.DataFrame({"a": numpy.linalg.inv(numpy.eye(2))[0]})
frame.plot(); plt.show(); plt.savefig("a.png"); print(frame, len(plt.gca().lines))`},
			stdout: "     a\n0  1.0\n1  0.0 1\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := must(g.Run(t.Context(), t.Name(), c.files.program(), ""))(t)
			equal(t, "stdout", result.Stdout, c.stdout)
			equal(t, "stderr", result.Stderr, c.stderr)
		})
	}
}

func TestAProgramThatNeedsAWindowIsToldSo(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for _, c := range []struct{ language, body, want string }{
		{"python", "import tkinter\ntkinter.Tk()", "`tkinter` cannot open a window"},
		{"python", "import pygame\npygame.init()\npygame.display.set_mode((9, 9))", "`pygame` cannot open a window"},
		{"python", "import sys\nsys.path[:] = [p for p in sys.path if '-packages' not in p]\nimport pandas", "`pandas` is not installed on this server"},
		{"java", "new javax.swing.JFrame().setVisible(true);", "Swing and AWT cannot open a window"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			gradertest.Need(t, g, c.language)
			result := must(g.Run(t.Context(), t.Name(), script(c.language, c.body), ""))(t)
			contains(t, "the cause of "+result.Stderr, explain.Read(c.language, result.Stderr, nil).Cause, c.want)
		})
	}
}
