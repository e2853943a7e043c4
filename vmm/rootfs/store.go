// Package rootfs stores the root file systems of custom templates. A version is
// a list of layers with an environment, named by the hash of its content.
//
// Every layer is hostile, whether it came from a registry, an upload or a build.
// It is stored as one file of checked items, layers are combined in memory, and
// only the result is ever unpacked. Making layers is left to package recipe, and
// names and owners to the caller.
package rootfs

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sparkler/vmm"
)

const (
	// MaxSize bounds the files of a version, and of one layer.
	MaxSize = 4096 * vmm.MB
	// DefaultLimit is the disk for all layers together, unless the operator says otherwise.
	DefaultLimit = 32 << 30

	maxItems  = 400_000
	maxLayers = 256
	maxEnv    = 32 << 10
	// Each sandbox gets a copy of what lies in wire.Workspace.
	maxWorkspace, maxWorkspaceItems = 64 * vmm.MB, 10_000
)

// BuildRoom is how much one step of a build may add. Only tests change it.
var BuildRoom int64 = 2048 * vmm.MB

// The folders of a store.
const (
	layersDir   = "layers"
	versionsDir = "versions"
	treesDir    = "trees"
	stepsDir    = "steps"
	scratchDir  = "scratch"
)

// ErrMissing means that the store lacks a version.
var ErrMissing = errors.New("the template's files are not on this machine")

// Refusal is a fault of the content, not of the host. Its text is safe to show.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Root describes a version.
type Root struct {
	// Whole says that the layers are all there is. Otherwise they lie over the back end's own root.
	Whole  bool     `json:"whole,omitempty"`
	Layers []string `json:"layers,omitempty"`
	Env    []string `json:"env,omitempty"`
	// Size is the memory that the files take, in bytes. Save works it out.
	Size int64 `json:"size"`
}

// Store is a folder of versions. Several processes may use it at once. A nil Store has none.
type Store struct {
	// Limit bounds the bytes of all layers together.
	Limit int64
	// spare is how much of the disk no layer may take.
	spare int64
	dir   string
	// unpacking holds the one attempt at each version that is being unpacked.
	unpacking sync.Map
}

// Open returns the store in dir, which is made when something is first stored.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	return &Store{Limit: DefaultLimit, spare: defaultSpare, dir: dir}, err
}

var hashName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// IsVersion reports whether text has the form of a version.
func IsVersion(text string) bool { return hashName.MatchString(text) }

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (s *Store) path(folder, name string) string { return filepath.Join(s.dir, folder, name) }

// scratch returns an unused path, from which commit moves a file or folder into place.
func (s *Store) scratch() (string, error) {
	return s.path(scratchDir, rand.Text()), os.MkdirAll(s.path(scratchDir, ""), 0o700)
}

func (s *Store) commit(scratch, folder, name string) error {
	if err := os.MkdirAll(s.path(folder, ""), 0o700); err != nil {
		return err
	}
	return os.Rename(scratch, s.path(folder, name))
}

func (s *Store) writeFile(folder, name string, content []byte) error {
	scratch, err := s.scratch()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return s.commit(scratch, folder, name)
}

// Save checks that the layers make a root within the limits, and returns its version.
func (s *Store) Save(root Root) (version string, err error) {
	if len(strings.Join(root.Env, " ")) > maxEnv {
		return "", refusef("the environment is longer than %d KB", maxEnv>>10)
	}
	for _, entry := range root.Env {
		if strings.Index(entry, "=") < 1 || strings.Contains(entry, "\x00") {
			return "", refusef("%.100q is no environment variable", entry)
		}
	}
	if s.bytesOf(root.Layers) > MaxSize {
		return "", refusef("the files take more than %d MB, with those that later steps replaced or removed", MaxSize/vmm.MB)
	}
	t, err := s.combine(root)
	if err != nil {
		return "", err
	}
	if root.Size, err = t.measure(); err != nil {
		return "", err
	}
	text, err := json.Marshal(root)
	if err != nil {
		return "", err
	}
	return hashOf(text), s.writeFile(versionsDir, hashOf(text), text)
}

// Load returns a version. The empty one adds nothing to the back end's root.
func (s *Store) Load(version string) (root Root, err error) {
	if s == nil || version != "" && !IsVersion(version) {
		return root, ErrMissing
	} else if version == "" {
		return root, nil
	}
	text, err := os.ReadFile(s.path(versionsDir, version))
	if errors.Is(err, fs.ErrNotExist) || err == nil && hashOf(text) != version {
		return root, ErrMissing
	} else if err != nil {
		return root, err
	}
	err = json.Unmarshal(text, &root)
	return root, err
}

// Has reports whether the store holds a version with all its layers.
func (s *Store) Has(version string) bool {
	root, err := s.Load(version)
	return err == nil && !slices.ContainsFunc(root.Layers, func(layer string) bool { return !s.HasLayer(layer) })
}

// HasLayer reports whether the store holds a layer.
func (s *Store) HasLayer(layer string) bool {
	if !hashName.MatchString(layer) {
		return false
	}
	_, err := os.Stat(s.path(layersDir, layer))
	return err == nil
}

// Recall returns the layer that Remember was given for a key, if that is still stored.
func (s *Store) Recall(key string) (layer string, ok bool) {
	text, _ := os.ReadFile(s.path(stepsDir, hashOf([]byte(key))))
	return string(text), s.HasLayer(string(text)) && s.touch(string(text)) == nil
}

// Remember notes that whatever key describes gave a layer.
func (s *Store) Remember(key, layer string) error {
	return s.writeFile(stepsDir, hashOf([]byte(key)), []byte(layer))
}
