package hopx

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
	"sparkler/web/door"
)

const (
	maxWriteBody  = 24 << 20
	maxUploadBody = 512 << 20
	// A body over smallBody waits its turn among maxLargeBodies, since it is held whole: in memory, or in a temporary file.
	smallBody      = 1 << 20
	maxLargeBodies = 4
	maxSendTime    = 15 * time.Minute
)

func (s server) fileRoutes() []door.Route {
	onPath := func(method, route string, handler func(echo.Context, *sandbox.Sandbox, string) error) door.Route {
		return s.agent(method, route, 0, func(c echo.Context, box *sandbox.Sandbox) error {
			name := c.QueryParam("path")
			if name == "" && route == "/files/list" {
				name = vmm.Workspace
			}
			name, err := resolve(name)
			if err != nil {
				return err
			}
			return handler(c, box, name)
		})
	}
	return append(s.socket("/files/watch", 0, watch),
		onPath(http.MethodGet, "/files/read", readFile),
		onPath(http.MethodGet, "/files/download", download),
		onPath(http.MethodGet, "/files/exists", exists),
		onPath(http.MethodGet, "/files/list", listFiles),
		onPath(http.MethodDelete, "/files/remove", func(c echo.Context, box *sandbox.Sandbox, name string) error {
			return done(c, box.Remove(c.Request().Context(), name), object{"path": name})
		}),
		s.agent(http.MethodPost, "/files/write", maxWriteBody, s.inTurn(writeFile)),
		s.agent(http.MethodPost, "/files/upload", maxUploadBody, s.inTurn(upload)),
		s.agent(http.MethodPost, "/files/mkdir", 0, mkdir),
	)
}

func resolve(name string) (string, error) {
	if name == "" {
		return "", missing("path")
	}
	return sandbox.Resolve(name)
}

func done(c echo.Context, err error, answer object) error {
	if err != nil {
		return err
	}
	answer["success"] = true
	return c.JSON(http.StatusOK, answer)
}

func (s server) inTurn(handler func(echo.Context, *sandbox.Sandbox) error) func(echo.Context, *sandbox.Sandbox) error {
	return func(c echo.Context, box *sandbox.Sandbox) error {
		if r := c.Request(); r.ContentLength < 0 || r.ContentLength > smallBody {
			select {
			case s.large <- struct{}{}:
				defer func() { <-s.large }()
			case <-r.Context().Done():
				return r.Context().Err()
			}
		}
		return handler(c, box)
	}
}

func readFile(c echo.Context, box *sandbox.Sandbox, name string) error {
	data, err := box.ReadFile(c.Request().Context(), name)
	if err == nil && !utf8.Valid(data) {
		return classroom.Errorf(classroom.Invalid, "The file %.200q is not UTF-8 text. Read it as bytes, or download it.", name)
	}
	return done(c, err, object{"content": string(data), "path": name, "size": len(data)})
}

func download(c echo.Context, box *sandbox.Sandbox, name string) error {
	return box.Download(c.Request().Context(), name, func(content io.Reader, size int64) error {
		h := c.Response().Header()
		h.Set(echo.HeaderContentLength, strconv.FormatInt(size, 10))
		h.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
		h.Set(gzhttp.HeaderNoCompression, "1")
		_ = c.Stream(http.StatusOK, echo.MIMEOctetStream, content) // the client sees a short body
		return nil
	})
}

func exists(c echo.Context, box *sandbox.Sandbox, name string) error {
	_, err := box.Stat(c.Request().Context(), name)
	if code := classroom.CodeOf(err); code == sandbox.FileNotFound || code == sandbox.InvalidPath {
		return c.JSON(http.StatusOK, object{"exists": false, "path": name})
	}
	return done(c, err, object{"exists": true, "path": name})
}

// listFiles gives two fields two names each, since the SDKs differ.
func listFiles(c echo.Context, box *sandbox.Sandbox, name string) error {
	entries, err := box.List(c.Request().Context(), name)
	files := make([]object, len(entries))
	for i, e := range entries {
		files[i] = object{
			"name": e.Name, "path": path.Join(name, e.Name), "size": e.Size, "permissions": e.Mode.String(),
			"is_directory": e.Mode.IsDir(), "is_dir": e.Mode.IsDir(), "modified_time": timestamp(e.Modified), "modified": timestamp(e.Modified),
		}
	}
	return done(c, recode(err, sandbox.FileNotFound, noDirectory), object{"files": files, "path": name, "count": len(files)})
}

func mkdir(c echo.Context, box *sandbox.Sandbox) error {
	var r struct{ Path string }
	if err := readJSON(c, &r); err != nil {
		return err
	}
	name, err := resolve(r.Path)
	if err == nil {
		err = box.Mkdir(c.Request().Context(), name)
	}
	return done(c, err, object{"path": name})
}

func writeFile(c echo.Context, box *sandbox.Sandbox) error {
	var r struct {
		Path, Encoding, Mode string
		Content              *string
		Overwrite            *bool
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	name, err := resolve(r.Path)
	if err != nil {
		return err
	}
	if r.Content == nil {
		return missing("content")
	}
	data := []byte(*r.Content)
	switch r.Encoding {
	case "", "utf-8", "utf8":
	case "base64":
		if data, err = base64.StdEncoding.DecodeString(*r.Content); err != nil {
			return classroom.Errorf(classroom.Invalid, "\"content\" is not base64: %v.", err)
		}
	default:
		return classroom.Errorf(classroom.Invalid, "\"encoding\" must be utf-8 or base64.")
	}
	u := vmm.Upload{Content: bytes.NewReader(data), Size: int64(len(data)), Exclusive: r.Overwrite != nil && !*r.Overwrite}
	if r.Mode != "" {
		mode, err := strconv.ParseUint(r.Mode, 8, 9)
		if err != nil {
			return classroom.Errorf(classroom.Invalid, "\"mode\" must be in octal, from 0000 to 0777.")
		}
		u.Mode = new(fs.FileMode(mode))
	}
	return done(c, box.Upload(c.Request().Context(), r.Path, u), object{"path": name, "size": u.Size})
}

// upload holds the file whole, since its path may come after it.
func upload(c echo.Context, box *sandbox.Sandbox) error {
	r := c.Request()
	if err := r.ParseMultipartForm(smallBody); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return err
		}
		if _, ours := errors.AsType[*fs.PathError](err); ours {
			return err
		}
		return classroom.Errorf(classroom.Invalid, "Send a multipart form with \"file\" and \"path\" (%v).", err)
	}
	defer func() { _ = r.MultipartForm.RemoveAll() }()
	file, header, err := r.FormFile("file")
	if err != nil {
		return missing("file")
	}
	defer file.Close()
	name := r.FormValue("path")
	if name == "" || strings.HasSuffix(name, "/") {
		name += header.Filename
	}
	name, err = resolve(name)
	if err == nil {
		err = box.Upload(r.Context(), name, vmm.Upload{Content: file, Size: header.Size})
	}
	return done(c, err, object{"path": name, "size": header.Size})
}
