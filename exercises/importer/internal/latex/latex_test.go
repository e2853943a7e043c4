package latex_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sparkler/exercises/importer/internal/latex"
)

func convert(source string) latex.Document {
	return latex.Convert(source, latex.Files{
		Image: func(name string) string { return "images/" + name }, Constants: map[string]string{"most": "9"},
		Text: func(name string) (string, error) {
			if name == "self" {
				return `\input{self}\input{self}`, nil
			}
			return "", errors.New("missing")
		},
	})
}

var converted = map[string]string{
	"One % note\n  line.\n\n\\section*{Input} $ 1 \\le\n n$--\\(x\\) costs \\$5 *": "One line.\n\n## Input\n\n$1 \\le n$–$x$ costs \\$5 \\*",
	"a % note\n\nb\\\\ c": "a\n\nb<br> c",
	"``\\textbf{B }{\\em i}'' \\texttt{a\\_b--} \\verb|%}| \\texttt{k $n$}":                             "“**B** *i*” `a_b--` `%}` <code>k $n$</code>",
	`\"a\aa{} \'{e} \href{http://a.b/c%20\_d}{link}\footnote{Foot}`:                                     "äå é [link](http://a.b/c%20_d)<sup>1</sup>\n\n<sup>1</sup> Foot",
	`\newcommand{\m}[2][3]{#1+#2}\def\n{10^5}$\m{\n} \le \constant{most}$ \m[a]{b}`:                     `$3+ 10^5 \le 9$ a+b`,
	`\begin{enumerate}\item a\begin{itemize}\item[k] b\end{itemize}\item c\end{enumerate}`:              "1. a\n   \n   - **k** b\n2. c",
	`\begin{tabular}{|l|l|}\hline a & $|x|$ \\ \hline \multicolumn{2}{c}{b \& c}\\ \hline\end{tabular}`: "| a | $\\vert x\\vert$ |\n|---|---|\n| b \\& c |  |",
	"\\begin{center}\\begin{verbatim}\n a % {\n\\end{verbatim}\\end{center}b":                           "```\n a % {\n```\n\nb",
	`\begin{align*}a &= b\label{x}\end{align*}`:                                                         "$$\n\\begin{aligned}a &= b\\end{aligned}\n$$",
	`See \ref{f}.\begin{figure}[h]\includegraphics[width=2cm]{a.png}\caption{Map}\label{f}\end{figure}`: "See 1.\n\n![Map](images/a.png)\n\nFigure 1: Map",
}

func TestStatementsBecomeMarkdown(t *testing.T) {
	for source, want := range converted {
		if got := convert(source); got.Markdown != want || got.Lost != nil {
			t.Errorf("%s: got %q, losing %q, want %q", source, got.Markdown, got.Lost, want)
		}
	}
}

func TestWhatIsLostIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		`\odd{kept}`: `\odd`, `\begin{tikzpicture}\draw;\end{tikzpicture}`: "tikzpicture", `\input{other}`: `\input{other}`,
		`\def\a{\a\a}\a`: "too long", `\input{self}`: "too long", strings.Repeat("{", 10000): "nested",
	} {
		if got := convert(source).Lost; !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%.80s: got %q, want %q", source, got, want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	for source := range converted {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := convert(source); !strings.ContainsAny(source, `\$`) && strings.Contains(strings.ReplaceAll(got.Markdown, `\<`, ""), "<") {
			t.Errorf("got %q, want plain text to make no tag", got.Markdown)
		}
	})
}
