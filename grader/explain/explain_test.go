package explain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sample is a faulty program, the line of its fault (or 0), and words of its cause (or none).
type sample struct {
	line        int
	says, code  string
	file, error string
}

func samples(t *testing.T, name string) (all []*sample) {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range strings.Split("\n"+string(text), "\n-- ")[1:] {
		head, code, _ := strings.Cut(part, "\n")
		number, says, _ := strings.Cut(head, " ")
		line, _ := strconv.Atoi(number)
		all = append(all, &sample{line: line, says: says, code: strings.TrimSuffix(code, "\n")})
	}
	return all
}

// workshop runs the system's own tools in a folder that they report as /work.
type workshop struct {
	*testing.T
	dir string
}

func (w workshop) write(name, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text+"\n"), 0o600); err != nil {
		w.Fatal(err)
	}
}

func (w workshop) run(tool string, args ...string) (string, bool) {
	if system := "/usr/bin/" + tool; !strings.Contains(tool, "/") {
		if _, err := os.Stat(system); err == nil {
			tool = system
		} else if _, err := exec.LookPath(tool); err != nil {
			w.Skipf("SKIPPED: %s is not installed", tool)
		}
	}
	cmd := exec.CommandContext(w.Context(), tool, args...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "LC_ALL=C.UTF-8", "RUST_BACKTRACE=0")
	out, err := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), w.dir, "/work"), err == nil
}

// each runs a command on each sample, and then ./main if that made one.
func (w workshop) each(name, file, tool string, args ...string) []*sample {
	all := samples(w.T, name)
	for _, s := range all {
		if s.file = file; strings.HasPrefix(s.code, `import "node:`) {
			s.file = "main.mjs"
		}
		w.write(s.file, s.code)
		var built bool
		if s.error, built = w.run(tool, append(args, s.file)...); built {
			s.error, _ = w.run("./main")
		}
	}
	return all
}

// javac takes all the samples of a file at once, as starting it is slow.
func (w workshop) javac(name, class string, more ...string) []*sample {
	all, args := samples(w.T, name), append([]string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8"}, more...)
	for i, s := range all {
		s.file = fmt.Sprintf("%s%d.java", class, i)
		w.write(s.file, fmt.Sprintf("class %s%d { static void run() { %s } }", class, i, s.code))
		args = append(args, s.file)
	}
	output, _ := w.run("javac", args...)
	for _, s := range all {
		if at := strings.Index(output, s.file+":"); at >= 0 {
			s.error = output[at:]
		}
	}
	return all
}

func (w workshop) java() []*sample {
	program := "class Runs { static void go(Runnable r) throws Exception { Thread t = new Thread(r); t.start(); t.join(); }\n" +
		"public static void main(String[] a) throws Exception {"
	for i := range samples(w.T, "java-runs") {
		program += fmt.Sprintf("go(R%d::run);", i)
	}
	w.write("Runs.java", program+"} }")
	runs := w.javac("java-runs", "R", "Runs.java")
	output, _ := w.run("java", "-cp", ".", "Runs")
	for i, trace := range strings.Split(output, "Exception in thread")[1:] {
		runs[i].error = "Exception in thread" + trace
	}
	return slices.Concat(w.javac("java-syntax", "S"), w.javac("java-types", "T", "-XDshould-stop.ifError=FLOW"), runs)
}

func (w workshop) native() []*sample {
	return slices.Concat(
		w.each("c", "main.c", "gcc", "-Werror=implicit-function-declaration", "-fstack-protector-all", "-o", "main"),
		w.each("cpp", "main.cpp", "g++", "-o", "main"))
}

var toolchains = map[string]func(workshop) []*sample{
	"python":     func(w workshop) []*sample { return w.each("python", "main.py", "python3", "-I", "-S") },
	"javascript": func(w workshop) []*sample { return w.each("javascript", "main.js", "node") },
	"go": func(w workshop) []*sample {
		return w.each("go", "main.go", "sh", "-c", `go tool compile -p main "$0" && go build -ldflags=-w -o main "$0"`)
	},
	"rust": func(w workshop) []*sample { return w.each("rust", "main.rs", "rustc", "-C", "strip=debuginfo") },
	"java": workshop.java,
	"cpp":  workshop.native,
}

var notTheAuthors = regexp.MustCompile(`(?m)File "/work|/work/\S+:\d|node:internal|^node:|/tmp/cc|collect2|/usr/bin/ld`)

func TestRealErrorsGetTheirLineAndTheirCause(t *testing.T) {
	for language, produce := range toolchains {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			var said []string
			for _, s := range produce(workshop{t, t.TempDir()}) {
				cleaned := Clean(language, s.error)
				if found := notTheAuthors.FindString(cleaned); found != "" {
					t.Errorf("%q: got %q in the cleaned text\n%s", s.code, found, cleaned)
				}
				for _, text := range []string{strings.ReplaceAll(s.error, "\n", "\x1b[0m\r\n"), cleaned} {
					got, line := Read(language, text, []string{s.file, "Other.java"}), 0
					if at := slices.IndexFunc(got.Diagnostics, func(d Diagnostic) bool { return d.Severity == SeverityError }); at >= 0 {
						line = got.Diagnostics[at].Line
					}
					if line != s.line || !strings.Contains(got.Cause, s.says) || s.says == "" && got.Cause != "" {
						t.Errorf("%q: got %+v, want line %d and %q\n%.700s", s.code, got, s.line, s.says, Plain(text))
						break
					}
					said = append(said, got.Cause)
				}
			}
			for _, c := range readers[language].causes {
				sentence := regexp.MustCompile(regexp.MustCompile(`\\\$\d`).ReplaceAllString(regexp.QuoteMeta(c.sentence), ".*"))
				if !slices.ContainsFunc(said, sentence.MatchString) {
					t.Errorf("no sample has the cause %q", c.sentence)
				}
			}
		})
	}
}

func TestANearMissIsNamedAndAWrongAnswerIsNot(t *testing.T) {
	for _, c := range []struct{ output, expected, says string }{
		{"hello", "Hello", "upper and lower case"},
		{"a\n\nb", "a\nb", "empty lines"},
		{"1\n2\n3", "1 2 3", "line breaks"},
		{"Sum :  5", "Sum: 5", "Only the spacing differs"},
		{"sum:5", "Sum: 5", "spacing and upper"},
		{"b\na", "a\nb", "another order"},
		{"5\nNone", "5", "extra `None`"},
		{"Half: 5.0", "Half: 5", "`5.0` where `5`"},
		{"1 2.5", "1 2.50", "`2.5` where `2.50`"},
		{"3.14159", "3.14", "not rounded"},
		{"[1, 2.5]", "1 2.5", "brackets"},
		{"Hello world.", "Hello, world!", "punctuation"},
		{"The sum is 5", "5", "other text"},
		{"5 \r\n", "5", ""}, {"", "5", ""}, {"6", "5", ""}, {"-5", "5", ""}, {"15", "5", ""}, {"5.4", "5", ""}, {"2.5", "25", ""}, {"2.5", "2 5", ""},
		{"3.15", "3.14", ""}, {"not prime", "prime", ""}, {"impossible", "possible", ""}, {"5.0 7", "5 6", ""}, {"!", "?", ""},
		{"9007199254740993", "9007199254740992", ""},
	} {
		if got := NearMiss(c.output, c.expected); !strings.Contains(got, c.says) || c.says == "" && got != "" {
			t.Errorf("%q for %q: got %q, want %q", c.output, c.expected, got, c.says)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("  File \"/work/a\", line 99999999999\nE: x\na:1:2: error: y\n", "1.0")
	f.Fuzz(func(t *testing.T, text, expected string) {
		NearMiss(text, expected)
		for language := range readers {
			for _, d := range Read(language, Clean(language, text), []string{"a"}).Diagnostics {
				if d.File != "a" || d.Line < 1 {
					t.Errorf("%s: got %+v, want a line of the file a", language, d)
				}
			}
		}
	})
}
