package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sparkler/exercises/importer"
	"sparkler/grader"
	"sparkler/grader/calibrate"
)

var _ = register("import", "Turn another tool's exercises into Sparkler's: "+importer.Formats+".", &importCmd{})

// notesFile keeps an import's report beside its exercise.
const notesFile = "import-notes.txt"

type importCmd struct {
	Source    string `arg:"" help:"A folder, a tree of many, a file or an archive. The format is recognised."`
	Out       string `required:"" placeholder:"DIR" help:"Where to write a folder for each exercise."`
	Language  string `help:"The students' language, where the source allows several (default: that of its solutions)."`
	Locale    string `placeholder:"CODE" help:"Which translation of a statement to take, such as sv (default: en, or the first)."`
	Overwrite bool   `help:"Replace exercises that are in DIR already."`
	NoRun     bool   `help:"Run nothing, and so measure no time limits."`
	JSON      bool   `help:"Print one JSON report a line."`
	sandboxFlags

	boxes *sandboxes
}

// importReport is what became of one exercise.
type importReport struct {
	Path   string `json:"path"`
	Format string `json:"format,omitempty"`
	// Folder is empty unless it was written.
	Folder   string `json:"folder,omitempty"`
	Language string `json:"language,omitempty"`
	Replaced bool   `json:"replaced,omitempty"`
	importer.Imported
	// blocked says that something was in its way.
	blocked bool
}

func (c *importCmd) Run(ctx context.Context) (err error) {
	options := importer.Options{Language: importer.LanguageNamed(c.Language), Locale: c.Locale}
	if c.Language != "" && options.Language == "" {
		return fmt.Errorf("--language is %q, which Sparkler does not have", c.Language)
	}
	source, err := importer.Open(c.Source)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Source, err)
	}
	defer func() {
		if err = errors.Join(err, source.Close()); c.boxes != nil {
			err = errors.Join(err, c.boxes.Close())
		}
	}()
	items, err := source.Find()
	if err != nil {
		return fmt.Errorf("%s: %w", c.Source, err)
	}
	if len(items) == 0 {
		return fmt.Errorf("%s holds nothing that can be imported; Sparkler reads %s", c.Source, importer.Formats)
	}
	written, blocked := 0, false
	for _, item := range items {
		report, err := c.importItem(ctx, item, options)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", item.Path, err)
		}
		if blocked = blocked || report.blocked; report.Folder != "" {
			written++
		}
		if c.JSON {
			err = json.NewEncoder(os.Stdout).Encode(report)
		} else {
			_, err = fmt.Print(report)
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "Imported %d of %d.\n", written, len(items))
	if written == 0 || blocked {
		return exitCode(1)
	}
	return nil
}

func (c *importCmd) importItem(ctx context.Context, item importer.Item, options importer.Options) (r importReport, err error) {
	r = importReport{Path: item.Path, Format: item.Format, Imported: item.Read(options)}
	if r.Exercise == nil {
		return r, nil
	}
	folder := filepath.Join(c.Out, item.ID)
	if _, err := os.Lstat(folder); err == nil {
		_, err = os.Lstat(filepath.Join(folder, "exercise.yaml"))
		if r.Replaced = err == nil && c.Overwrite; !r.Replaced {
			advice := "--overwrite replaces it"
			if err != nil {
				advice = "it is no exercise, so choose another --out"
			}
			r.Imported, r.blocked = importer.Imported{Refusal: fmt.Sprintf("%s is there already; %s", folder, advice)}, true
			return r, nil
		}
	}
	if r.Imported, err = c.calibrate(ctx, r.Imported); err != nil || r.Exercise == nil {
		r.Replaced = false
		return r, err
	}
	r.Folder, r.Language = folder, r.Exercise.Language
	files := r.Exercise.Files()
	files[notesFile] = fmt.Appendf(nil, "Imported from %s (%s).\n%s", r.Path, r.Format, r.notes(""))
	return r, writeFolder(folder, files, r.Replaced)
}

func (c *importCmd) calibrate(ctx context.Context, im importer.Imported) (_ importer.Imported, err error) {
	if c.NoRun {
		return calibrate.Skip(im, "--no-run was given"), nil
	}
	if c.boxes == nil && calibrate.Needed(im) {
		if c.boxes, err = c.open(ctx, sandboxUse{}); err != nil {
			return im, fmt.Errorf("its solutions have to run in a sandbox, unless you give --no-run: %w", err)
		}
	}
	return calibrate.Finish(im, func(job grader.Job) (grader.Result, error) { return gradeJob(ctx, c.boxes.Grader, job) })
}

// writeFolder makes the folder whole before it takes its place.
func writeFolder(folder string, files map[string][]byte, replace bool) (err error) {
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(folder), ".import-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	fresh, old := filepath.Join(scratch, "new"), filepath.Join(scratch, "old")
	for name, data := range files {
		if !fs.ValidPath(name) {
			return fmt.Errorf("%q cannot be a file's name", name)
		}
		name = filepath.Join(fresh, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666)); err != nil {
			return err
		}
	}
	if replace {
		if err := os.Rename(folder, old); err != nil {
			return err
		}
	}
	if err = os.Rename(fresh, folder); err != nil && replace {
		err = errors.Join(err, os.Rename(old, folder))
	}
	return err
}

func (r importReport) String() string {
	if r.Folder == "" {
		return fmt.Sprintf("%s: not imported: %s\n", r.Path, r.Refusal)
	}
	verb := "wrote"
	if r.Replaced {
		verb = "replaced"
	}
	return fmt.Sprintf("%s: %s %s (%s, %s)\n%s", r.Path, verb, r.Folder, r.Format, r.Language, r.notes("  "))
}

func (r importReport) notes(indent string) string {
	var text strings.Builder
	for _, remark := range r.Remarks {
		fmt.Fprintf(&text, "%s%s\n", indent, remark)
	}
	for _, o := range r.Omitted {
		fmt.Fprintf(&text, "%sNot carried over: %s: %s\n", indent, o.Name, o.Reason)
	}
	return text.String()
}
