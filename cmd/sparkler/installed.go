package main

import (
	"os"
	"path/filepath"
	"strings"
)

// installedPrograms returns the folder that an installed Sparkler has to itself.
// A jail shows /usr, and the program holds the built-in exercises' solutions.
func installedPrograms() []string {
	self, err := os.Executable()
	if dir := filepath.Dir(self); err == nil && strings.HasSuffix(dir, "/libexec/sparkler") {
		return []string{dir}
	}
	return nil
}
