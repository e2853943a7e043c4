package course

import (
	"context"
	"fmt"
	"sync"
	"testing/fstest"
	"time"

	"sparkler/classroom/course/internal/query"
	"sparkler/classroom/db"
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

// AddVersion stores a loaded exercise as the next version of the one with
// exerciseID, without publishing it. It asks for no rights.
func AddVersion(ctx context.Context, tx *db.Tx, exerciseID int64, e *exercises.Exercise, now time.Time) (id, number int64, err error) {
	q := query.New(tx)
	if number, err = q.LastVersionNumber(ctx, exerciseID); err != nil {
		return 0, 0, err
	}
	number++
	row := query.CreateVersionParams{ExerciseID: exerciseID, Number: number, Digest: e.Digest(), Title: e.Title, Language: e.Language, Template: e.Template, Now: now.UnixMilli()}
	if len(e.Tests) == 0 {
		row.Untested = 1
	}
	if id, err = q.CreateVersion(ctx, row); err != nil {
		return 0, 0, err
	}
	for path, content := range e.Files() {
		if content == nil {
			content = []byte{} // The driver stores nil as NULL.
		}
		if err := q.CreateFile(ctx, query.CreateFileParams{VersionID: id, Path: path, Content: content}); err != nil {
			return 0, 0, err
		}
	}
	return id, number, nil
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
