package firecracker

import (
	"strings"
	"testing"

	"sparkler/vmm"
)

func TestOneTemplateServesRunsAndCompiles(t *testing.T) {
	var b Backend
	usual := b.Fit(vmm.Spec{})
	for _, limits := range []vmm.Limits{{}, {Memory: 16 * vmm.MB}, {Memory: 640 * vmm.MB}} {
		if got := b.Fit(vmm.SpecFor(limits)); got != usual {
			t.Errorf("got %+v for %+v, want %+v", got, limits, usual)
		}
	}
}

func TestFitCoversTheRequestAndIsStable(t *testing.T) {
	var b Backend
	for memory := int64(0); memory < 20_000*vmm.MB; memory += 50 * vmm.MB {
		if got := b.Fit(vmm.Spec{Memory: memory}); got.Memory < memory || b.Fit(got) != got {
			t.Fatalf("got %+v and then %+v for %d bytes, want enough, twice the same", got, b.Fit(got), memory)
		}
	}
}

func TestASpecThatNoMachineFitsIsRefused(t *testing.T) {
	b := Backend{config: Config{Dir: t.TempDir()}}
	for want, spec := range map[string]vmm.Spec{"largest microVM": {Memory: 1 << 40}, `not "other"`: {Template: "other"}} {
		if _, err := b.Start(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestWithoutSetUpTheWayToItIsNamed(t *testing.T) {
	config := Config{Dir: t.TempDir()}
	if _, err := New(t.Context(), config); err == nil || !strings.Contains(err.Error(), "sudo sparkler setup") {
		t.Errorf("got %v, want the command that sets microVMs up", err)
	}
	if got := Check(t.Context(), config); len(got) != 1 || got[0].OK || got[0].Fix == "" {
		t.Errorf("got %+v, want one failure with its fix", got)
	}
}
