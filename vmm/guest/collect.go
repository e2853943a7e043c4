package guest

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// collect sends the files that the host asked for. It runs on the slot's thread,
// which sees the process's own WorkDir, once nothing is left to change them.
func (p *process) collect() error {
	work, err := os.OpenRoot(wire.WorkDir)
	if err != nil {
		return err
	}
	for i, wanted := range p.start.Collect {
		p.sendFile(work, byte(i), wanted)
	}
	return work.Close()
}

func (p *process) sendFile(work *os.Root, index byte, wanted wire.Read) {
	file, err := work.OpenFile(wanted.Path, os.O_RDONLY|unix.O_NONBLOCK, 0) // it may be a FIFO
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return
	}
	chunk, rest := make([]byte, chunkSize), io.LimitReader(file, wanted.Max)
	for chunk[0] = index; err == nil; {
		var n int
		n, err = io.ReadFull(rest, chunk[1:])
		p.send(wire.EventFile, chunk[:1+n])
	}
}
