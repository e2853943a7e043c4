package grader

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const (
	// maxProductBytes is the most that is kept of one program, and productsBytes about half of what is kept of all.
	maxProductBytes = 8 * vmm.MB
	productsBytes   = 32 * vmm.MB
	// apartWait is how long the editor waits for a second sandbox to compile in.
	apartWait = 2 * time.Second
)

// product is what compiling a program made, in a sandbox where none of its author's processes had a say.
type product struct {
	files []vmm.File
	built compiled
}

// timeMacro makes a program differ each time it is compiled.
var timeMacro = regexp.MustCompile(`__(TIME|DATE|TIMESTAMP)__`)

// productKey covers the author, and all that the compiler is given. ok is false for what may not be kept.
func (b *build) productKey(author string) (key memoKey, ok bool) {
	if author == "" || b.compile == nil || b.unrunnable != "" || b.language.products == nil || b.cold {
		return key, false
	}
	for _, f := range b.sources {
		if timeMacro.MatchString(f.Content) {
			return key, false
		}
	}
	sums := map[string]any{}
	for _, f := range b.files {
		if f.Path != uploadedList {
			sums[f.Path] = []any{sha256.Sum256(f.Data), f.Executable}
		}
	}
	return keyOf(author, b.language.id, stampOf(b.tools.program), b.compile, compileLimits(b.limits), b.renamed, sums), true
}

// installCompiled leaves b compiled in an empty sandbox that has run none of the author's processes
// but Isolated ones. core, if not nil, is the wait for a turn to compile.
func (b *build) installCompiled(ctx context.Context, author string, sandbox *vmm.Sandbox, core func(context.Context) (func(), error)) (compiled, error) {
	key, mayKeep := b.productKey(author)
	if kept, ok := b.kept(key, mayKeep); ok {
		return kept.built, sandbox.WriteFiles(ctx, slices.Concat(b.files, kept.files))
	}
	made, err := b.makeProduct(ctx, sandbox, core, key, mayKeep)
	return made.built, err
}

func (b *build) kept(key memoKey, mayKeep bool) (kept product, ok bool) {
	if mayKeep {
		if kept, ok = b.grader.products.get(key); ok {
			b.grader.shortcuts.Kept.Add(1)
		}
	}
	return kept, ok
}

// makeProduct installs and compiles b. The product has no files unless they were kept.
func (b *build) makeProduct(ctx context.Context, sandbox *vmm.Sandbox, core func(context.Context) (func(), error), key memoKey, mayKeep bool) (product, error) {
	if err := b.install(ctx, sandbox); err != nil {
		return product{}, err
	}
	if core != nil && b.compile != nil {
		done, err := core(ctx)
		if err != nil {
			return product{}, err
		}
		defer done()
	}
	built, err := b.compileIn(ctx, sandbox)
	if err != nil || !built.ok || !mayKeep {
		return product{built: built}, err
	}
	made := product{files: b.fetchProducts(ctx, sandbox), built: built}
	if size := len(built.output); made.files != nil {
		for _, f := range made.files {
			size += len(f.Path) + len(f.Data)
		}
		b.grader.products.put(key, made, size)
	}
	return made, nil
}

// compileApart compiles for a sandbox that is in the author's hands, where b's files are in place. It does so in
// another, so that the product may be trusted for a grade. What is compiled in the author's own is never kept.
func (b *build) compileApart(ctx context.Context, author string, own *vmm.Sandbox) (compiled, error) {
	key, mayKeep := b.productKey(author)
	made, ok := b.kept(key, mayKeep)
	if !ok && b.compile != nil {
		done, err := b.grader.config.Pool.CompileTurn(ctx, author)
		if err != nil {
			return compiled{}, err
		}
		defer done()
	}
	if !ok && mayKeep && !b.language.compilesInPlace {
		made, ok = b.compileElsewhere(ctx, author, key)
	}
	switch {
	case ok && !made.built.ok && !strings.Contains(made.built.output, "No such file"):
		return made.built, nil
	case ok && made.files != nil && own.WriteFiles(ctx, made.files) == nil:
		return made.built, nil
	}
	// The file that is missing may be one that a program or the shell has made there.
	return b.compileIn(ctx, own)
}

func (b *build) compileElsewhere(ctx context.Context, author string, key memoKey) (product, bool) {
	waiting, cancel := context.WithTimeout(ctx, vmm.Scale(apartWait))
	defer cancel()
	apart := *b
	apart.awaited = true
	apart.expected = apart.withStandby(b.compileCommand()).Warm
	lease, err := b.grader.take(waiting, author, pool.Run, &apart)
	if err != nil {
		return product{}, false
	}
	defer lease.Release()
	made, err := apart.makeProduct(ctx, lease.Sandbox, nil, key, true)
	return made, err == nil
}

// namedOutput is the products of a compiler that takes -o.
func namedOutput(b *build) []string { return []string{b.compile[slices.Index(b.compile, "-o")+1]} }

// fetchProducts returns nil if they are too large, or cannot be copied faithfully.
func (b *build) fetchProducts(ctx context.Context, sandbox *vmm.Sandbox) []vmm.File {
	paths := b.language.products(b)
	if !strings.HasSuffix(paths[0], "/") {
		data, err := sandbox.ReadFile(ctx, paths[0], maxProductBytes)
		if err != nil {
			return nil
		}
		return []vmm.File{{Path: paths[0], Data: data, Executable: true}}
	}
	var archive bytes.Buffer
	cmd := vmm.Command{Args: []string{"tar", "-cf", "-", "-C", "/"}, Limits: vmm.Limits{Output: maxProductBytes, Disk: compileLimits(b.limits).Disk}, Stdout: &archive}
	for _, folder := range paths {
		cmd.Args = append(cmd.Args, folder[1:])
	}
	if exit, err := sandbox.Run(ctx, cmd, nil); err != nil || exit.Code != 0 || exit.Limit != "" {
		return nil
	}
	return newFiles(&archive, b.files)
}

// newFiles reads from an archive the files that are not among given. It returns nil for one that holds a link or an empty folder.
func newFiles(archive io.Reader, given []vmm.File) (files []vmm.File) {
	// A sparse file takes no room in the archive, so the limit on that bounds nothing here.
	isEmpty, room := map[string]bool{}, int64(maxProductBytes)
	for entries := tar.NewReader(archive); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil || header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeDir || header.Size < 0 || header.Size > room {
			return nil
		}
		room -= header.Size
		f := vmm.File{Path: path.Join("/", header.Name), Data: make([]byte, header.Size), Executable: header.Mode&0o111 != 0}
		if delete(isEmpty, path.Dir(f.Path)); header.Typeflag == tar.TypeDir {
			if path.Dir(f.Path) != "/" {
				isEmpty[f.Path] = true
			}
			continue
		}
		if _, err := io.ReadFull(entries, f.Data); err != nil {
			return nil
		}
		if !slices.ContainsFunc(given, func(g vmm.File) bool {
			return g.Path == f.Path && g.Executable == f.Executable && bytes.Equal(g.Data, f.Data)
		}) {
			files = append(files, f)
		}
	}
	if len(isEmpty) > 0 {
		return nil
	}
	return files
}
