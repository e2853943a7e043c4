package gradebook

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// These are in bytes, and keep a path in the archive under 200, which leaves
// room for the folder that it is unpacked in within Windows's 260 characters.
const (
	maxFolderName = 40
	maxFilePath   = 72
	maxExtension  = 12
)

// device matches what Windows takes for a device, whatever extension follows.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// safeName makes text one name of at most so many bytes that Windows, macOS and Linux all take as it is.
func safeName(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		// A tilde could make a name the short alias that Windows gives another file.
		if !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"/\|?*~`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(text))
	// A spreadsheet would run a path with this in it, and it could not be listed in the index as it is.
	text = strings.ReplaceAll(text, ";", "_")
	text = strings.Join(strings.Fields(text), " ")
	// One byte is kept for the mark on a device's name.
	if most--; len(text) > most {
		extension := path.Ext(text)
		if len(extension) > maxExtension {
			extension = ""
		}
		text = strings.ToValidUTF8(text[:most-len(extension)], "") + extension
	}
	text = cmp.Or(strings.TrimRight(text, ". "), "_")
	if device.MatchString(text) {
		return "_" + text
	}
	return text
}

// studentFolder is unique by its id, and starts with nothing that a shell or a spreadsheet reads as a sign.
func studentFolder(s Student) string {
	name := strings.TrimLeftFunc(s.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return safeName(cmp.Or(name, "Student"), maxFolderName) + " (" + strconv.FormatInt(s.ID, 10) + ")"
}

// names holds the paths that are taken under one folder, where case tells no two apart.
type names map[string]bool

// claim takes a path, with a number added if it is taken.
func (taken names) claim(name string) string {
	extension := path.Ext(name)
	free := name
	for n := 2; taken[caseless(free)]; n++ {
		free = strings.TrimSuffix(name, extension) + "-" + strconv.Itoa(n) + extension
	}
	taken[caseless(free)] = true
	return free
}

func caseless(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// filePaths returns a safe path for each of a submission's files. None is another's, or another's folder.
func filePaths(given []string) []string {
	taken, folders := names{}, map[string]string{}
	paths := make([]string, len(given))
	for i, name := range given {
		segments := strings.Split(name, "/")
		length := 0
		for j, segment := range segments {
			segments[j] = safeName(segment, maxFilePath)
			length += len(segments[j]) + 1
		}
		if length > maxFilePath {
			segments = segments[len(segments)-1:]
		}
		parent, last := "", len(segments)-1
		for _, segment := range segments[:last] {
			folder := parent + segment
			if folders[folder] == "" {
				folders[folder] = taken.claim(folder)
			}
			parent = folders[folder] + "/"
		}
		paths[i] = taken.claim(parent + segments[last])
	}
	return paths
}
