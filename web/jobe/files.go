package jobe

import (
	"container/list"
	"encoding/base64"
	"net/http"
	"regexp"
	"sync"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/vmm"
	"sparkler/web/door"
)

const (
	maxFile = 24 * vmm.MB
	// maxFileBody leaves room for base64, and for PHP's escaping of its slashes.
	maxFileBody = 2 * maxFile
	maxCached   = 128 * vmm.MB
	// entryCost is what a file is taken to cost beside its bytes, so that empty ones are bounded too.
	entryCost = 1 << 10
)

var fileID = regexp.MustCompile(`^[A-Za-z0-9]{8,128}$`)

func checkID(id string) error {
	if !fileID.MatchString(id) {
		return classroom.Errorf(classroom.Invalid, "A file's id must be 8 to 128 letters and digits, and %.140q is not.", id)
	}
	return nil
}

func (s server) putFile(c echo.Context, owner string) error {
	if err := checkID(c.Param("id")); err != nil {
		return err
	}
	var request struct {
		Contents *string `json:"file_contents"`
	}
	if err := door.ReadJSON(c, &request); err != nil {
		return err
	}
	if request.Contents == nil {
		return classroom.Errorf(classroom.Invalid, `Send the file as "file_contents", in base64.`)
	}
	data, err := base64.StdEncoding.DecodeString(*request.Contents)
	if err != nil {
		return classroom.Errorf(classroom.Invalid, `"file_contents" is not base64: %v.`, err)
	}
	if len(data) > maxFile {
		return classroom.Errorf(classroom.TooLarge, "A file can have at most %d MB.", maxFile/vmm.MB)
	}
	s.files.put(fileKey{owner, c.Param("id")}, data)
	return c.NoContent(http.StatusNoContent)
}

func (s server) checkFile(c echo.Context, owner string) error {
	if _, ok := s.files.get(fileKey{owner, c.Param("id")}); !ok {
		return c.NoContent(http.StatusNotFound)
	}
	return c.NoContent(http.StatusNoContent)
}

// fileKey has the owner in it because callers choose their ids: one could otherwise read or replace another's file.
type fileKey struct{ owner, id string }

type cachedFile struct {
	key  fileKey
	data []byte
}

// fileCache drops the files that were used longest ago. A caller is then told that one is missing, and sends it again.
type fileCache struct {
	mu     sync.Mutex
	room   int
	byKey  map[fileKey]*list.Element
	recent list.List
}

func newFileCache(room int) *fileCache {
	return &fileCache{room: room, byKey: map[fileKey]*list.Element{}}
}

func (f *fileCache) get(key fileKey) ([]byte, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	entry, ok := f.byKey[key]
	if !ok {
		return nil, false
	}
	f.recent.MoveToFront(entry)
	return entry.Value.(cachedFile).data, true
}

func (f *fileCache) put(key fileKey, data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if old, ok := f.byKey[key]; ok {
		f.drop(old)
	}
	f.byKey[key] = f.recent.PushFront(cachedFile{key, data})
	for f.room -= len(data) + entryCost; f.room < 0; {
		f.drop(f.recent.Back())
	}
}

func (f *fileCache) drop(entry *list.Element) {
	file := f.recent.Remove(entry).(cachedFile)
	delete(f.byKey, file.key)
	f.room += len(file.data) + entryCost
}
