package sandboxtest

import (
	"testing"

	"sparkler/vmm"
)

// Standby accepts any message, and does nothing.
var Standby = vmm.Standby{Args: []string{"sh", "-c", "printf . >&4; read message <&3; printf . >&4"}, Await: true}.Warmth()

// IsWarm reports whether Standby was waiting in the sandbox, and uses it up.
func IsWarm(t testing.TB, sandbox *vmm.Sandbox) bool {
	t.Helper()
	exit, err := sandbox.Run(t.Context(), vmm.Command{Args: []string{"true"}, Warm: Standby}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return exit.Warm
}
