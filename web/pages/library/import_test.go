package library_test

import (
	"fmt"
	"testing"
)

func (d desk) importing(t *testing.T) {
	send := func(title, answer string, phrases ...string) {
		t.Helper()
		quiz := fmt.Sprintf(`<quiz><question type="essay"><name><text>Discuss</text></name></question>
			<question type="coderunner"><name><text>%s</text></name><coderunnertype>python3</coderunnertype><answer>%s</answer><penaltyregime>10</penaltyregime>
			<testcases><testcase><testcode><text>print(n)</text></testcode><expected><text>4</text></expected></testcase></testcases></question></quiz>`, title, answer)
		want(t, d.teacher.Post("/api/library?name=quiz.xml", quiz), 200, phrases...)
	}
	send("Four", "n = 4", `"change":"created"`, `"published":true`, "the penalty regime 10", "quiz.xml: Discuss", "not CodeRunner")
	send("Four", "n = 4", `"change":"unchanged"`)
	send("Four", "n = 2 + 2", `"change":"updated"`)
	send("Four!", "n = 4", `"change":"created"`, "Its id is four-2")
	want(t, d.teacher.Post("/api/library?name=quiz.xml&language=cobol", "<quiz/>"), 400, "cobol")
}
