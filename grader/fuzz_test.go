package grader

import (
	"archive/tar"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/vmm"
)

// These are the readers of what comes out of a sandbox, all of which is the program's to choose.

func writeInPieces(w io.Writer, text string, size uint8) {
	for piece := range slices.Chunk([]byte(text), int(size)+1) {
		_, _ = w.Write(piece)
	}
}

// FuzzUnitReports holds that a case passes only by its own reports, however the output is cut.
func FuzzUnitReports(f *testing.F) {
	f.Add("TOKEN ready\nTOKEN start 61 74\nprinted\nTOKEN passed 61\nTOKEN start 62\nTOKEN failed 62 6d 64\nTOKEN done\n", uint8(3))
	f.Add("TOKEN passed 61\npassed 62\nTOKEN start 63\nTOKEN broken 6d\nTOK", uint8(0))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		read := func(size uint8) map[string]ending {
			s := &caseSession{token: "TOKEN", run: &fileRun{endings: map[string]ending{}}, wanted: map[string]bool{"a": true, "b": true}}
			s.output.max = 64
			writeInPieces(s, output, size)
			s.flush()
			s.settle(Outcome{Success: true}, vmm.Limits{}, false)
			return s.run.endings
		}
		endings := read(size)
		if whole := read(255); !reflect.DeepEqual(endings, whole) {
			t.Errorf("got %v in pieces of %d, and %v in larger ones", endings, size+1, whole)
		}
		for name, e := range endings {
			id := hex.EncodeToString([]byte(name))
			if name != "a" && name != "b" || e.verdict == Passed && (!strings.Contains(output, "start "+id) || !strings.Contains(output, "passed "+id) || strings.Count(output, "TOKEN") < 2) {
				t.Errorf("got %+v for the case %q, which is not wanted or has no evidence", e, name)
			}
		}
	})
}

// FuzzNotebookReports holds that no cell ends without its proof, and that what is kept stays near its room.
func FuzzNotebookReports(f *testing.F) {
	f.Add(`{"kind":"stdout","text":"a\rb\u001b[31m"}`+"\n"+`{"kind":"table","cells":[["a"]]}`+"\n"+`{"kind":"image","png":"AAAA"}`+"\n", uint8(5))
	f.Add(`{"kind":"end","event":"passed","proof":""}`+"\n", uint8(0))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		const room = 100
		cell, s := &step{cell: 1, test: "test"}, &notebookSession{room: &outputRoom{room, room}}
		s.begin(cell)
		writeInPieces(s, output, size)
		kept := 0
		for _, o := range cell.outputs {
			if kept += len(o.Text) + len(o.PNG) + len(strings.Join(slices.Concat(o.Cells...), "")); visible(o.Text) != o.Text {
				t.Errorf("got %q, which a page would hide or obey", o.Text)
			}
		}
		if s.finished() || cell.ending.verdict != "" || kept > 2*room+150 { // and a note for each room
			t.Errorf("got %+v with %d bytes kept, want no ending and little output", cell.ending, kept)
		}
	})
}

// FuzzReports holds that a lent sandbox's text and reports do not depend on how its stream is cut.
func FuzzReports(f *testing.F) {
	f.Add("a\x1eM^+{\"exit\"\nb\x1eM-.:3}\n\x1e", uint8(1))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		output = output[:min(len(output), maxPiece)]
		read := func(size uint8) (text string, reports []Report) {
			r := NewReportReader("M", func(p []byte) { text += string(p) }, func(r Report) { reports = append(reports, r) })
			writeInPieces(r, output, size)
			r.Flush()
			return text, reports
		}
		text, reports := read(size)
		wantText, want := read(255)
		if !strings.Contains(output, "\x1eM") {
			wantText = output
		}
		if text != wantText || !reflect.DeepEqual(reports, want) {
			t.Errorf("got %q and %v, want %q and %v", text, reports, wantText, want)
		}
	})
}

// FuzzTrace holds that a trace names only the program's files, and can be sent to a page.
func FuzzTrace(f *testing.F) {
	f.Add(`{"event":"line","file":"main.py","line":1,"stack":[1],"changed":[{"id":1,"kind":"list","slots":[{"ref":1}]}],"output":[{"stream":"stderr"}],"pictures":[{}]}` + "\n" + `{"ending":"error"}`)
	f.Add(`{"event":"line","file":"hidden.py","stack":[]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		trace := readTrace([]byte(lines), []string{"main.py"})
		if _, err := json.Marshal(trace); err != nil || len(trace.lastErrorOutput()) > 3*len(lines) {
			t.Errorf("got %+v and %v, want a trace that can be sent", trace, err)
		}
		for _, s := range trace.Steps {
			if s.File != "" && s.File != "main.py" || s.Line < 0 || s.Stack == nil {
				t.Errorf("got the step %+v, which the page cannot place", s)
			}
		}
	})
}

// FuzzWithoutSequences holds that no sequence with data is left, however the output is cut.
func FuzzWithoutSequences(f *testing.F) {
	f.Add("a\x1b]8;;link\x1b\\b\x1b[31m\x1b]0;title\a", uint8(0))
	f.Add("\x1b\x1b]0;\a]0;title\a", uint8(0))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		var cut, whole strings.Builder
		writeInPieces(WithoutSequences(&cut), output, size)
		_, _ = io.WriteString(WithoutSequences(&whole), output)
		if got := cut.String(); got != whole.String() || strings.Contains(got, "\x1b]") || !strings.Contains(output, "\x1b") && got != output {
			t.Errorf("got %q in pieces and %q at once", got, whole.String())
		}
	})
}

// FuzzListing holds that a listed file lies within the working folder.
func FuzzListing(f *testing.F) {
	f.Add("12|-rwxr-xr-x|1.5|./a/b|c.txt\n")
	f.Add("1|-|1|./../a\n")
	f.Fuzz(func(t *testing.T, line string) {
		if name, file := readListed(line); file != nil && (file.size < 0 || !fs.ValidPath(name) || !strings.HasPrefix(inWork(name)+"/", vmm.WorkDir+"/")) {
			t.Errorf("got %q of %d bytes", name, file.size)
		}
	})
}

// FuzzLeadingLibraries holds that nothing is preloaded for a program that does something else first.
func FuzzLeadingLibraries(f *testing.F) {
	f.Add("'''Doc.'''\nimport os, numpy as np; from matplotlib import pyplot # plots\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, library := range leadingLibraries([]exercises.File{{Name: "main.py", Content: source}}, "main.py") {
			if top, _, _ := strings.Cut(library, "."); !strings.Contains(source, top) {
				t.Errorf("got %s, which the program does not name", library)
			}
		}
		if got := leadingLibraries([]exercises.File{{Name: "main.py", Content: "print()\n" + source}}, "main.py"); got != nil {
			t.Errorf("got %v after a line of code, want none", got)
		}
	})
}

// sparseArchive has files of the given size that are all hole, and so take no room in it.
func sparseArchive(f *testing.F, files int, size int64) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i := range files {
		// Package tar reads these records, but writes them only under another name.
		records := map[string]string{"XYZ.sparse.major": "0", "XYZ.sparse.minor": "1", "XYZ.sparse.size": fmt.Sprint(size), "XYZ.sparse.numblocks": "1", "XYZ.sparse.map": "0,0"}
		if err := w.WriteHeader(&tar.Header{Name: fmt.Sprint("build/", i), Typeflag: tar.TypeReg, PAXRecords: records}); err != nil {
			f.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		f.Fatal(err)
	}
	return bytes.ReplaceAll(out.Bytes(), []byte("XYZ."), []byte("GNU."))
}

// FuzzProducts holds that no archive from a compiler's sandbox unpacks past its limit.
func FuzzProducts(f *testing.F) {
	f.Add(sparseArchive(f, 2, 10))
	f.Add(sparseArchive(f, 2, maxProductBytes/2+1))
	f.Fuzz(func(t *testing.T, archive []byte) {
		checker, _ := unpack(bytes.NewReader(archive))
		for limit, files := range map[int][]vmm.File{maxProductBytes: newFiles(bytes.NewReader(archive), nil), maxCheckerBytes: checker} {
			size := 0
			for _, file := range files {
				size += len(file.Data)
			}
			if size > limit {
				t.Errorf("got %d bytes from an archive of %d, want at most %d", size, len(archive), limit)
			}
		}
	})
}
