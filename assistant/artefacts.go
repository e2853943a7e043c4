package assistant

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sparkler/vmm"
)

// collect fetches the regular files under /output. Their names are the sandbox's word, so each is checked.
func collect(ctx context.Context, sandbox *vmm.Sandbox) (files []File, skipped string, err error) {
	room, left := int64(MaxBytes), 0
	for folders, next := []string{"."}, 0; next < len(folders); next++ {
		entries, err := sandbox.List(ctx, path.Join(vmm.OutputSource, folders[next]))
		if _, refused := errors.AsType[vmm.PathError](err); refused {
			left++
		} else if err != nil {
			return nil, "", fmt.Errorf("list the artefacts: %w", err)
		}
		slices.SortFunc(entries, func(a, b vmm.Entry) int { return strings.Compare(a.Name, b.Name) })
		for _, entry := range entries {
			name := strings.TrimPrefix(folders[next]+"/"+entry.Name, "./")
			switch {
			case !isFileName(name):
				left++
			case entry.Mode.IsDir() && len(folders) <= MaxFiles:
				folders = append(folders, name)
			case !entry.Mode.IsRegular() || len(files) == MaxFiles || entry.Size > room:
				left++
			default:
				data, err := sandbox.ReadFile(ctx, path.Join(vmm.OutputSource, name), room)
				if ctx.Err() != nil || errors.Is(err, vmm.ErrGone) {
					return nil, "", fmt.Errorf("fetch an artefact: %w", err)
				} else if err != nil {
					left++
					continue
				}
				room -= int64(len(data))
				files = append(files, File{Name: name, Data: data})
			}
		}
	}
	if left > 0 {
		skipped = fmt.Sprintf("Left out %d of the entries in /output: only regular files with plain names come back, at most %d and %d MB.", left, MaxFiles, MaxBytes>>20)
	}
	return files, skipped, nil
}
