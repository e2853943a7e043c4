package exercises

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckFiles is the rule for the names, number and size of a program's files,
// whoever wrote them. Its error is safe to show. The smaller limit on what a
// student types is CheckSourceLimit's.
func CheckFiles(files []File) error {
	if len(files) == 0 {
		return errors.New("a program needs at least one file")
	}
	if len(files) > MaxFiles {
		return fmt.Errorf("the program has %d files; the limit is %d", len(files), MaxFiles)
	}
	total := 0
	// Names are compared without case so that a program can be saved on
	// Windows and macOS.
	names := make(map[string]string, len(files))
	for _, f := range files {
		if err := checkName(f.Name); err != nil {
			return err
		}
		folded := strings.ToLower(f.Name)
		switch other, taken := names[folded]; {
		case taken && other == f.Name:
			return fmt.Errorf("two files are named %q", f.Name)
		case taken:
			return fmt.Errorf("the file names %q and %q differ only in case", other, f.Name)
		}
		names[folded] = f.Name
		total += len(f.Content)
	}
	for _, f := range files {
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			if other, taken := names[strings.ToLower(dir)]; taken {
				return fmt.Errorf("%q is both a file and a folder", other)
			}
		}
	}
	if err := CheckSourceLimit(files, MaxFileBytes/kb); err != nil {
		return err
	}
	if total > MaxProgramBytes {
		return fmt.Errorf("the program is too large: %s, and the limit is %s", formatSize(total), formatSize(MaxProgramBytes))
	}
	return nil
}

// CheckSourceLimit refuses a file of more than limit KB, where zero means
// DefaultSourceLimit. Its error is safe to show.
func CheckSourceLimit(files []File, limit int) error {
	if limit <= 0 {
		limit = DefaultSourceLimit
	}
	for _, f := range files {
		if len(f.Content) > limit*kb {
			return fmt.Errorf("%s is too large: %s, and the limit for a file is %s",
				quote(f.Name), formatSize(len(f.Content)), formatSize(limit*kb))
		}
	}
	return nil
}

func checkName(name string) error {
	if fault := nameFault(name); fault != "" {
		return fmt.Errorf("the file name %s %s", quote(name), fault)
	}
	return nil
}

func nameFault(name string) string {
	switch {
	case name == "":
		return "is empty"
	case len(name) > maxNameBytes:
		return fmt.Sprintf("is longer than %d bytes", maxNameBytes)
	case !utf8.ValidString(name):
		return "is not UTF-8"
	case strings.Contains(name, `\`):
		return "has a backslash; put / between folders"
	case !fs.ValidPath(name):
		return `must be a relative path with no empty, "." or ".." part`
	case strings.Count(name, "/") >= maxNameDepth:
		return fmt.Sprintf("has more than %d parts", maxNameDepth)
	}
	for _, c := range name {
		if !unicode.IsGraphic(c) || strings.ContainsRune(`:*?"<>|`, c) {
			return fmt.Sprintf("may not contain %q", c)
		}
	}
	for part := range strings.SplitSeq(name, "/") {
		// Compilers read -x as an option and @x as a file of options.
		if strings.ContainsAny(part[:1], ".-@") {
			return fmt.Sprintf("may not start with %q", part[:1])
		}
		if part != strings.TrimSpace(part) {
			return "may not start or end with a space"
		}
	}
	return ""
}
