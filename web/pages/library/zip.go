package library

import (
	"cmp"
	"io"
	"mime/multipart"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/exercises/importer"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxFiles is the most files in one upload.
const maxFiles = 200

func (s site) download(c echo.Context, in course.Course) error {
	e, err := s.library.Find(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	if err != nil {
		return err
	}
	page.Download(c, e.Slug+".zip", "application/zip")
	return s.library.Pack(c.Request().Context(), c.Response(), []authoring.Entry{e})
}

func (s site) downloadAll(c echo.Context, in course.Course) error {
	list, err := s.library.List(c.Request().Context(), door.Person(c), in.ID)
	if err != nil {
		return err
	}
	page.Download(c, "exercises.zip", "application/zip")
	return s.library.Pack(c.Request().Context(), c.Response(), slices.DeleteFunc(list, func(e authoring.Entry) bool { return e.Archived }))
}

// step is a line of an upload's report.
type step struct {
	authoring.Outcome
	// file is the upload that it came from, of which it is the number'th exercise of total.
	file          string
	number, total int
	// problem stands in for the Outcome.
	problem string
}

// upload sends its report a line at a time, since every exercise is run before the next.
func (s site) upload(c echo.Context, in course.Course) error {
	form, err := page.Form(c)
	if err != nil {
		return s.refuse(c, in, err)
	}
	var files []*multipart.FileHeader
	if sent := c.Request().MultipartForm; sent != nil {
		files = sent.File["files"]
	}
	if len(files) == 0 || len(files) > maxFiles {
		return s.refuse(c, in, classroom.Errorf(classroom.Invalid, "Choose from 1 to %d files to upload. A zip can hold more.", maxFiles))
	}
	options, err := importOptions(form.Get("language"), "")
	if err != nil {
		return s.refuse(c, in, err)
	}
	f, err := s.framer.Frame(c, in.ID)
	if err != nil {
		return err
	}
	var failure error
	explain := func(err error) string {
		_, shown := door.Explain(err)
		if shown.Code == classroom.Internal {
			failure = err
		}
		return shown.Message
	}
	ctx := c.Request().Context()
	steps := func(yield func(step) bool) {
		for _, file := range files {
			all, err := unpack(file)
			if err != nil && !yield(step{file: file.Filename, problem: explain(err)}) {
				return
			}
			for i, found := range all {
				next := step{file: file.Filename, number: i + 1, total: len(all)}
				if next.Outcome, err = s.library.Take(ctx, door.Person(c), in.ID, found, options, form.Has("publish")); err != nil {
					next.Path, next.problem = found.Path, explain(err)
				}
				if !yield(next) {
					return
				}
			}
		}
	}
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMETextHTMLCharsetUTF8)
	err = reportPage(f, steps).Render(ctx, c.Response())
	return cmp.Or(failure, err)
}

func importOptions(language, locale string) (importer.Options, error) {
	options := importer.Options{Language: importer.LanguageNamed(language), Locale: locale}
	if language != "" && options.Language == "" {
		return options, classroom.Errorf(classroom.Invalid, "Sparkler does not have the language %.40q.", language)
	}
	return options, nil
}

func unpack(file *multipart.FileHeader) ([]authoring.Upload, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return authoring.Recognise(file.Filename, data)
}

type uploadReport struct {
	Course    string              `json:"course"`
	Exercises []authoring.Outcome `json:"exercises"`
}

// put is upload for programs: the body is the file.
func (s site) put(c echo.Context, in course.Course, data []byte) (none uploadReport, err error) {
	publish := cmp.Or(c.QueryParam("publish"), "true")
	if publish != "true" && publish != "false" {
		return none, classroom.Errorf(classroom.Invalid, `"publish" must be true or false.`)
	}
	options, err := importOptions(c.QueryParam("language"), c.QueryParam("locale"))
	if err != nil {
		return none, err
	}
	all, err := authoring.Recognise(cmp.Or(c.QueryParam("name"), "exercise.zip"), data)
	if err != nil {
		return none, err
	}
	outcomes := make([]authoring.Outcome, len(all))
	for i, found := range all {
		if outcomes[i], err = s.library.Take(c.Request().Context(), door.Person(c), in.ID, found, options, publish == "true"); err != nil {
			return none, err
		}
	}
	return uploadReport{in.Title, outcomes}, nil
}
