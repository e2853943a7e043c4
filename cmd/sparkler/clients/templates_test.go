package clients

import (
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"sparkler/vmm/recipe/recipetest"
)

// The network namespace is this program's own, so these ports are free. A sandbox takes 127.0.0.1 for itself.
const (
	registryAddress = "127.0.0.1:5000"
	siteAddress     = "127.0.0.2:5001"
)

func init() {
	serveFlags = append(serveFlags,
		"--image-mirror="+registryAddress, "--build-allow="+registryAddress, "--sandbox-allow=GET "+siteAddress,
		"--trust-address="+registryAddress+","+siteAddress)
}

func TestHopXsSDKsBuildTemplates(t *testing.T) {
	t.Parallel()
	recipetest.Push(t, recipetest.RegistryAt(t, registryAddress), "library/small:1", v1.Config{Env: []string{"PATH=/bin"}}, recipetest.Shell(t, "cat", "sleep"))
	t.Run("Python", func(t *testing.T) { drive(t, "hopx_templates.py", siteAddress) })
	t.Run("JavaScript", func(t *testing.T) { drive(t, "hopx_templates.js") })
}
