package grader

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sparkler/exercises"
	"sparkler/vmm"
)

//go:embed guest/list.sh
var listScript string

const (
	// maxJoinedBytes is the largest new file that is offered to the editor.
	maxJoinedBytes = exercises.DefaultSourceLimit << 10
	// New files are offered while the project stays within these, so that a
	// runaway loop leaves the student room for files of their own.
	maxJoinedFiles, maxJoinedTotal = 40, vmm.MB
	// maxListed bounds the other files that are named.
	maxListed = 100
	// maxFound bounds the files that are looked at, and maxListing the text that lists them.
	maxFound, maxListing = 1000, vmm.MB
	// maxOffers is how many versions of a file may be on their way to the editor.
	maxOffers = 16
)

// buildProducts are the extensions of files that compilers leave.
var buildProducts = []string{".o", ".a", ".so", ".class", ".pyc", ".gch"}

// Changes is how a folder differs from what the editor last gave.
type Changes struct {
	Edits []FileEdit `json:"edits"`
	// Listed are the files that cannot join the editor's, and Unlisted counts more of them.
	Listed   []ListedFile `json:"listed"`
	Unlisted int          `json:"unlisted"`
}

// FileEdit is a text file that a program wrote or removed.
type FileEdit struct {
	Name string `json:"name"`
	// Before is the editor's text, and After the program's. nil means no file.
	Before *string `json:"before"`
	After  *string `json:"after"`
}

// ListedFile is a file that is binary, large, oddly named or one too many.
type ListedFile struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

type checksum = [sha256.Size]byte

func digest(text string) checksum { return sha256.Sum256([]byte(text)) }

// found is a file in the sandbox.
type found struct {
	// stamp changes whenever the file does. It is empty for one just written.
	stamp      string
	size       int64
	executable bool
	// read says that the file was read at this stamp. text and sum are then set, unless it is binary.
	read bool
	text *string
	sum  checksum
	// offers are the versions that Scan has reported, oldest first.
	offers []checksum
}

// adopted reports whether the editor got this text from Scan, and forgets the older offers.
func (f *found) adopted(sum checksum) bool {
	if f == nil {
		return false
	}
	i := slices.Index(f.offers, sum)
	f.offers = f.offers[i+1:]
	return i >= 0
}

// Scan returns all that programs have changed, until Put says that the editor
// has the same or something newer. Build products and hidden files are left out.
func (f *Folder) Scan(ctx context.Context) (Changes, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	changes := Changes{Edits: []FileEdit{}, Listed: []ListedFile{}}
	if !f.alive() || f.given == nil {
		return changes, nil
	}
	if err := f.look(ctx); err != nil {
		return changes, err
	}
	for _, name := range slices.Sorted(maps.Keys(f.given)) {
		if f.found[name] == nil {
			changes.Edits = append(changes.Edits, FileEdit{Name: name, Before: new(f.given[name])})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.found)) {
		file := f.found[name]
		before, given := f.given[name]
		switch {
		case given && file.sum == digest(before), !given && f.hides(name, file):
		case file.text != nil:
			edit := FileEdit{Name: name, After: file.text}
			if given {
				edit.Before = &before
			}
			changes.Edits = append(changes.Edits, edit)
			if !slices.Contains(file.offers, file.sum) {
				file.offers = append(file.offers[max(0, len(file.offers)-maxOffers):], file.sum)
			}
		case len(changes.Listed) < maxListed:
			changes.Listed = append(changes.Listed, ListedFile{name, file.size})
		default:
			changes.Unlisted++
		}
	}
	return changes, nil
}

func (f *Folder) hides(name string, file *found) bool {
	return slices.Contains(f.ours, name) || slices.Contains(buildProducts, path.Ext(name)) || file.executable && file.text == nil
}

// look brings f.found up to date. It reads the editor's files, and as many new ones as may join them.
func (f *Folder) look(ctx context.Context) error {
	if err := f.list(ctx); err != nil {
		return err
	}
	var project []exercises.File
	var total int64
	for name, content := range f.given {
		project, total = append(project, exercises.File{Name: name}), total+int64(len(content))
	}
	tries := maxJoinedFiles + maxListed
	for _, name := range slices.Sorted(maps.Keys(f.found)) {
		file := f.found[name]
		if before, given := f.given[name]; given {
			f.read(ctx, name, file, max(maxJoinedBytes, int64(len(before))))
			continue
		}
		tries--
		fits := tries > 0 && len(project) < maxJoinedFiles && total+file.size <= maxJoinedTotal
		with := append(project, exercises.File{Name: name})
		if !fits || slices.Contains(f.ours, name) || exercises.CheckFiles(with) != nil {
			file.read, file.text = false, nil
		} else if f.read(ctx, name, file, maxJoinedBytes); file.text != nil {
			project, total = with, total+int64(len(*file.text))
		}
	}
	f.settled = f.terminals == 0 && ctx.Err() == nil
	return ctx.Err()
}

// read fetches a file unless that has been done. One that cannot be read counts as binary.
func (f *Folder) read(ctx context.Context, name string, file *found, limit int64) {
	if file.read || file.stamp == "" || file.size > limit {
		return
	}
	data, err := f.sandbox.ReadFile(ctx, inWork(name), limit)
	if file.read = err == nil; file.read && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		// The editor has one kind of line end, and Python's csv writes another.
		file.text = new(editorLines.Replace(string(data)))
		file.sum = digest(*file.text)
	}
}

var editorLines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// list finds out which files there are, and which of them have changed.
func (f *Folder) list(ctx context.Context) error {
	var out strings.Builder
	command := vmm.Command{Args: []string{"/bin/sh", "-c", listScript}, Limits: vmm.Limits{Disk: f.disk, Output: maxListing}, Stdout: &out}
	if _, err := f.sandbox.Run(ctx, command, nil); err != nil {
		return fmt.Errorf("listing the files: %w", err)
	}
	var free, blocks, freeFiles int64
	if n, _ := fmt.Sscan(out.String(), &free, &blocks, &freeFiles); n == 3 {
		f.crowded = 2*free < blocks || freeFiles < maxFound
	}
	now := map[string]*found{}
	for line := range strings.Lines(out.String()) {
		name, file := readListed(line)
		if file == nil || len(now) == maxFound {
			continue
		}
		if old := f.found[name]; old != nil && old.stamp == file.stamp {
			file = old
		} else if old != nil {
			file.offers = old.offers
		}
		now[name] = file
	}
	// A file that the list could not have named must not pass for removed.
	whole := strings.HasSuffix(out.String(), "\nwhole\n")
	for name := range f.given {
		parts := strings.Split(name, "/")
		skipped := slices.Contains(parts, "__pycache__") || slices.Contains(parts, "node_modules")
		if now[name] == nil && f.found[name] != nil && (!whole || skipped) {
			now[name] = f.found[name]
		}
	}
	f.found = now
	return nil
}

// readListed reads a line of listScript's, or returns nil.
func readListed(line string) (string, *found) {
	line, ended := strings.CutSuffix(line, "\n")
	fields := strings.SplitN(line, "|", 4)
	if !ended || len(fields) != 4 || !utf8.ValidString(line) {
		return "", nil
	}
	size, err := strconv.ParseInt(fields[0], 10, 64)
	name, relative := strings.CutPrefix(fields[3], "./")
	if err != nil || size < 0 || !relative || !fs.ValidPath(name) {
		return "", nil
	}
	return name, &found{stamp: strings.Join(fields[:3], "|"), size: size, executable: strings.Contains(fields[1], "x")}
}
