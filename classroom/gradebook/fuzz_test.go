package gradebook

import "testing"

// FuzzGrade holds that whatever is typed is refused, or is a percentage.
func FuzzGrade(f *testing.F) {
	for _, text := range []string{"7,5", "3/4", "75 %", "0/0", "1/0.001"} {
		f.Add(text, uint16(1000))
	}
	f.Fuzz(func(t *testing.T, text string, cents uint16) {
		if got, err := parseGrade(text, float64(cents)/100); err == nil && !(got >= 0 && got <= 100) { // so that NaN fails too
			t.Errorf("got %v, want from 0 to 100", got)
		}
	})
}
