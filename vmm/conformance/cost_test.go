package conformance

import (
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
)

// BenchmarkSandbox starts a sandbox and destroys it.
func BenchmarkSandbox(b *testing.B) {
	backend := sandboxtest.Backend(b)
	for b.Loop() {
		sandbox, err := backend.Start(b.Context(), vmm.Spec{})
		if err != nil {
			b.Fatal(err)
		}
		if err := sandbox.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkProcess runs a program that does nothing, as a test is run.
func BenchmarkProcess(b *testing.B) {
	sandbox, err := sandboxtest.Backend(b).Start(b.Context(), vmm.Spec{})
	if err != nil {
		b.Fatal(err)
	}
	defer sandbox.Close()
	for b.Loop() {
		if _, err := sandbox.Run(b.Context(), vmm.Command{Args: []string{"/bin/true"}, Isolated: true}, nil); err != nil {
			b.Fatal(err)
		}
	}
}
