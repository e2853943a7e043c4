package vmdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Allows reports whether a user may start microVMs. Root always may.
func (d Dir) Allows(uid int) (bool, error) {
	if uid == 0 {
		return true, nil
	}
	err := RootOnly(d.Users())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	text, err := os.ReadFile(d.Users())
	return slices.Contains(strings.Fields(string(text)), strconv.Itoa(uid)), err
}

// Allow lets a user start microVMs from now on.
func (d Dir) Allow(uid int) error {
	if allowed, err := d.Allows(uid); allowed || err != nil {
		return err
	}
	text, err := os.ReadFile(d.Users())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	uids := append(strings.Fields(string(text)), strconv.Itoa(uid))
	return WriteFile(d.Users(), fmt.Appendln(nil, strings.Join(uids, "\n")), 0o644)
}
