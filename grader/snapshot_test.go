package grader_test

import (
	"os"
	"strings"
	"testing"

	"sparkler/grader"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/pool"
)

func TestCopiesOfASnapshotStartWarmAndDrawTheirOwnNumbers(t *testing.T) {
	if os.Getenv("SPARKLER_TEST_ISOLATION") != "firecracker" {
		t.Skip("SKIPPED: snapshots need microVMs; run make test-vm")
	}
	config := grader.Config{Toolchains: grader.ImageToolchains()}
	backend := must(firecracker.New(t.Context(), firecracker.Config{Dir: os.Getenv("SPARKLER_VM_DIR"), Standbys: grader.New(config).CommonStandbys()}))(t)
	defer backend.Close()
	// This pool prepares nothing, so a standby can come only from the snapshot.
	config.Pool = pool.New(backend, pool.Config{})
	defer config.Pool.Close()
	numbers := map[string]bool{}
	for range 2 {
		result := must(grader.New(config).Run(t.Context(), t.Name(), script("python", "import random, ssl\nprint(random.random(), ssl.RAND_bytes(8).hex())"), ""))(t)
		equal(t, "warm", result.Warm, true)
		for number := range strings.FieldsSeq(result.Stdout) {
			numbers[number] = true
		}
	}
	equal(t, "different numbers", len(numbers), 4)
}
