package vmdir

import (
	"errors"
	"os"
	"path/filepath"
)

const newPrefix = ".new-"

// WriteFile replaces path in one step, even while it runs as a program. The
// mode does not depend on the umask.
func WriteFile(path string, content []byte, mode os.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), newPrefix)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
