package recipe

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"runtime"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"sparkler/vmm"
	"sparkler/vmm/rootfs"
)

const (
	maxImageLayers = 128
	// maxDocument bounds all that is read into memory: tokens, manifests and the configuration.
	maxDocument = 16 * vmm.MB
)

// pull makes the recipe's image the root. It never uses the host's own credentials.
func (b *build) pull(ctx context.Context) error {
	if !b.Proxy.Enabled() {
		return Failure("no image can be pulled, because the operator has allowed builds no network (--build-allow)")
	}
	ref, err := b.reference(b.Recipe.Image)
	if err != nil {
		return err
	}
	direct := b.Proxy.Guard.Transport()
	defer direct.CloseIdleConnections()
	budget := &budgeted{next: b.Proxy.Rules.Transport(direct)}
	budget.left.Store(maxDocument)
	login := authn.Anonymous
	if b.Recipe.Login != (Login{}) {
		login = &authn.Basic{Username: b.Recipe.Login.User, Password: b.Recipe.Login.Password}
	}
	image, err := remote.Image(ref, remote.WithContext(ctx), remote.WithTransport(budget), remote.WithAuth(login),
		remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}), remote.WithUserAgent("sparkler"))
	if err != nil {
		return b.cannotPull(err)
	}
	config, err := image.ConfigFile()
	if err != nil {
		return b.cannotPull(err)
	}
	manifest, err := image.Manifest()
	switch {
	case err != nil:
		return b.cannotPull(err)
	case config.Architecture != "" && config.Architecture != runtime.GOARCH || config.OS != "" && config.OS != "linux":
		return failf("the image is for %.20s/%.20s, and this server is linux/%s", config.OS, config.Architecture, runtime.GOARCH)
	case len(manifest.Layers) > maxImageLayers:
		return failf("the image has %d layers, and the limit is %d", len(manifest.Layers), maxImageLayers)
	}
	budget.left.Store(rootfs.MaxSize)
	b.root.Whole, b.root.Env = true, config.Config.Env
	for n, layer := range manifest.Layers {
		b.say("Layer %d of %d (%.1f MB)", n+1, len(manifest.Layers), float64(layer.Size)/vmm.MB)
		if err := b.cached(layer.Digest.String(), func() (string, error) { return b.fetch(image, layer.Digest) }); err != nil {
			return err
		}
	}
	if dir := path.Clean("/" + config.Config.WorkingDir); dir != "/" {
		// A folder that every sandbox has of its own cannot be the template's.
		if b.add(b.Roots.AddFolder(b.root, dir)) == nil {
			b.dir = dir
		}
	}
	return nil
}

// IsMirror reports whether text can be a Builder's Mirror.
func IsMirror(text string) bool {
	_, err := name.NewRegistry(text)
	return err == nil
}

func (b *Builder) reference(image string) (name.Reference, error) {
	ref, err := name.ParseReference(image)
	if err != nil || b.Mirror == "" || ref.Context().RegistryStr() != name.DefaultRegistry {
		return ref, err
	}
	mirror, err := name.NewRegistry(b.Mirror)
	repository := mirror.Repo(ref.Context().RepositoryStr())
	if _, isDigest := ref.(name.Digest); isDigest {
		return repository.Digest(ref.Identifier()), err
	}
	return repository.Tag(ref.Identifier()), err
}

func (b *build) fetch(image v1.Image, digest v1.Hash) (string, error) {
	layer, err := image.LayerByDigest(digest)
	if err != nil {
		return "", b.cannotPull(err)
	}
	archive, err := layer.Uncompressed() // its end fails unless the digest is right
	if err != nil {
		return "", b.cannotPull(err)
	}
	defer func() { _ = archive.Close() }()
	return b.Roots.AddLayer(rootfs.Tar(archive, true))
}

func (b *build) cannotPull(err error) error {
	return failf("cannot pull %s: %.600v", b.Recipe.Image, err)
}

// budgeted bounds the bytes of all its responses together.
type budgeted struct {
	next http.RoundTripper
	left atomic.Int64
}

func (b *budgeted) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(request)
	if err == nil {
		response.Body = budgetedBody{response.Body, &b.left}
	}
	return response, err
}

type budgetedBody struct {
	io.ReadCloser
	left *atomic.Int64
}

func (b budgetedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.left.Add(-int64(n)) < 0 {
		return 0, errors.New("the registry sends more than an image may take")
	}
	return n, err
}
