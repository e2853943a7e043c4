package importer

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"sparkler/exercises"
)

// image carries over the picture that a statement in dir names, and returns its address, or "".
func (d *draft) image(dir, name string) string {
	if isRemote(name) {
		d.omit(name, "pictures on other sites are not shown; download it and add it to the exercise")
		return ""
	}
	name = path.Join(dir, name)
	// TeX leaves the extension out, and a drawing often has a twin that browsers can show.
	bare := strings.TrimSuffix(name, path.Ext(name))
	for _, candidate := range []string{name, name + ".png", name + ".jpg", name + ".jpeg", name + ".svg", bare + ".png", bare + ".jpg", bare + ".svg"} {
		if exercises.ImageType(candidate) == "" || !d.exists(candidate) {
			continue
		}
		data, err := d.readBytes(candidate, maxImageBytes)
		if err != nil {
			d.omit(candidate, "%s", err)
			return ""
		}
		d.pictured = append(d.pictured, candidate)
		return d.addImage(candidate, data)
	}
	if d.exists(name) || d.exists(name+".pdf") || d.exists(name+".eps") {
		d.omit(name, "browsers cannot show this kind of picture; save it as PNG or SVG")
	} else {
		d.omit(name, "the picture is missing")
	}
	return ""
}

func isRemote(address string) bool { return strings.Contains(address, "//") }

var (
	imageAddress = regexp.MustCompile(`(!\[[^\]]*\]\(|<img\s[^>]*?\bsrc=["'])([^)"'\s]+)`)
	fenceLine    = regexp.MustCompile("^\\s*(`{3,}|~{3,})\\s*(.*?)\\s*$")
)

// withImages carries over the pictures of Markdown that lay in dir.
func (d *draft) withImages(dir, markdown string) string {
	var out strings.Builder
	var open string
	for line := range strings.Lines(markdown) {
		if m := fenceLine.FindStringSubmatch(line); m != nil && open == "" {
			open = m[1]
		} else if m != nil && m[2] == "" && strings.HasPrefix(m[1], open) {
			open = ""
		} else if open == "" {
			line = imageAddress.ReplaceAllStringFunc(line, func(found string) string {
				m := imageAddress.FindStringSubmatch(found)
				if address := d.image(dir, m[2]); address != "" {
					return m[1] + address
				}
				return found
			})
		}
		out.WriteString(line)
	}
	return out.String()
}

// codeBlock fences text with more backticks than it has.
func codeBlock(text string) string {
	fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
	return fmt.Sprintf("%s\n%s\n%s", fence, strings.TrimRight(text, "\n"), fence)
}

func longestRun(text string, c rune) (longest int) {
	run := 0
	for _, next := range text {
		if run++; next != c {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// describe adds a part to the description.
func (d *draft) describe(part string) {
	if part = strings.TrimRight(strings.TrimLeft(part, "\n"), " \t\n"); part == "" {
		return
	}
	if d.e.Description != "" {
		d.e.Description += "\n"
	}
	d.e.Description += part + "\n"
}
