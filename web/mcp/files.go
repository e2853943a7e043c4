package mcp

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
)

const (
	maxPart   = 32 << 10
	maxListed = 200
)

type pathRequest struct {
	inSandbox
	Path string `json:"path" jsonschema:"Under /workspace or /tmp. A relative one starts at /workspace."`
}

type partRequest struct {
	pathRequest
	Offset uint32 `json:"offset,omitempty" jsonschema:"Where to go on from: an earlier answer's next_offset."`
}

type writeRequest struct {
	pathRequest
	Content string `json:"content"`
	Base64  bool   `json:"base64,omitempty" jsonschema:"The content is base64, for a file that is not text."`
}

type filePart struct {
	Content string `json:"content"`
	Base64  bool   `json:"base64,omitempty" jsonschema:"The file is not text, so the content is base64."`
	Size    int64  `json:"size" jsonschema:"Of the whole file, in bytes."`
	Next    int64  `json:"next_offset,omitempty" jsonschema:"Set if there is more."`

	images []sdk.Content
}

func (p filePart) pictures() []sdk.Content { return p.images }

type fileEntry struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	Folder bool   `json:"folder,omitempty"`
}

type fileList struct {
	Entries []fileEntry `json:"entries"`
	Next    int         `json:"next_offset,omitempty" jsonschema:"Set if there are more."`
}

// pictureType returns the media type of a picture that models can see, or "".
func pictureType(data []byte) string {
	if kind := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return kind
	}
	return ""
}

func (s server) addFileTools() {
	addTool(s, "file_read", "Read a file", reads,
		"Read a file in a sandbox, 32 KB at a time. A PNG, JPEG, GIF or WebP of up to 3 MB comes back as an image.", inBox(s, readPart))
	addTool(s, "file_write", "Write a file", destroys, "Write a file in a sandbox, replacing any that is there. Its folders are made.",
		inBox(s, func(ctx context.Context, box *sandbox.Sandbox, in writeRequest) (_ done, err error) {
			data := []byte(in.Content)
			if in.Base64 {
				if data, err = base64.StdEncoding.DecodeString(in.Content); err != nil {
					return done{}, classroom.Errorf(classroom.Invalid, "The content is not base64: %v.", err)
				}
			}
			return done{true}, box.WriteFile(ctx, in.Path, data)
		}))
	addTool(s, "file_list", "List a folder", reads, `List a folder in a sandbox, 200 entries at a time. The path "." is /workspace.`,
		inBox(s, func(ctx context.Context, box *sandbox.Sandbox, in partRequest) (fileList, error) {
			all, err := box.List(ctx, in.Path)
			list, first := fileList{Entries: []fileEntry{}}, min(int(in.Offset), len(all))
			if first+maxListed < len(all) {
				all, list.Next = all[:first+maxListed], first+maxListed
			}
			for _, e := range all[first:] {
				list.Entries = append(list.Entries, fileEntry{e.Name, e.Size, e.Mode.IsDir()})
			}
			return list, err
		}))
	addTool(s, "file_remove", "Remove a file", destroys, "Remove a file in a sandbox, or a folder with all that it holds.",
		inBox(s, func(ctx context.Context, box *sandbox.Sandbox, in pathRequest) (done, error) {
			return done{true}, box.Remove(ctx, in.Path)
		}))
}

func readPart(ctx context.Context, box *sandbox.Sandbox, in partRequest) (part filePart, err error) {
	var data []byte
	from := int64(in.Offset)
	err = box.Download(ctx, in.Path, func(content io.Reader, size int64) (err error) {
		part.Size, from = size, min(from, size)
		want := int64(maxPart)
		if from == 0 && size <= maxPictureBytes {
			want = size
		}
		if _, err = io.CopyN(io.Discard, content, from); err == nil {
			data, err = io.ReadAll(io.LimitReader(content, want))
		}
		return err
	})
	if kind := pictureType(data); kind != "" && int64(len(data)) == part.Size {
		part.images = []sdk.Content{&sdk.ImageContent{Data: data, MIMEType: kind}}
		return part, err
	}
	data = data[:min(len(data), maxPart)]
	// A part of a text ends between two characters.
	text := data
	for cut := 1; cut < utf8.UTFMax && len(data) == maxPart && !utf8.Valid(text); cut++ {
		text = data[:len(data)-cut]
	}
	if part.Base64 = !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0; part.Base64 {
		part.Content = base64.StdEncoding.EncodeToString(data)
	} else {
		part.Content, data = string(text), text
	}
	if end := from + int64(len(data)); end < part.Size {
		part.Next = end
	}
	return part, err
}
