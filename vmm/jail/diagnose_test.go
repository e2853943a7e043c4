package jail

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestARefusalNamesWhatToChange(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"},
		{"proc/sys/kernel/unprivileged_userns_clone", "0\n", "sysctl -w kernel.unprivileged_userns_clone=1"},
		{"proc/sys/user/max_user_namespaces", "0\n", "sysctl -w user.max_user_namespaces="},
		{".dockerenv", "", "--security-opt seccomp=unconfined"},
		{"proc/sys/kernel/osrelease", "5.4.0-216-generic\n", "Linux 5.14 or later"},
		{"proc/sys/kernel/osrelease", "6.1.0\n", "RestrictNamespaces"},
	} {
		if got := diagnose(fstest.MapFS{c.file: {Data: []byte(c.text)}}); !strings.Contains(got, c.want) {
			t.Errorf("%s = %q: got %q, want it to hold %q", c.file, c.text, got, c.want)
		}
	}
}
