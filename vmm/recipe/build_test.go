package recipe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/sandboxtest"
)

func TestAStepPastALimitFailsTheBuild(t *testing.T) {
	registry, roots := recipetest.Registry(t), sandboxtest.Roots(t)
	b := Builder{Backend: sandboxtest.BackendOn(t, roots), Roots: roots, Proxy: recipetest.Proxy(t, registry)}
	image := recipetest.Push(t, registry, "small:1", v1.Config{Env: []string{"PATH=/bin"}}, recipetest.Shell(t, "bash", "dd", "sleep"))
	const fetchTwice = `for i in 1 2; do bash -c 'exec 3<>/dev/tcp/127.0.0.1/%d; printf "GET %s/v2/ HTTP/1.0\r\n\r\n" >&3; dd <&3'; done; exit 1`
	usual, room := stepLimits, rootfs.BuildRoom
	defer func() { stepLimits, rootfs.BuildRoom = usual, room }()
	for _, c := range []struct {
		lower        func()
		script, want string
	}{
		{func() { stepLimits.Output = vmm.MB }, "dd if=/dev/zero bs=1025k count=1", "output limit of a step"},
		{func() { rootfs.BuildRoom = vmm.MB }, "dd if=/dev/zero of=/large bs=1M count=32", "No space left"},
		{func() { stepLimits.CPU = 20 * time.Millisecond }, "while :; do :; done", "cpu limit of a step"},
		{func() { stepLimits.Wall = 20 * time.Millisecond }, "sleep 60", "wall limit of a step"},
		{func() { stepLimits.Memory = 64 * vmm.MB }, "dd if=/dev/zero bs=65M count=1 | sleep 60", "memory limit of a step"},
		{func() { stepLimits.Processes = 4 }, "i=0; while [ $((i+=1)) -lt 200 ]; do sleep 60 & done", "fork"},
		{func() { b.Proxy.Bytes = 1 }, fmt.Sprintf(fetchTwice, network.ProxyPort, registry.URL), "MB of traffic"},
	} {
		stepLimits, rootfs.BuildRoom = usual, room
		c.lower()
		var log strings.Builder
		_, err := b.Build(t.Context(), Job{Recipe: Recipe{Image: image, Steps: []Step{{Kind: Run, Args: []string{c.script}}}}, Log: &log})
		if err == nil || !strings.Contains(err.Error()+log.String(), c.want) {
			t.Errorf("%s: got %v after %.200q, want %q", c.script, err, log.String(), c.want)
		}
	}
}
