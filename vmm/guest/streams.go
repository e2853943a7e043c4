package guest

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// streams are a process's standard streams, from both ends.
type streams struct {
	child                 [3]*os.File
	stdin, stdout, stderr *os.File // on a terminal stdin is stdout, and stderr is nil
	input                 unix.Stat_t
}

func openStreams(terminal bool) (*streams, error) {
	s := &streams{}
	var err error
	if terminal {
		err = s.openTerminal()
	} else {
		err = s.openPipes()
	}
	if err == nil {
		err = unix.Fstat(int(s.child[0].Fd()), &s.input)
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("open standard streams: %w", err)
	}
	return s, nil
}

func (s *streams) openPipes() (err error) {
	for i, own := range []**os.File{&s.stdin, &s.stdout, &s.stderr} {
		if *own, s.child[i], err = pipe(i == 0); err != nil {
			return err
		}
	}
	return nil
}

// pipe returns the agent's end of a new pipe and a program's, which blocks, as the program expects.
func pipe(toProgram bool) (own, programs *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	ours, theirs := ends[0], ends[1]
	if toProgram {
		ours, theirs = theirs, ours
	}
	err = unix.SetNonblock(ours, true)
	return os.NewFile(uintptr(ours), "pipe"), os.NewFile(uintptr(theirs), "pipe"), err
}

func (s *streams) openTerminal() error {
	master, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	s.stdin = os.NewFile(uintptr(master), "terminal")
	s.stdout = s.stdin
	if err := unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0); err != nil {
		return err
	}
	slave, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC)
	if errno != 0 {
		return errno
	}
	file := os.NewFile(slave, "terminal")
	s.child = [3]*os.File{file, file, file}
	return nil
}

// adjust gives a terminal the size and the modes that start asks for.
func (s *streams) adjust(start *wire.Start) error {
	if start.Terminal == nil {
		return nil
	}
	return errors.Join(s.resize(*start.Terminal), withFD(s.stdin, func(fd int) error {
		modes, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		if err != nil {
			return err
		}
		if modes.Iflag |= unix.IUTF8; !start.Returns {
			modes.Oflag &^= unix.ONLCR
		}
		return unix.IoctlSetTermios(fd, unix.TCSETS, modes)
	}))
}

func (s *streams) resize(size wire.Window) error {
	if s.stdin != s.stdout {
		return errors.New("the process has no terminal")
	}
	return withFD(s.stdin, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Cols})
	})
}

// unread reports whether the input pipe still holds bytes.
func (s *streams) unread() bool {
	var n uint32
	_ = withFD(s.stdin, func(fd int) (err error) {
		n, err = unix.IoctlGetUint32(fd, unix.TIOCINQ)
		return err
	})
	return n > 0
}

// printed returns the start of what has been written to the outputs, without waiting.
func (s *streams) printed() (text []byte) {
	for _, output := range []*os.File{s.stdout, s.stderr} {
		_ = withFD(output, func(fd int) error {
			var chunk [1024]byte
			n, err := unix.Read(fd, chunk[:])
			text = append(text, chunk[:max(n, 0)]...)
			return err
		})
	}
	return text
}

func (s *streams) close() {
	closeFiles(append(s.child[:], s.stdin, s.stdout, s.stderr)...)
}

// withFD lends a file's descriptor, which cannot be closed meanwhile.
func withFD(file *os.File, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}
