package grader

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"sparkler/exercises"
	"sparkler/vmm"
)

// MaxDownload is the largest file that Folder.Read returns.
const MaxDownload = 20 * vmm.MB

// Mode says what a terminal runs.
type Mode string

// The modes of a terminal.
const (
	RunMode   Mode = "run"
	REPLMode  Mode = "repl"
	ShellMode Mode = "shell"
)

// Terminal asks for a process whose output goes to a terminal emulator.
type Terminal struct {
	Mode    Mode
	Program Program
	// Load names a file that the REPL runs before its first prompt.
	Load   string
	Window vmm.Window
	// Screen gets the output. While it blocks, so does the process.
	Screen io.Writer
}

// Folder is one project's files in a session's sandbox, where Run, the REPL and
// a shell all work on them. Put carries the editor's changes in, and Scan the
// programs' changes out. Its methods are safe for concurrent use.
type Folder struct {
	grader         *Grader
	owner, session string

	mu      sync.Mutex
	sandbox *vmm.Sandbox // nil before the first terminal
	disk    int64
	// given is the editor's text of each file, and found what the sandbox holds.
	given map[string]string
	found map[string]*found
	// ours names the files that Sparkler added for the language's sake.
	ours []string
	// crowded is set while over half of the disk is used.
	crowded bool
	// settled is set while no process has run since found was brought up to date.
	settled   bool
	terminals int
	running   bool // one of them is a Run
}

// NewFolder returns a folder that has the named session to itself. It takes no sandbox yet.
func (g *Grader) NewFolder(owner, sessionName string) *Folder {
	return &Folder{grader: g, owner: owner, session: sessionName}
}

// Close gives back the sandbox, with whatever runs there.
func (f *Folder) Close() { f.grader.EndSession(f.session) }

// Start returns without waiting for a sandbox: the Console keeps what is typed
// meanwhile, and its Wait tells if none was to be had. Cancelling ctx stops the process.
func (f *Folder) Start(ctx context.Context, t Terminal) (*Console, error) {
	b, err := f.grader.settleAndPlan(ctx, t.Program)
	if err != nil {
		return nil, err
	}
	switch t.Mode {
	case RunMode:
		b.expect(b.consoleCommand(true))
	case REPLMode, ShellMode:
		if err := b.planPrompt(t); err != nil {
			return nil, err
		}
	default:
		return nil, inputErrorf("unknown mode %.40q: use run, repl or shell", t.Mode)
	}
	seat := func(ctx context.Context) (*vmm.Sandbox, func(), error) { return f.seat(ctx, b, t.Mode == RunMode) }
	return startConsole(ctx, b, stage{seat: seat, out: t.Screen, owner: cmp.Or(t.Program.Author, f.owner), emulated: true, prompt: t.Mode != RunMode, window: t.Window}), nil
}

func (f *Folder) seat(ctx context.Context, b *build, isRun bool) (*vmm.Sandbox, func(), error) {
	f.mu.Lock()
	if isRun && f.running {
		f.mu.Unlock()
		// Each run would replace the other's build.
		return f.grader.spareSeat(ctx, f.owner, b)
	}
	defer f.mu.Unlock()
	if f.crowded && f.terminals == 0 && isRun {
		// What a runaway loop wrote must not leave the next compiler without room.
		f.Close()
	}
	for {
		use, err := f.grader.useSession(ctx, f.owner, f.session, b.limits, b.root, b.expected)
		if err != nil {
			return nil, nil, err
		}
		if use.Sandbox != f.sandbox {
			f.sandbox, f.given, f.found, f.ours, f.crowded = use.Sandbox, nil, map[string]*found{}, nil, false
		}
		f.disk = b.limits.Disk
		if err = f.install(ctx, b); err == nil {
			f.terminals++
			f.settled = false
			f.running = f.running || isRun
			return use.Sandbox, func() {
				f.mu.Lock()
				defer f.mu.Unlock()
				f.terminals--
				f.running = f.running && !isRun
				b.leave(use)
			}, nil
		}
		use.Done()
		if use.Fresh || ctx.Err() != nil {
			return nil, nil, err
		}
		// An earlier program may have filled the disk or left something in the way.
		f.Close()
	}
}

// install makes the sandbox hold the program as it is on the student's screen.
func (f *Folder) install(ctx context.Context, b *build) error {
	var stale []string
	if f.given != nil {
		if !f.settled {
			if err := f.look(ctx); err != nil {
				return err
			}
		}
		for _, name := range f.ours {
			stale = append(stale, inWork(name))
		}
		if stale = append(stale, vmm.DataDir); b.compile != nil {
			stale = append(stale, vmm.BuildDir)
		}
		if err := f.sandbox.Remove(ctx, stale...); err != nil {
			return err
		}
	}
	if err := f.put(ctx, b.sources, true); err != nil {
		return err
	}
	files, err := b.allFiles(ctx)
	if err != nil {
		return err
	}
	f.ours = nil
	var rest []vmm.File
	for _, file := range files {
		name, isInWork := strings.CutPrefix(file.Path, vmm.WorkDir+"/")
		if _, given := f.given[name]; isInWork && given {
			continue
		}
		if rest = append(rest, file); isInWork {
			f.ours = append(f.ours, name)
		}
	}
	return f.sandbox.WriteFiles(ctx, rest)
}

// Put writes the files that the editor has changed since it last gave them, and
// removes those that it no longer has. Without a sandbox it does nothing, since
// the next terminal brings the files along. restore names files in which the editor
// has refused a program's change, and which are written in any case.
func (f *Folder) Put(ctx context.Context, files []exercises.File, restore []string) error {
	if err := exercises.CheckFiles(files); err != nil {
		return InputError(err.Error())
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.alive() {
		return nil
	}
	for _, file := range files {
		if slices.Contains(restore, file.Name) {
			delete(f.given, file.Name)
		}
	}
	err := f.put(ctx, files, false)
	if err != nil && ctx.Err() == nil && f.alive() {
		return InputError("your latest changes could not be written to the sandbox: its disk is full, or a program left something in their way")
	}
	return err
}

// put undoes the programs' changes as well if exact is set.
func (f *Folder) put(ctx context.Context, files []exercises.File, exact bool) error {
	given, written := map[string]string{}, map[string]*found{}
	var write []vmm.File
	for _, file := range files {
		given[file.Name] = file.Content
		old, known := f.given[file.Name]
		there, sum := f.found[file.Name], digest(file.Content)
		switch {
		case !exact && known && old == file.Content:
		case !exact && there.adopted(sum):
			// Writing a program's own text back would lose what it has added since.
		case exact && there != nil && there.sum == sum:
		default:
			write = append(write, vmm.File{Path: inWork(file.Name), Data: []byte(file.Content), Executable: there != nil && there.executable})
			written[file.Name] = &found{sum: sum}
		}
	}
	var gone []string
	for name := range f.given {
		if _, kept := given[name]; !kept {
			gone = append(gone, inWork(name))
			delete(f.found, name)
		}
	}
	if len(gone) > 0 {
		if err := f.sandbox.Remove(ctx, gone...); err != nil {
			return err
		}
	}
	if len(write) > 0 {
		if err := f.sandbox.WriteFiles(ctx, write); err != nil {
			return err
		}
	}
	f.given = given
	for name, file := range written {
		f.found[name] = file
	}
	return nil
}

// Read returns a file that the last Scan found. For any other the error is fs.ErrNotExist.
func (f *Folder) Read(ctx context.Context, name string) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	file := f.found[name]
	switch {
	case file == nil || !f.alive() || slices.Contains(f.ours, name):
		return nil, fs.ErrNotExist
	case file.size > MaxDownload:
		return nil, inputErrorf("%s is larger than the limit of %s for a download", name, size(MaxDownload))
	}
	data, err := f.sandbox.ReadFile(ctx, inWork(name), MaxDownload)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil && f.alive() {
		return nil, inputErrorf("%s has changed, and cannot be read now", name)
	}
	return data, err
}

func (f *Folder) alive() bool {
	if f.sandbox == nil {
		return false
	}
	select {
	case <-f.sandbox.Done():
		return false
	default:
		return true
	}
}

func inWork(name string) string { return vmm.WorkDir + "/" + name }
