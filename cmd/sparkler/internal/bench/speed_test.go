package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestARankIsTheLeastValueThatSoManyDoNotExceed(t *testing.T) {
	var hundred []int
	for i := range 100 {
		hundred = append(hundred, 100-i)
	}
	for _, c := range []struct {
		values  []int
		p, want int
	}{{hundred, 50, 50}, {hundred, 99, 99}, {hundred, 0, 1}, {[]int{3, 1, 2}, 50, 2}, {[]int{3, 1, 2}, 99, 3}, {nil, 50, 0}} {
		if got := rank(c.values, c.p); got != c.want {
			t.Errorf("p%d of %d values: got %d, want %d", c.p, len(c.values), got, c.want)
		}
	}
}

func TestABlockEndsOnAWholeRound(t *testing.T) {
	late, early := inWholeRounds(4, time.Now()), inWholeRounds(4, time.Now().Add(time.Hour))
	if got := []bool{late(0), late(3), late(4), early(4), early(9)}; !slices.Equal(got, []bool{true, true, false, true, true}) {
		t.Errorf("got %v, want just the first round after the end, and any before it", got)
	}
}

func TestOnlyTheExpectedVerdictsCountAsGradedRight(t *testing.T) {
	e := exercise{tests: sumTests[:2]}
	for _, c := range []struct {
		score         int
		first, second string
		right         bool
	}{
		{50, "passed", "wrong_answer", true},
		{50, "passed", "time_limit", false},
		{50, "wrong_answer", "passed", false},
		{100, "passed", "wrong_answer", false},
	} {
		var r receipt
		text := fmt.Appendf(nil, `{"result": {"score": %d, "tests": [{"verdict": %q}, {"verdict": %q}]}}`, c.score, c.first, c.second)
		if err := json.Unmarshal(text, &r); err != nil {
			t.Fatal(err)
		}
		if err := r.check(e, 1); (err == nil) != c.right {
			t.Errorf("%s: got %v, want right to be %v", text, err, c.right)
		}
	}
}

func TestATargetWithNoBareCommandIsMissed(t *testing.T) {
	if emulated() {
		t.Skip("SKIPPED: an emulated host has no bare commands; unset SPARKLER_TIME_SCALE")
	}
	report := &Report{out: io.Discard}
	runRow{target: 0.5}.print(report, []contender{{name: ourName}}, [][]time.Duration{{time.Millisecond}}, refills{})
	if got := report.String(); got != "0 met, 1 missed, 0 failed" {
		t.Errorf("got %s, want one miss", got)
	}
}

func TestThePeerCompilesOnceAndKeepsNoFile(t *testing.T) {
	var calls []string
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Cmd []struct {
				Args   []string
				CopyIn map[string]peerFile
			}
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			calls = append(calls, r.Method+" "+r.URL.Path)
			return
		}
		command := request.Cmd[0]
		calls = append(calls, strings.TrimSpace(command.Args[0]+" "+command.CopyIn["main"].FileID))
		if command.CopyIn["main.cpp"].Content != nil {
			fmt.Fprint(w, `[{"status": "Accepted", "fileIds": {"main": "F1"}}]`)
		} else {
			fmt.Fprint(w, `[{"status": "Accepted", "files": {"stdout": "101\n"}}]`)
		}
	}))
	defer standIn.Close()
	p := peer{standIn.URL, keptAlive(), func(string) string { return "/usr/bin/g++" }}

	_, err := p.judge(t.Context(), languageOf("cpp"), rightProgram("cpp"), sumTests)
	if err == nil || !strings.Contains(err.Error(), `should have printed "202\n"`) {
		t.Errorf("got %v, want the second test's wrong output", err)
	}
	if want := []string{"/usr/bin/g++", "./main F1", "./main F1", "DELETE /file/F1"}; !slices.Equal(calls, want) {
		t.Errorf("got the calls %q, want %q", calls, want)
	}
}
