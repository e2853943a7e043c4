package tutor

import "testing"

func TestNamesAreHiddenAndComeBack(t *testing.T) {
	own := []string{"Max Zoë-Lee", "mz@example.org", "mzlee", "20417", "王小明"}
	others := []string{"Ben Long", "Grace Hopper"}
	for _, c := range []struct {
		text, want string
		talk       bool
	}{
		{"# by Max Zoë-Lee <mz@example.org>, 20417", "# by Anon1 <Anon2>, Anon3", false},
		{"class MaxZoeLee: zoe_total = MZLEE", "class Anon1: Anon2_total = Anon3", false},
		{`max = max(1, maximum); print("hi\nMax", 204170)`, `Anon1 = max(1, maximum); print("hi\nAnon2", 204170)`, false},
		{"# 作者王小明写的", "# 作者Anon1写的", false},
		{"Long n; // with ben long", "Long n; // with Anon1", false},
		{"Ben says it is too long", "Anon1 says it is too long", true},
		{"Why Grace and not Lee?", "Why Grace and not Lee?", true},
	} {
		h := newHider(own, others, "Greet Grace and Lee.")
		got := h.hide(c.text, c.talk)
		if back := h.restore(got + " Anon99"); got != c.want || back != c.text+" Anon99" {
			t.Errorf("got %q and then %q, want %q and then %q", got, back, c.want, c.text)
		}
	}
}
