package jail_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/jail"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/sandboxtest"
	"sparkler/vmm/wire"
)

func TestATemplateUncoversNothingHidden(t *testing.T) {
	shown, err := os.MkdirTemp("/var/tmp", "sparkler-test-")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(shown) }()
	roots := sandboxtest.Roots(t)
	var items bytes.Buffer
	for _, item := range []wire.Item{{Kind: wire.Regular, Path: shown + "/data/added"}, {Kind: wire.Regular, Path: shown + "/beside"}, {Kind: wire.End}} {
		err = errors.Join(err, wire.WriteItem(&items, item, nil))
	}
	layer, addErr := roots.AddLayer(rootfs.Items(&items))
	version, saveErr := roots.Save(rootfs.Root{Layers: []string{layer}})
	if err := errors.Join(err, addErr, saveErr, os.Chmod(shown, 0o755), os.Mkdir(shown+"/data", 0o755), os.WriteFile(shown+"/data/secret", nil, 0o644), os.WriteFile(shown+"/tool", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	backend, err := jail.New(jail.Config{Agent: sandboxtest.Agent(t), Paths: []string{shown}, Hide: []string{shown + "/data"}, Roots: roots})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = backend.Close() }()
	for _, building := range []bool{false, true} {
		sandbox, err := backend.Start(t.Context(), vmm.Spec{Template: version, Building: building})
		if err != nil {
			t.Fatal(err)
		}
		var output strings.Builder
		_, err = sandbox.Run(t.Context(), vmm.Command{Args: []string{"sh", "-c", `cd "$0" && rmdir data; find . -type f | sort`, shown}, Stdout: &output, Stderr: io.Discard}, nil)
		if err = errors.Join(err, sandbox.Close()); err != nil || output.String() != "./beside\n./tool\n" {
			t.Errorf("got %q, %v (building: %v), want the host's tool and the template's file alone", output.String(), err, building)
		}
	}
}
