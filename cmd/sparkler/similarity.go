package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/similarity"
)

var _ = register("similarity", "Find submissions that are alike.", &similarityCmd{})

type similarityCmd struct {
	Paths     []string `arg:"" name:"path" help:"A file, or a folder that holds one submission."`
	Threshold float64  `default:"0.8" help:"Show the pairs that are at least this alike, from 0 to 1."`
	JSON      bool     `help:"Print one JSON pair a line."`
	Starter   []string `placeholder:"PATH" sep:"none" help:"Code that counts as no match, such as the starter or a staff solution. May be repeated."`
	Exercise  string   `placeholder:"PATH" help:"An exercise whose starter and solution count as no match."`
	Earlier   []string `placeholder:"DIR" sep:"none" help:"A folder of an earlier term's submissions, a file or folder for each. May be repeated."`
}

func (c *similarityCmd) Run(ctx context.Context) error {
	if !(c.Threshold >= 0 && c.Threshold <= 1) {
		return fmt.Errorf("--threshold is from 0 to 1, not %v", c.Threshold)
	}
	given, err := c.given()
	if err != nil {
		return err
	}
	paths := slices.Clone(c.Paths)
	for _, folder := range c.Earlier {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	var names []string
	var submissions []similarity.Submission
	for i, path := range paths {
		s, err := readForSimilarity(path)
		if errors.Is(err, fs.ErrNotExist) {
			return err
		} else if err != nil {
			fmt.Fprintf(os.Stderr, "Left out %q: %v\n", path, err)
			continue
		}
		s.Author, s.Earlier = filepath.Clean(path), i >= len(c.Paths)
		names, submissions = append(names, path), append(submissions, s)
	}
	if len(submissions) < 2 {
		return errors.New("there must be two submissions to compare; a folder is one submission, so give those of a class as FOLDER/*")
	}
	class, err := similarity.New(ctx, submissions, given)
	if err != nil {
		return err
	}
	pairs, _, err := class.Pairs(ctx, c.Threshold, 0)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	c.print(out, names, pairs)
	return out.Flush()
}

func (c *similarityCmd) given() ([]similarity.Submission, error) {
	var given []similarity.Submission
	if c.Exercise != "" {
		e, err := exercises.Load(c.Exercise)
		if err != nil {
			return nil, err
		}
		given = append(given, similarity.Submission{Language: e.Language, Files: e.Starter}, similarity.Submission{Language: e.Language, Files: e.Solution})
	}
	for _, path := range c.Starter {
		s, err := readForSimilarity(path)
		if err != nil {
			return nil, fmt.Errorf("--starter %s: %w", path, err)
		}
		given = append(given, s)
	}
	return given, nil
}

// readForSimilarity reads a file, or a folder in the language of most of its files.
func readForSimilarity(path string) (similarity.Submission, error) {
	var s similarity.Submission
	info, err := os.Stat(path)
	if err != nil {
		return s, err
	}
	if !info.IsDir() {
		if s.Language = grader.LanguageOf(path); s.Language == "" {
			return s, errors.New("its name ends like no source file of a known language")
		}
		content, err := readSource(path)
		s.Files = []exercises.File{{Name: filepath.Base(path), Content: content}}
		return s, err
	}
	counts := map[string]int{}
	err = walkSubmission(path, func(name string, _ fs.DirEntry) error {
		if language := grader.LanguageOf(name); language != "" {
			if counts[language]++; counts[language] > counts[s.Language] {
				s.Language = language
			}
		}
		return nil
	})
	if err != nil {
		return s, err
	}
	if s.Language == "" {
		return s, errors.New("the folder holds no source file")
	}
	s.Files, err = readFolder(s.Language, path)
	return s, err
}

func (c *similarityCmd) print(out io.Writer, names []string, pairs []similarity.Pair) {
	if c.JSON {
		encoder := json.NewEncoder(out)
		for _, p := range pairs {
			// A failed write is kept for the caller's Flush.
			_ = encoder.Encode(struct {
				A          string  `json:"a"`
				B          string  `json:"b"`
				Similarity float64 `json:"similarity"`
			}{names[p.A], names[p.B], p.Similarity})
		}
		return
	}
	for _, p := range pairs {
		fmt.Fprintf(out, "%.2f  %q  %q\n", p.Similarity, names[p.A], names[p.B])
	}
	for _, cluster := range similarity.Clusters(pairs) {
		if len(cluster) > 2 {
			fmt.Fprintf(out, "\nA cluster of %d:\n", len(cluster))
			for _, i := range cluster {
				fmt.Fprintf(out, "  %q\n", names[i])
			}
		}
	}
	if len(pairs) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Compared %d submissions. Pairs at %g or above: %d.\n", len(names), c.Threshold, len(pairs))
}
