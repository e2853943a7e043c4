package rootfs

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
)

// defaultSpare is left to the database, which usually shares the disk.
const defaultSpare = 1024 * vmm.MB

// room is how many more bytes may be stored, with what to say of more.
type room struct {
	bytes int64
	full  error
}

// roomForLayer is the lesser of what the Limit and the disk leave. The store's folder exists.
func (s *Store) roomForLayer() (room, error) {
	free, err := s.free()
	if left := s.Limit - s.used(); left <= free-s.spare {
		return room{left, Refusal("the server's disk for templates is full: delete some, or ask the operator to raise --template-disk")}, err
	}
	return room{free - s.spare, refusef("the server's disk would have less than %d MB free: ask the operator to make room", s.spare/vmm.MB)}, err
}

// checkRoomToUnpack lets a version that is built use most of the spare room, since a class may be waiting for it.
func (s *Store) checkRoomToUnpack(root Root) error {
	free, err := s.free()
	if err == nil && root.Size > free-s.spare/4 {
		return refusef("the disk has no room to unpack a template of %d MB", root.Size/vmm.MB)
	}
	return err
}

func (s *Store) free() (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(s.dir, &disk); err != nil {
		return 0, &os.PathError{Op: "measure the disk of", Path: s.dir, Err: err}
	}
	return int64(disk.Bavail) * int64(disk.Bsize), nil
}

// Weigh returns what it costs to keep a version and further layers, in bytes. Layers that versions share count for each, as each is unpacked alone.
func (s *Store) Weigh(version string, layers ...string) int64 {
	root, _ := s.Load(version) // one that is missing takes no room
	return max(root.Size, s.bytesOf(root.Layers)) + s.bytesOf(layers)
}

func (s *Store) bytesOf(layers []string) (total int64) {
	for _, layer := range slices.Compact(slices.Sorted(slices.Values(layers))) {
		if info, err := os.Stat(s.path(layersDir, layer)); err == nil && hashName.MatchString(layer) {
			total += info.Size()
		}
	}
	return total
}
