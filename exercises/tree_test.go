package exercises

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ids(list []*Exercise) string {
	var names []string
	for _, e := range list {
		names = append(names, e.ID)
	}
	return strings.Join(names, " ")
}

func TestLoadAllFindsExercisesInOrderAmongOtherFiles(t *testing.T) {
	dir := contents{
		"week10/last.json":               `{"language": "c", "test_cases": [{"expected_output": 1}]}`,
		"week2/b/exercise.yaml":          minimal,
		"week2/b/data/not-a-second.yaml": minimal,
		"week2/a.YML":                    utf16File(minimal, false),
		"week2/a.yaml.bak":               minimal,
		".git/x.yaml":                    minimal,
		"node_modules/x/exercise.yaml":   minimal,
		"mkdocs.yml":                     "title: Notes\nlanguage: en\n",
		"tsconfig.json":                  "{ // not even JSON",
		"README.md":                      "test_cases:",
	}.write(t)
	for name, want := range map[string]string{".": "a b last", "week2/b": "b", "week2/b/exercise.yaml": "b", "week2/a.YML": "a"} {
		found, err := LoadAll(filepath.Join(dir, name))
		equal(t, name+": error", err, nil)
		equal(t, name, ids(found), want)
	}
}

func TestLoadAllReportsEveryBrokenExerciseAndKeepsTheRest(t *testing.T) {
	dir := contents{
		"a.yaml": minimal, "b.yaml": minimal + "id: A\n", "c.yaml": "test_cases: [", "d.yaml": "language: c\nsolution: x\n",
		"e/starter/main.c": "", "e/solution/main.c": "", "f/exercise.yaml.txt": minimal, "z.yaml": minimal,
	}.write(t)
	if err := os.Symlink(contents{"exercise.yaml": minimal}.write(t), filepath.Join(dir, "g")); err != nil {
		t.Fatal(err)
	}
	found, err := LoadAll(dir)
	equal(t, "ids", ids(found), "a z")
	wantProblems(t, err, `b.yaml:3: the id "A" is also that of `+dir+"/a.yaml", "is not valid YAML",
		"d.yaml:1: the exercise has no tests", "e: has no exercise.yaml", "f: has no exercise.yaml", "g: is a symbolic link")
}

func TestLoadAllRefusesAnEmptyOrBottomlessTree(t *testing.T) {
	_, err := LoadAll(contents{"notes.txt": ""}.write(t))
	wantProblems(t, err, "holds no exercise")
	_, err = LoadAll(contents{strings.Repeat("d/", maxTreeDepth+1) + "x.yaml": minimal}.write(t))
	wantProblems(t, err, "more than 16 folders deep")
}
