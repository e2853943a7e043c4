package jobe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
)

const (
	maxRunBody    = 16 * vmm.MB
	maxCPUSeconds = 120
	maxStreamMB   = 16
	maxProcesses  = 256
	maxRunFiles   = 1000
	maxRunBytes   = 48 * vmm.MB
	maxName       = 200
	maxCommand    = 64 << 10
	// floodBytes is where output counts as endless. Jobe would drop it until the time ran out.
	floodBytes = 64 * vmm.MB
	// unlimitedMB is a size from which on a limit is not worth setting.
	unlimitedMB = 1 << 20
)

// spec is a run_spec.
type spec struct {
	Language   string     `json:"language_id"`
	Source     *string    `json:"sourcecode"`
	SourceName string     `json:"sourcefilename"`
	Input      string     `json:"input"`
	Files      [][]any    `json:"file_list"`
	Parameters parameters `json:"parameters"`
}

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}

type parameters map[string]json.RawMessage

// UnmarshalJSON also takes an empty array, which is what PHP makes of an empty map.
func (p *parameters) UnmarshalJSON(text []byte) error {
	var list []any
	if json.Unmarshal(text, &list) == nil && len(list) == 0 {
		return nil
	}
	return json.Unmarshal(text, (*map[string]json.RawMessage)(p))
}

// number reads a number, which may be in quotes. Anything else stands for the default, as in Jobe.
func (p parameters) number(name string, standard float64) float64 {
	var n json.Number
	if json.Unmarshal(p[name], &n) != nil {
		return standard
	}
	value, err := n.Float64()
	if err != nil {
		return standard
	}
	return value
}

// positive is number for a limit that cannot be lifted.
func (p parameters) positive(name string, standard float64) float64 {
	return cmp.Or(max(p.number(name, standard), 0), standard)
}

// text joins a list of arguments without quoting them: questions rely on the shell's splitting.
func (p parameters) text(name, standard string) string {
	var value any
	if json.Unmarshal(p[name], &value) != nil || value == nil {
		return standard
	}
	if list, ok := value.([]any); ok {
		return strings.TrimSuffix(fmt.Sprintln(list...), "\n")
	}
	return fmt.Sprint(value)
}

func checkName(name string) error {
	if name == "" || name == "." || name == ".." || len(name) > maxName || strings.ContainsRune(name, '/') || strings.ContainsFunc(name, unicode.IsControl) {
		return invalid("%.220q cannot name a file: a name has 1 to %d bytes, and no folder or control character.", name, maxName)
	}
	return nil
}

// script checks a run, and gives its SourceName a value.
func (s server) script(owner string, r *spec) (grader.Script, error) {
	if r == nil || r.Language == "" || r.Source == nil {
		return grader.Script{}, invalid(`A run needs a "run_spec" with a "language_id" and its "sourcecode".`)
	}
	i := slices.IndexFunc(languages, func(l language) bool { return strings.EqualFold(l.id, r.Language) })
	if i < 0 {
		var ids []string
		for _, l := range s.installed() {
			ids = append(ids, l[0])
		}
		return grader.Script{}, invalid("This server does not run %.40q. Its languages are %s.", r.Language, strings.Join(ids, ", "))
	}
	l, p := languages[i], r.Parameters
	tools, err := s.Grader.Commands(l.own)
	if err != nil {
		return grader.Script{}, err
	}
	if r.SourceName = cmp.Or(r.SourceName, l.file); l.id == "java" && r.SourceName == l.file {
		r.SourceName = cmp.Or(grader.PublicClass(*r.Source), "prog") + ".java"
	}
	if strings.ContainsAny(r.SourceName[:1], "-@") {
		return grader.Script{}, invalid(`"sourcefilename" cannot begin with - or @, as a compiler would read it as an option.`)
	}
	script, ulimits, err := l.limit(p)
	if err != nil {
		return grader.Script{}, err
	}
	class, _, _ := strings.Cut(r.SourceName, ".")
	compile, run := l.commands(words{
		compiler: quote(tools.Compiler...), interpreter: quote(tools.Interpreter...), file: quote(r.SourceName), class: p.text("main_class", quote(class)),
		compileArgs: p.text("compileargs", l.compileArgs), linkArgs: p.text("linkargs", ""),
		interpreterArgs: p.text("interpreterargs", l.interpreterArgs), runArgs: p.text("runargs", ""),
	})
	if len(compile)+len(run) > maxCommand || strings.ContainsRune(compile+run, 0) {
		return grader.Script{}, invalid("The arguments and the file's name can have %d KB in all, and no zero byte.", maxCommand>>10)
	}
	script.Compile, script.Run, script.Stdin = compile, ulimits+"exec "+run, r.Input
	script.Files, err = s.gather(owner, r)
	return script, err
}

// limit returns a script with the run's limits, and the shell's commands for those that a sandbox does not have.
func (l language) limit(p parameters) (script grader.Script, ulimits string, err error) {
	seconds := p.positive("cputime", 5)
	if seconds > maxCPUSeconds {
		return script, "", invalid(`"cputime" is %g seconds, and this server allows %d.`, seconds, maxCPUSeconds)
	}
	cpu := max(time.Duration(seconds*float64(time.Second)), time.Millisecond)
	// Jobe's megabyte is 1000 KB.
	script.Keep = int(min(p.positive("streamsize", 2), maxStreamMB)*1000) << 10
	script.Limits = vmm.Limits{
		CPU: cpu, Wall: 2 * cpu, Memory: math.MaxInt64, Output: floodBytes,
		Processes: int(min(max(p.positive("numprocs", 30), l.threads), maxProcesses)) + 1, RefuseForks: true,
	}
	if mb := p.number("memorylimit", l.memoryMB); l.memoryMB > 0 && mb > 0 && mb < unlimitedMB {
		ulimits += fmt.Sprintf("ulimit -v %d; ", int(mb*1000))
	}
	if mb := p.number("disklimit", 20); mb >= 0 && mb < unlimitedMB {
		// It counts in blocks of 512 bytes. Where the sandbox's own limit is lower, that one stays.
		ulimits += fmt.Sprintf("ulimit -f %d 2>/dev/null; ", int(mb*2000))
	}
	return script, ulimits, nil
}

// gather returns the source and the files that the run lists.
func (s server) gather(owner string, r *spec) (map[string][]byte, error) {
	if err := checkName(r.SourceName); err != nil {
		return nil, err
	}
	files, total := map[string][]byte{r.SourceName: []byte(*r.Source)}, len(*r.Source)
	for _, entry := range r.Files {
		if len(entry) < 2 {
			return nil, invalid(`Each entry of "file_list" must be a file's id and its name.`)
		}
		id, _ := entry[0].(string)
		name, _ := entry[1].(string)
		if err := cmp.Or(checkID(id), checkName(name)); err != nil {
			return nil, err
		}
		data, ok := s.files.get(fileKey{owner, id})
		if !ok {
			return nil, classroom.Errorf(classroom.NotFound, "The server does not have the file %s (%s). PUT it, and send the run again.", id, name)
		}
		if files[name], total = data, total+len(data); total > maxRunBytes || len(files) > maxRunFiles {
			return nil, invalid("A run can have %d files, of %d MB in all.", maxRunFiles, maxRunBytes/vmm.MB)
		}
	}
	return files, nil
}
