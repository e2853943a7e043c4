package guest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"sparkler/vmm/cgroup"
	"sparkler/vmm/wire"
)

// A slot changes the namespaces of its thread, and may end it. The main thread
// can do neither, so no other goroutine may ever run there.
func init() { runtime.LockOSThread() }

type agent struct {
	build   string
	cgroups *cgroup.Group // nil where the host has none to give
	folders map[string]*os.Root
	keeper  keeper
	// self is a pidfd of the main thread, and spare takes a slot to a thread that has none.
	self  int
	spare chan *slot
	// greeted, if set, acts on each Hello.
	greeted func(*wire.Hello) error
	// writing keeps a fork from inheriting a file that is open for writing,
	// which could not be executed until the child closed it.
	writing sync.RWMutex

	mu        sync.Mutex
	next      *slot
	slots     int
	processes map[uint32]*process
	standbys  map[string]*standby
}

// newAgent takes over a sandbox whose root is in place.
func newAgent(build string, cgroups *cgroup.Group) (*agent, error) {
	a := &agent{build: build, cgroups: cgroups, spare: make(chan *slot), processes: map[uint32]*process{}, standbys: map[string]*standby{}}
	var err error
	if a.folders, err = mountFolders(); err != nil {
		return nil, err
	}
	if a.self, err = unix.PidfdOpen(os.Getpid(), 0); err != nil {
		return nil, fmt.Errorf("open the agent's own process: %w", err)
	}
	a.next = a.prepare()
	return a, setUpNetwork()
}

// serve answers one connection's requests, and returns when it has ended and
// its processes are dead.
func (a *agent) serve(transport io.ReadWriteCloser) { a.answer(wire.NewConn(transport, wire.Guest)) }

func (a *agent) answer(conn *wire.Conn) {
	defer conn.Close()
	var handlers sync.WaitGroup
	defer handlers.Wait()
	for {
		stream, err := conn.Accept()
		if err != nil {
			return
		}
		handlers.Go(func() {
			defer stream.Close()
			if err := a.handle(stream); err != nil {
				_ = reply(stream, wire.Reply{Error: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)})
			}
		})
	}
}

// handle returns an error only if it has not replied.
func (a *agent) handle(stream *wire.Stream) error {
	var r wire.Request
	if err := wire.ReadJSON(stream, wire.TagRequest, &r); err != nil {
		return err
	}
	var answer wire.Reply
	var err error
	switch {
	case r.Lasting:
		return a.keeper.start(a, stream, r)
	case r.Attach != 0:
		return a.keeper.attach(stream, r.Attach)
	case r.Detach:
		a.keeper.detachAll()
	case r.Listen != nil:
		return listen(stream, r.Listen)
	case r.Changes:
		return building.sendChanges(stream)
	case r.Start != nil:
		return a.start(stream, r.Start)
	case r.Read != nil:
		return a.read(stream, r.Read)
	case r.Tree != nil:
		return a.tree(stream, r.Tree)
	case r.Freeze != nil:
		err = freeze(r.Freeze)
	case r.Hello != nil:
		answer.Build, err = a.build, a.hello(r.Hello)
	case r.Write != nil:
		err = a.write(stream, r.Write)
	case r.Remove != nil:
		err = a.remove(r.Remove)
	case r.Warm != nil:
		err = a.warm(r.Warm)
	case r.Control != nil:
		err = a.control(r.Control)
	default:
		err = errors.New("unknown request")
	}
	if err != nil {
		return err
	}
	return reply(stream, answer)
}

func (a *agent) hello(h *wire.Hello) error {
	if a.greeted != nil {
		if err := a.greeted(h); err != nil {
			return err
		}
	}
	a.mu.Lock()
	next := a.upcoming()
	a.mu.Unlock()
	<-next.ready
	if next.err != nil {
		return fmt.Errorf("prepare a process: %w", next.err)
	}
	return nil
}

func reply(stream *wire.Stream, r wire.Reply) error {
	return wire.WriteJSON(stream, wire.TagReply, r)
}
