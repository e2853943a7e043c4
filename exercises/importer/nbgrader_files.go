package importer

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
)

const (
	// maxAttachedBytes leaves half of a notebook's size for its text.
	maxAttachedBytes = exercises.MaxFileBytes * 3 / 8
	maxDataBytes     = 32 * mb
)

// pictureLink matches the start of a picture in Markdown or HTML, and its address.
var pictureLink = regexp.MustCompile(`(!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["']?)([^\s"'()<>]+)`)

// attachPictures puts the pictures that text cells link to inside the notebook,
// where a download keeps them. It returns the names of their files.
func (d *draft) attachPictures(n *notebook.Notebook) (files []string) {
	room := maxAttachedBytes
	for i := range n.Cells {
		c := &n.Cells[i]
		if c.Type != notebook.Markdown {
			continue
		}
		attached := attachmentsOf(*c)
		c.Source = pictureLink.ReplaceAllStringFunc(c.Source, func(link string) string {
			parts := pictureLink.FindStringSubmatch(link)
			if strings.HasPrefix(parts[2], "attachment:") || strings.HasPrefix(parts[2], "data:") {
				return link
			}
			name, _ := url.PathUnescape(parts[2])
			data, err := d.readBytes(name, maxImageBytes)
			kind := http.DetectContentType(data)
			switch {
			case strings.Contains(name, "//"):
				d.omit(parts[2], "pages show no picture from another site")
			case err != nil:
				d.omit(parts[2], "the picture is not beside the notebook; import the notebook's folder")
			case !strings.HasPrefix(kind, "image/"):
				d.omit(parts[2], "a notebook shows PNG, JPEG, GIF and WebP pictures alone")
			case len(data) > room:
				d.omit(parts[2], "a notebook's pictures may come to %d KB", maxAttachedBytes>>10)
			default:
				room -= len(data)
				files = append(files, path.Clean(name))
				attached[fileName(name)], _ = json.Marshal(map[string]string{kind: base64.StdEncoding.EncodeToString(data)})
				return parts[1] + "attachment:" + fileName(name)
			}
			return link
		})
		c.Attachments, _ = json.Marshal(attached)
	}
	return files
}

func attachmentsOf(c notebook.Cell) map[string]json.RawMessage {
	attached := map[string]json.RawMessage{}
	_ = json.Unmarshal(c.Attachments, &attached) // It is an object, or nothing.
	return attached
}

// attachmentsFor keeps the pictures that a version of a cell shows, since another may be the answer.
func attachmentsFor(c notebook.Cell, text string) json.RawMessage {
	attached := attachmentsOf(c)
	maps.DeleteFunc(attached, func(name string, _ json.RawMessage) bool {
		return !strings.Contains(text, "attachment:"+name) && !strings.Contains(text, "attachment:"+url.PathEscape(name))
	})
	if len(attached) == 0 {
		return nil
	}
	kept, _ := json.Marshal(attached)
	return kept
}

// addSupplements takes what lies beside a notebook and is named in it, or in a
// module that is. The rest may be anything, another exercise's answers included.
func (d *draft) addSupplements(source, given *notebook.Notebook, starter fileSet, pictures []string) {
	names, _ := d.list(".")
	names = slices.DeleteFunc(names, notebook.Is)
	// shown is the part of text that students are meant to read.
	var text, shown string
	for i, c := range source.Cells {
		text, shown = text+c.Source+"\n", shown+given.Cells[i].Source+"\n"
	}
	isNamedIn := func(text, name string) bool {
		if module, isModule := strings.CutSuffix(name, ".py"); isModule || d.isDir(name) {
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(module, "?"))
			return regexp.MustCompile(`(import|from)\s+([\w., ]+,\s*)?` + quoted + `\b|["'/ ]` + quoted + `(\.py|["'/])`).MatchString(text)
		}
		return strings.Contains(strings.ReplaceAll(text, "attachment:"+name, ""), name)
	}
	isNamed := func(name string) bool { return isNamedIn(text, name) }
	var taken []string
	room := maxDataBytes
	for at := slices.IndexFunc(names, isNamed); at >= 0; at = slices.IndexFunc(names, isNamed) {
		files := []string{names[at]}
		if d.isDir(names[at]) {
			inner, err := d.walk(names[at])
			if files = nil; err != nil {
				d.omit(names[at], "%s", err)
			}
			for _, name := range slices.DeleteFunc(inner, notebook.Is) {
				files = append(files, names[at]+"/"+name)
			}
		}
		taken = append(taken, names[at])
		names = slices.Delete(names, at, at+1)
		for _, name := range files {
			if path.Ext(name) != ".py" {
				room -= d.addData(name, room)
				continue
			}
			d.readInto(starter, name, name)
			if code, read := starter[name]; read {
				d.e.ReadOnly, text, shown = append(d.e.ReadOnly, name), text+code, shown+code
				if mark := regionMark.FindString(code); mark != "" {
					d.remark("Students can read all of %s, though it has %s: regions are taken out of notebooks alone.", name, mark)
				}
			}
		}
	}
	for _, name := range taken {
		if !isNamedIn(shown, name) {
			d.remark("Students can read %s, though only the solution or a hidden test names it. Check that it gives no answer away.", name)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(pictures, func(picture string) bool { return exercises.NamesClash(picture, name) }) {
			d.omit(name, "the notebook does not name it; if it is needed, put it in data/")
		}
	}
}

// addData returns the size of the file that it has added.
func (d *draft) addData(name string, room int) int {
	data, err := d.readBytes(name, maxDataBytes)
	if err == nil {
		err = exercises.CheckFiles([]exercises.File{{Name: name}})
	}
	switch {
	case err != nil:
		d.omit(name, "%s", err)
	case len(data) > room:
		d.omit(name, "a notebook's data may come to %d MB", maxDataBytes/mb)
	default:
		d.e.Data = append(d.e.Data, exercises.DataFile{Name: name, Content: data})
		return len(data)
	}
	return 0
}
