package jobe

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"
)

// FuzzParameters holds that no parameter lifts a limit, or puts anything but a number into the shell's commands.
func FuzzParameters(f *testing.F) {
	f.Add(`{"cputime":"1; id","memorylimit":"$(id)","disklimit":-1,"numprocs":1e300,"streamsize":0}`, uint8(0))
	f.Add(`{"cputime":1e-300,"memorylimit":"12.5","disklimit":0}`, uint8(1))
	f.Add(`[]`, uint8(2))
	onlyNumbers := regexp.MustCompile(`^(ulimit -v \d+; )?(ulimit -f \d+ 2>/dev/null; )?$`)
	f.Fuzz(func(t *testing.T, body string, language uint8) {
		var p parameters
		if json.Unmarshal([]byte(body), &p) != nil {
			return
		}
		script, ulimits, err := languages[int(language)%len(languages)].limit(p)
		if l := script.Limits; err == nil && (!onlyNumbers.MatchString(ulimits) || l.CPU <= 0 || l.CPU > maxCPUSeconds*time.Second ||
			l.Processes < 1 || l.Processes > maxProcesses+1 || script.Keep < 0 || script.Keep > maxStreamMB<<20) {
			t.Errorf("got %+v, %d bytes kept and %q", l, script.Keep, ulimits)
		}
	})
}
