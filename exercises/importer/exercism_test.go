package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises/importer"
)

var twoFold = tree{
	".meta/config.json":            `{"authors": ["ada"], "files": {"solution": ["fold.js"], "test": ["fold.spec.js"], "example": [".meta/proof.ci.js"], "editor": ["paper.js"]}}`,
	".meta/proof.ci.js":            "export const fold = (n) => 2 * n;\n",
	".docs/instructions.md":        "# Instructions\n\nFold it.\n\n~~~~exercism/note\nMind\n\n```py\n# the edge\n```\n~~~~\n",
	".docs/instructions.append.md": "# append\n\nTwice.\n",
	".docs/hints.md":               "# Hints\n\n## 1. Fold\n\n- Read [this][doc].\n\n[doc]: https://example.org/doc\n",
	".approaches/one/content.md":   "Spoiler",
	"fold.js":                      "export const fold = () => {};\n",
	"paper.js":                     "export const size = 4;\n",
	"fold.spec.js":                 "test('one', () => {});\n  xtest('two', () => {});\ntest.skip('long', () => {});\n",
	"package.json":                 "{}",
}

func TestAnExercismExerciseIsCarriedOver(t *testing.T) {
	im := twoFold.read(t)
	e := im.Exercise
	equal(t, "description", e.Description, "## Instructions\n\nFold it.\n\n> **Note**\n>\n> Mind\n> \n> ```py\n> # the edge\n> ```\n\nTwice.\n\n---\n\nFrom Exercism, by ada\n")
	equal(t, "hints", e.Hints, []string{"1. Fold\n- Read this (https://example.org/doc)."})
	equal(t, "starter", asTree(e.Starter), tree{"fold.js": twoFold["fold.js"], "paper.js": twoFold["paper.js"]})
	equal(t, "solution", asTree(e.Solution), tree{"fold.js": twoFold[".meta/proof.ci.js"], "paper.js": twoFold["paper.js"]})
	equal(t, "support", asTree(e.Support), tree{"paper.js": twoFold["paper.js"]})
	equal(t, "tests", asTree(e.UnitFiles), tree{"fold.spec.js": strings.Replace(twoFold["fold.spec.js"], "xtest", "test", 1)})
	wantOmitted(t, im, ".approaches", "skipped cases of fold.spec.js")
}

func TestATrackGivesTitlesAndKeepsBackWhatIsDeprecated(t *testing.T) {
	track := tree{"config.json": `{"exercises": {"practice": [{"slug": "new", "name": "The New One"}, {"slug": "old", "status": "deprecated"}]}}`}
	for _, slug := range []string{"new", "old"} {
		dir := "exercises/practice/" + slug + "/"
		track = track.with(
			dir+".meta/config.json", `{"files": {"solution": ["src/main/java/Fold.java"], "test": ["src/test/java/FoldTest.java"], "example": [".meta/src/reference/java/Fold.java"]}}`,
			dir+"src/main/java/Fold.java", "class Fold {}", dir+".meta/src/reference/java/Fold.java", "class Fold { Edge e; }", dir+".meta/src/reference/java/Edge.java", "class Edge {}",
			dir+"src/test/java/FoldTest.java", "import org.junit.jupiter.api.Test;\n@Disabled(\"Remove (it)\")\n@Test\nvoid one() {}", dir+"src/test/java/Helper.java", "class Helper {}",
			dir+"build.gradle", `implementation "org.paper:crease:1"`,
		)
	}
	all := track.readAll(t, importer.Options{})
	e := all[0].Exercise
	equal(t, "title", e.Title, "The New One")
	equal(t, "solution", asTree(e.Solution), tree{"Fold.java": "class Fold { Edge e; }", "Edge.java": "class Edge {}"})
	equal(t, "tests", asTree(e.UnitFiles), tree{"FoldTest.java": "import org.junit.jupiter.api.Test;\n\n@Test\nvoid one() {}", "Helper.java": "class Helper {}"})
	equal(t, "files with cases", len(e.Tests), 1)
	wantOmitted(t, all[0], "org.paper:crease")
	contains(t, all[1].Refusal, "deprecated")
	twoFold.with(".meta/config.json", `{"files": {"solution": ["a.rb"], "test": ["a_test.rb"]}}`).wantRefusal(t, "a_test.rb")
	twoFold.with(".meta/config.json", `{"files": {"solution": ["../fold.js"], "test": ["fold.spec.js"]}}`).wantRefusal(t, "../fold.js, which is missing")
}

func TestACopyOfTheTestFrameworkIsNoPartOfTheProgram(t *testing.T) {
	e := tree{
		".meta/config.json": `{"files": {"solution": ["fold.h"], "test": ["fold_test.cpp"], "example": [".meta/example.h"]}}`,
		".meta/example.h":   "int fold();", "fold.h": "", "fold_test.cpp": `TEST_CASE("one") {}`,
		"test/catch.hpp": "", "test/tests-main.cpp": "", "test/catch_amalgamated.hpp": "", "test/catch_amalgamated.cpp": "",
	}.read(t).Exercise
	equal(t, "solution", asTree(e.Solution), tree{"fold.h": "int fold();", "fold.cpp": ""})
}

func TestTestsThatStartThreadsGetRoomForThem(t *testing.T) {
	equal(t, "without", twoFold.read(t).Exercise.ProcessLimit, 0)
	equal(t, "with", twoFold.with("fold.spec.js", "test('a', () => new Thread());").read(t).Exercise.ProcessLimit, 1024)
}

func TestAnExampleStillFindsItsNeighboursOnceItIsMoved(t *testing.T) {
	e := twoFold.with(".meta/proof.ci.js", `import { size } from '../paper'; require("../paper"); open("../x");`).read(t).Exercise
	equal(t, "solution", asTree(e.Solution)["fold.js"], `import { size } from './paper'; require("./paper"); open("../x");`)
}

func TestEveryCaseIsTurnedOnAndNoExampleReachesTheStarter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var given, want string
		for i := range rapid.IntRange(1, 6).Draw(t, "cases") {
			indent, call := rapid.StringMatching(`[ \t]{0,4}`).Draw(t, "indent"), fmt.Sprintf("%s('xtest(%d)', f);\n", rapid.SampledFrom([]string{"test", "it", "describe"}).Draw(t, "call"), i)
			given, want = given+indent+rapid.SampledFrom([]string{"", "x"}).Draw(t, "mark")+call, want+indent+call
		}
		example := "// secret\n" + rapid.StringMatching(`[ -~\n]{0,80}`).Draw(t, "example")
		e := twoFold.with("fold.spec.js", given, ".meta/proof.ci.js", example).read(t).Exercise
		equal(t, "tests", e.UnitFiles[0].Content, want)
		equal(t, "solution", asTree(e.Solution)["fold.js"], example)
		equal(t, "leaks", strings.Contains(fmt.Sprint(e.Starter, e.Support, e.Description), "secret"), false)
	})
}

func FuzzExercism(f *testing.F) {
	fuzz(f, twoFold, ".meta/config.json", ".docs/instructions.md", ".docs/hints.md", "fold.spec.js")
}
