package judge0

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/exercises"
)

// language is one of Judge0's. Where Judge0 has several versions of it, all their ids stand for the one that is installed.
type language struct {
	ids []int
	// own is the grader's id. A language without one has a name and a command here.
	own, name string
	run       []string
	// file is the source's name, if not the grader's usual one.
	file string
}

// project is the id of a program that is a zip with scripts to compile and run it.
const project = 89

// takeOptions are the languages whose compilers are given "compiler_options".
var takeOptions = []string{"C", "C++", "Java", "Rust"}

var languages = []language{
	{ids: []int{43}, name: "Plain Text", file: "text.txt", run: []string{"cat", "text.txt"}},
	{ids: []int{44}, name: "Executable", file: "a.out", run: []string{"./a.out"}},
	{ids: []int{46}, name: "Bash", file: "script.sh", run: []string{"bash", "script.sh"}},
	{ids: []int{project}, name: "Multi-file program"},
	{ids: []int{48, 49, 50, 75, 103, 110}, own: "c"},
	{ids: []int{52, 53, 54, 76, 105}, own: "cpp"},
	{ids: []int{60, 95, 106, 107}, own: "go"},
	{ids: []int{62, 91}, own: "java"},
	{ids: []int{63, 93, 97, 102}, own: "javascript", file: "script.js"},
	{ids: []int{71, 92, 100, 109, 113}, own: "python", file: "script.py"},
	{ids: []int{73, 108}, own: "rust"},
	// These are there once an operator adds a language with that id.
	{ids: []int{51}, own: "csharp"}, {ids: []int{59}, own: "fortran"}, {ids: []int{61}, own: "haskell"},
	{ids: []int{64}, own: "lua"}, {ids: []int{65}, own: "ocaml"}, {ids: []int{67}, own: "pascal"},
	{ids: []int{68, 98}, own: "php"}, {ids: []int{72}, own: "ruby"}, {ids: []int{74, 101}, own: "typescript"},
	{ids: []int{78, 111}, own: "kotlin"}, {ids: []int{80, 99}, own: "r"}, {ids: []int{81, 112}, own: "scala"},
	{ids: []int{83}, own: "swift"}, {ids: []int{85}, own: "perl"},
}

// installed returns the languages that can be run, by id, each with its name and file.
func (s server) installed() map[int]language {
	found, all := map[int]language{}, s.Grader.Languages()
	for _, l := range languages {
		for _, own := range all {
			if own.ID != l.own || !own.Available {
				continue
			}
			if l.name = own.Name; own.Version != "" {
				l.name = fmt.Sprintf("%s (%s%s)", own.Name, map[string]string{"c": "GCC ", "cpp": "GCC ", "javascript": "Node.js "}[l.own], own.Version)
			}
			if l.file == "" {
				l.file = exercises.MainFile(l.own)
			}
		}
		for _, id := range l.ids {
			if l.name != "" {
				found[id] = l
			}
		}
	}
	return found
}

func (l language) takesOptions() bool {
	name, _, _ := strings.Cut(l.name, " (")
	return slices.Contains(takeOptions, name)
}

type listedLanguage struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Archived *bool  `json:"is_archived,omitempty"`
}

func (s server) sendLanguages(c echo.Context, archived *bool) error {
	var list []listedLanguage
	for id, l := range s.installed() {
		list = append(list, listedLanguage{id, l.name, archived})
	}
	slices.SortFunc(list, func(a, b listedLanguage) int {
		if a.Name == b.Name {
			return a.ID - b.ID
		}
		return strings.Compare(a.Name, b.Name)
	})
	return c.JSON(http.StatusOK, list)
}

func (s server) listLanguages(c echo.Context) error    { return s.sendLanguages(c, nil) }
func (s server) listAllLanguages(c echo.Context) error { return s.sendLanguages(c, new(false)) }

func (s server) showLanguage(c echo.Context) error {
	id, _ := strconv.Atoi(c.Param("id"))
	l, ok := s.installed()[id]
	if !ok {
		return classroom.Errorf(classroom.NotFound, "This server has no language with the id %.20q. GET /languages lists them.", c.Param("id"))
	}
	return c.JSON(http.StatusOK, map[string]any{
		"id": id, "name": l.name, "is_archived": false, "source_file": orNull(l.file), "compile_cmd": nil, "run_cmd": orNull(strings.Join(l.run, " ")),
	})
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
