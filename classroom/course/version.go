package course

import (
	"context"
	"fmt"
	"sync"
	"testing/fstest"

	"sparkler/classroom/course/internal/query"
	"sparkler/exercises"
)

// maxCached bounds the bytes of the versions that are kept parsed in memory.
const maxCached = 64 << 20

// Version returns a whole version of an exercise, with its solution and hidden
// tests. It asks for no rights: it is for grading, never for an answer to a
// student. Do not change what it returns.
func (c *Catalog) Version(ctx context.Context, id int64) (*exercises.Exercise, error) {
	if cached := c.versions.get(id); cached != nil {
		return cached, nil
	}
	files, err := query.New(c.db).ListFiles(ctx, id)
	if err != nil {
		return nil, err
	}
	folder, size := fstest.MapFS{}, 0
	for _, file := range files {
		folder[file.Path] = &fstest.MapFile{Data: file.Content}
		size += len(file.Content)
	}
	exercise, err := exercises.LoadFS(folder, ".")
	if err != nil {
		return nil, fmt.Errorf("read stored exercise version %d: %w", id, err)
	}
	c.versions.put(id, exercise, size)
	return exercise, nil
}

// versionCache is never stale, since versions never change. When full it starts afresh.
type versionCache struct {
	mu   sync.Mutex
	byID map[int64]*exercises.Exercise
	size int
}

func (v *versionCache) get(id int64) *exercises.Exercise {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.byID[id]
}

func (v *versionCache) put(id int64, exercise *exercises.Exercise, size int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.byID[id] != nil {
		return
	}
	if v.byID == nil || v.size+size > maxCached {
		v.byID, v.size = map[int64]*exercises.Exercise{}, 0
	}
	v.byID[id] = exercise
	v.size += size
}
