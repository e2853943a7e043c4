package fleet_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/vmm/remote"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/sandboxtest"
)

func TestAWorkerCopiesACustomTemplateFromTheServer(t *testing.T) {
	t.Parallel()
	ours, theirs := sandboxtest.Roots(t), sandboxtest.Roots(t)
	text := strings.Repeat("larger than a message\n", 100_000)
	layer := must(ours.AddLayer(rootfs.Tar(bytes.NewReader(recipetest.Tar(t, recipetest.Text("opt/notes", text))), false)))
	version := must(ours.Save(rootfs.Root{Layers: []string{layer}}))
	r := embedded(t, fleet.Config{Roots: ours})
	r.hire("one", func(config *fleet.WorkerConfig) {
		config.Grader.Pool = pool.New(fleet.WithTemplates(sandboxtest.BackendOn(t, theirs), theirs, config.Bus), pool.Config{})
		t.Cleanup(config.Grader.Pool.Close)
	})
	backend := &remote.Backend{Hosts: r.Hosts}
	var sandbox *vmm.Sandbox
	var err error
	sandboxtest.Eventually(t, "the template has arrived", func() bool {
		sandbox, err = backend.Start(t.Context(), vmm.Spec{Template: version})
		return !errors.Is(err, pool.ErrBusy)
	})
	defer must(sandbox, err).Close()
	var out strings.Builder
	if must(sandbox.Run(t.Context(), vmm.Command{Args: []string{"wc", "-l", "/opt/notes"}, Stdout: &out}, nil)); out.String() != "100000 /opt/notes\n" {
		t.Errorf("got %q, want the template's file whole", &out)
	}
	if _, err := backend.Start(t.Context(), vmm.Spec{Template: strings.Repeat("0", 64)}); err == nil || errors.Is(err, pool.ErrBusy) {
		t.Errorf("a template that the server lacks: got %v, want a lasting error", err)
	}
}
