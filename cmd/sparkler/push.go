package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sparkler/classroom/authoring"
	"sparkler/exercises"
)

var _ = register("push", "Send exercises to a server, which checks each and publishes those that pass.", &pushCmd{})

type pushCmd struct {
	Paths     []string `arg:"" name:"path" help:"An exercise's folder or file, a folder of exercises, or a zip."`
	Server    string   `required:"" placeholder:"URL" help:"The server's address, such as https://sparkler.example.edu."`
	Key       string   `required:"" placeholder:"KEY" help:"An instructor's API key. The environment keeps it out of the list of processes."`
	Course    int64    `placeholder:"N" help:"The course's number (default: the only one that you instruct)."`
	NoPublish bool     `help:"Save and check new versions, but leave students with those that they have."`
}

func (c *pushCmd) Run(ctx context.Context) error { return c.push(ctx, os.Stdout, os.Stderr) }

func (c *pushCmd) push(ctx context.Context, stdout, stderr io.Writer) error {
	server, err := c.connect()
	if err != nil {
		return err
	}
	all, failed := loadForPush(c.Paths, stderr)
	for _, e := range all {
		outcome, err := server.put(ctx, e)
		if err != nil {
			return fmt.Errorf("%s: %w", e.ID, err)
		}
		if outcome.Exercise == nil {
			failed = true
			fmt.Fprintf(stderr, "%s: refused\n%s\n", e.ID, outcome.Problems)
			continue
		}
		fmt.Fprintf(stdout, "%s: %s\n", e.ID, describeOutcome(outcome))
		if check := outcome.Exercise.Check; check != nil && !check.Passed() {
			failed = true
			fmt.Fprintf(stderr, "%s: %s\n", e.ID, describeCheck(*check))
		}
	}
	if server.course != "" {
		fmt.Fprintf(stdout, "Sent to “%s”.\n", printable(server.course))
	}
	if failed {
		return exitCode(1)
	}
	return nil
}

// loadForPush prints what is wrong, and returns the exercises that are sound.
func loadForPush(paths []string, stderr io.Writer) (all []*exercises.Exercise, failed bool) {
	from := map[string]string{}
	for _, path := range paths {
		load := loadExercisesAt
		if strings.EqualFold(filepath.Ext(path), ".zip") {
			load = loadZip
		}
		found, err := load(path)
		for _, e := range found {
			// The two would replace each other on every push.
			if other, taken := from[strings.ToLower(e.ID)]; taken {
				err = errors.Join(err, fmt.Errorf("%s: the id %q is also in %s; give each exercise its own", path, e.ID, other))
				continue
			}
			from[strings.ToLower(e.ID)] = path
			all = append(all, e)
		}
		if err != nil {
			failed = true
			fmt.Fprintln(stderr, err)
		}
	}
	return all, failed
}

func loadZip(path string) (all []*exercises.Exercise, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found, err := exercises.Unpack(path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, f := range found {
		if f.Exercise == nil {
			err = errors.Join(err, f.Problems)
		} else {
			all = append(all, f.Exercise)
		}
	}
	return all, err
}

func describeOutcome(o authoring.Outcome) string {
	e := o.Exercise
	parts := []string{o.Change, fmt.Sprintf("version %d", e.Latest)}
	if e.CheckFailed {
		parts = append(parts, "check failed")
	}
	switch {
	case o.Published:
		parts = append(parts, "published")
	case e.Published != e.Latest:
		parts = append(parts, "not published")
	}
	lines := []string{strings.Join(parts, ", ")}
	if o.Superseded != 0 {
		lines = append(lines, fmt.Sprintf("It follows version %d, which was written in the browser and is still kept.", o.Superseded))
	}
	if e.Archived {
		lines = append(lines, "It is archived: restore it in the library for students to get it.")
	} else if o.Published && e.AssignmentID == 0 && !e.Practice {
		lines = append(lines, "Students get it once it is in an assignment or open for practice.")
	}
	if o.Published && e.Outdated > 0 {
		lines = append(lines, fmt.Sprintf("Submissions graded by an older version: %d. Its page in the library offers a regrade.", e.Outdated))
	}
	return strings.Join(lines, "\n  ")
}
