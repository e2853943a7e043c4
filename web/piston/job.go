package piston

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"path"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
)

const (
	compileTime = 10 * time.Second
	runTime     = 3 * time.Second
	maxTime     = 30 * time.Second
	minMemory   = 4 * vmm.MB
	maxArgs     = 1000
	maxArgBytes = 64 << 10
)

// job is the body of an execute, or an init message.
type job struct {
	Language string   `json:"language"`
	Version  string   `json:"version"`
	Files    []file   `json:"files"`
	Stdin    string   `json:"stdin"`
	Args     []string `json:"args"`
	// Times are in milliseconds, and memory in bytes.
	CompileTimeout float64 `json:"compile_timeout"`
	CompileCPU     float64 `json:"compile_cpu_time"`
	CompileMemory  float64 `json:"compile_memory_limit"`
	RunTimeout     float64 `json:"run_timeout"`
	RunCPU         float64 `json:"run_cpu_time"`
	RunMemory      float64 `json:"run_memory_limit"`
}

type file struct {
	Name     string  `json:"name"`
	Content  *string `json:"content"`
	Encoding string  `json:"encoding"`
}

// staged checks a job, and words it for the grader.
func (s server) staged(j job) (r runtime, staged grader.Staged, err error) {
	if j.Language == "" {
		return r, staged, invalid("language is required as a string")
	}
	if r, err = s.find(j.Language, cmp.Or(j.Version, "*")); err != nil {
		return r, staged, err
	}
	if len(j.Args) > maxArgs || len(strings.Join(j.Args, "")) > maxArgBytes {
		return r, staged, invalid("args can have %d entries, of %d KB in all", maxArgs, maxArgBytes>>10)
	}
	staged.Args = j.Args
	if staged.Program, err = j.program(r.own); err != nil {
		return r, staged, err
	}
	if staged.CompileLimits, err = limits("compile", compileTime, j.CompileTimeout, j.CompileCPU, j.CompileMemory); err != nil {
		return r, staged, err
	}
	staged.Program.Limits, err = limits("run", runTime, j.RunTimeout, j.RunCPU, j.RunMemory)
	if r.own == "" {
		staged.Run = []string{"bash", staged.Program.Main}
		for _, f := range staged.Program.Files {
			staged.Beside = append(staged.Beside, vmm.File{Path: f.Name, Data: []byte(f.Content)})
		}
	}
	return r, staged, err
}

func limits(stage string, standard time.Duration, timeout, cpu, memory float64) (l vmm.Limits, err error) {
	duration := func(name string, ms float64, standard time.Duration) time.Duration {
		if ms < 0 {
			err = invalid("%s_%s must be non-negative", stage, name)
		} else if ms > float64(maxTime.Milliseconds()) {
			err = invalid("%s_%s cannot exceed the configured limit of %d", stage, name, maxTime.Milliseconds())
		}
		return cmp.Or(time.Duration(ms*float64(time.Millisecond)), standard)
	}
	l.Wall = duration("timeout", timeout, standard)
	// Clients older than the limit on CPU raise the timeout alone.
	l.CPU = duration("cpu_time", cpu, max(standard, l.Wall))
	if l.Memory = math.MaxInt64; memory > 0 && memory < 1<<50 {
		l.Memory = max(int64(memory), minMemory)
	}
	return l, err
}

// program starts from the first file that was sent as text.
func (j job) program(language string) (grader.Program, error) {
	p := grader.Program{Language: language}
	if j.Files == nil {
		return p, invalid("files is required as an array")
	}
	for i, f := range j.Files {
		if f.Content == nil {
			return p, invalid("files[%d].content is required as a string", i)
		}
		name, data := strings.TrimPrefix(f.Name, "./"), []byte(*f.Content)
		var err error
		switch f.Encoding {
		case "base64":
			data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(*f.Content, "=\r\n "))
		case "hex":
			data, err = hex.DecodeString(*f.Content)
		default:
			// The grader knows a source by its extension, which Piston does not ask for.
			isCode := name == "" || p.Main == "" || path.Ext(name) == "" && (language == "c" || language == "cpp")
			if name = cmp.Or(name, fmt.Sprint("file", i)); isCode && language != "" && grader.LanguageOf(name) != language {
				name += path.Ext(exercises.MainFile(language))
			}
			p.Main = cmp.Or(p.Main, name)
		}
		if err != nil {
			return p, invalid("files[%d].content is not %s", i, f.Encoding)
		}
		p.Files = append(p.Files, exercises.File{Name: cmp.Or(name, fmt.Sprintf("file%d.code", i)), Content: string(data)})
	}
	if p.Main == "" {
		return p, invalid("files must include at least one utf8 encoded file")
	}
	if err := exercises.CheckFiles(p.Files); err != nil {
		return p, invalid("%v", err)
	}
	return p, nil
}
