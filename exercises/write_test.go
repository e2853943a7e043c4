package exercises

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The properties run on the same cases every time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20240229"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func roundTrip(t rapid.TB, e *Exercise) {
	t.Helper()
	files := e.Files()
	got, err := LoadFS(mapFS(files), ".")
	if err != nil {
		t.Fatalf("reading back: %v\n%s", err, files[manifestFile])
	}
	if !reflect.DeepEqual(got, e) || got.Digest() != e.Digest() {
		t.Fatalf("round trip:\n got %#v\nwant %#v", got, e)
	}
}

// awkwardText favours what YAML and text files treat specially.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\r\n", "\r", "\t", " ", ": ", " #", "- ", "---", `"`, "'", `\`, "null", "007", "“", "”", "word",
		"\x00", "\x7f", "\u0085", "\u00a0", "\u2028", byteOrderMark, "😀", strings.Repeat("long ", 50),
	}))
	return strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pieces"), "")
})

var anyExercise = rapid.Custom(func(t *rapid.T) *Exercise {
	fileText := rapid.Map(awkwardText, func(s string) string { return normalize(strings.ReplaceAll(s, "\x00", "")) })
	label := rapid.StringMatching(`[!-~é“]([ -~]{0,20}[!-~”])?`)
	limit := func(low, high int) int {
		return rapid.OneOf(rapid.Just(0), rapid.IntRange(low, high)).Draw(t, "limit")
	}
	lang := rapid.SampledFrom(languages).Draw(t, "language")
	e := &Exercise{
		ID:           rapid.StringMatching(`[a-zA-Z0-9][a-z0-9._-]{0,20}`).Draw(t, "id"),
		Title:        label.Draw(t, "title"),
		Language:     lang.id,
		Description:  fileText.Draw(t, "description"),
		Main:         rapid.SampledFrom([]string{lang.mainFile, "App" + lang.extensions[0], "src/my app" + lang.extensions[0]}).Draw(t, "main"),
		PassingScore: rapid.Float64Range(0, 100).Draw(t, "passing score"),
		TimeLimit:    time.Duration(limit(10, 300_000)) * time.Millisecond,
		RunTimeLimit: time.Duration(limit(10, 3_600_000)) * time.Millisecond,
		MemoryLimit:  limit(8, 16384), DiskLimit: limit(1, 16384), ProcessLimit: limit(1, 1024),
		OutputLimit: limit(64, 65536), SourceLimit: limit(64, 1024),
		Prompts: rapid.SampledFrom([]Prompts{PromptsOptional, PromptsExact}).Draw(t, "prompts"),
	}
	names := []string{e.Main, "util/a" + lang.extensions[0], "z.txt"}
	for _, name := range names[:rapid.IntRange(1, 3).Draw(t, "starter files")] {
		e.Starter = append(e.Starter, File{name, fileText.Draw(t, "starter")})
	}
	for _, name := range names[:rapid.IntRange(0, 3).Draw(t, "solution files")] {
		e.Solution = append(e.Solution, File{name, fileText.Draw(t, "solution")})
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "data files") {
		e.Data = append(e.Data, DataFile{fmt.Sprintf("set/%d", i), rapid.SliceOf(rapid.Byte()).Draw(t, "data")})
	}
	if rapid.Bool().Draw(t, "rules") {
		e.Rules = &Rules{
			Forbid: RuleList{Calls: []string{"std::sort", "no"}, Imports: []string{"@a/b.h"}}, Require: RuleList{Constructs: []string{"loop"}, Words: []string{"null"}},
			Penalty: float64(rapid.IntRange(0, 100).Draw(t, "penalty")),
		}
	}
	for range rapid.IntRange(0, 3).Draw(t, "hints") {
		e.Hints = append(e.Hints, label.Draw(t, "hint")+awkwardText.Draw(t, "hint")+".")
	}
	for _, name := range rapid.SliceOfNDistinct(rapid.OneOf(label, rapid.Just("001")), 1, 5, rapid.ID).Draw(t, "tests") {
		e.Tests = append(e.Tests, Test{
			Name: name, Input: awkwardText.Draw(t, "input"), ExpectedOutput: awkwardText.Draw(t, "output"),
			Points: rapid.Float64Range(0.001, 1e6).Draw(t, "points"), Hidden: rapid.Bool().Draw(t, "hidden"),
		})
	}
	return e
})

func TestAnyExerciseSurvivesTheFolderFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { roundTrip(t, anyExercise.Draw(t, "exercise")) })
}

func TestTheMostTestsSurviveTheFolderFormat(t *testing.T) {
	e := contents{"x.yaml": minimal}.load(t, "x.yaml")
	e.Tests = nil
	for i := range maxTests {
		name := fmt.Sprintf("%s%04d", strings.Repeat("😀", maxLabelLength-4), i)
		e.Tests = append(e.Tests, Test{Name: name, Input: strings.Repeat("\x01", maxInlineTestBytes), Points: 1})
	}
	roundTrip(t, e)
}

func TestNormalizingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		once := normalize(awkwardText.Draw(t, "text"))
		if twice := normalize(once); twice != once {
			t.Fatalf("got %q, want %q", twice, once)
		}
	})
}

func TestTheDigestFollowsContentAlone(t *testing.T) {
	folder := contents{
		"exercise.yaml": "language: c # a comment\nid: x\n", "README.md": "Hi\r\n", "solution/main.c": "s",
		"tests/a.in": "1", "tests/a.out": "2",
	}.load(t, ".")
	file := contents{"x.json": `{"test_cases": [{"name": "a", "input": 1, "expected_output": 2}],
		"description": "Hi\n", "language": "c", "solution": "s"}`}.load(t, "x.json")
	equal(t, "a folder and a file", folder.Digest(), file.Digest())
	// Servers store digests, so one that moved would make a new version of every exercise.
	equal(t, "digest", folder.Digest(), "46012e66348320e2e2c983e71e61fe090c08dca9072b8997513587e60e524562")
}

func TestEveryFieldChangesTheDigest(t *testing.T) {
	e := &Exercise{Tests: []Test{{}}}
	for _, fields := range []reflect.Value{reflect.ValueOf(&e.Tests[0]).Elem(), reflect.ValueOf(e).Elem()} {
		for field, value := range fields.Fields() {
			before := e.Digest()
			switch value.Kind() {
			case reflect.String:
				value.SetString("x")
			case reflect.Bool:
				value.SetBool(true)
			case reflect.Float64:
				value.SetFloat(1)
			case reflect.Slice:
				value.Set(reflect.Append(value, reflect.Zero(field.Type.Elem())))
			case reflect.Pointer:
				value.Set(reflect.New(field.Type.Elem()))
			default:
				value.SetInt(1)
			}
			if e.Digest() == before {
				t.Errorf("the digest ignores %s", field.Name)
			}
		}
	}
}

// FuzzLoad holds that any file is either explained, or loaded and then survives
// a round trip.
func FuzzLoad(f *testing.F) {
	f.Add([]byte(utf16File(minimal, true)), false)
	f.Add([]byte(minimal+"main: a/b.py\nsolution: |\n  x\nhints: [&a x, *a]\ntime_limit: 10ms\n"), false)
	f.Add([]byte(`{"language": "java", "title": "\ud83d\ude00", "test_cases": [{"input": null, "expected_output": 1.50}]}`), true)
	for text := range badKeys {
		f.Add([]byte(minimal+text), false)
	}
	f.Fuzz(func(t *testing.T, data []byte, isJSON bool) {
		name := "x.yaml"
		if isJSON {
			name = "x.json"
		}
		e, err := LoadFS(mapFS(map[string][]byte{name: data}), name)
		if err == nil {
			roundTrip(t, e)
		} else if problems, _ := errors.AsType[Problems](err); len(problems) == 0 || problems[0].File != name {
			t.Fatalf("got %#v, want problems with %s", err, name)
		}
	})
}
