package faults

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"

	"sparkler/exercises"
	"sparkler/vmm/remote/bus/bustest"
)

// The test's own namespace has a bridge and NATS. The addresses are those reserved for examples.
const hub, serverHost = "192.0.2.1", "192.0.2.2"

func address(ip string) *netlink.Addr {
	return &netlink.Addr{IPNet: &net.IPNet{IP: net.ParseIP(ip), Mask: net.CIDRMask(24, 32)}}
}

// cable is the bridge's end of a program's one way out.
type cable struct {
	netlink.Link
	// frames counts all that crossed it, and readable those that held a submission's or a project's text.
	frames, readable atomic.Int64
}

// plug starts a program in a network namespace of its own, and joins that to the bridge.
func (w *world) plug(bridge *netlink.Bridge, p *program, ip string) *cable {
	p.apart = true
	pid := p.start().cmd.Process.Pid
	c := &cable{Link: &netlink.Veth{
		LinkAttrs: netlink.LinkAttrs{Name: fmt.Sprint("to", pid), MasterIndex: bridge.Index, TxQLen: -1}, PeerName: "eth0", PeerNamespace: netlink.NsPid(pid),
	}}
	w.must(netlink.LinkAdd(c.Link), netlink.LinkSetUp(c.Link))
	w.capture(c)
	namespace, err := netns.GetFromPid(pid)
	w.must(err)
	defer namespace.Close()
	inside, err := netlink.NewHandleAt(namespace, unix.NETLINK_ROUTE)
	w.must(err)
	defer inside.Close()
	end, err := inside.LinkByName("eth0")
	w.must(err)
	w.must(inside.AddrAdd(end, address(ip)), inside.LinkSetUp(end))
	return c
}

func (w *world) capture(c *cable) {
	const everyProtocol = unix.ETH_P_ALL << 8 // in network order
	fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	w.must(err, unix.Bind(fd, &unix.SockaddrLinklayer{Protocol: everyProtocol, Ifindex: c.Attrs().Index}))
	socket := os.NewFile(uintptr(fd), "capture")
	w.Cleanup(func() { _ = socket.Close() })
	go func() {
		for frame := make([]byte, 1<<17); w.Context().Err() == nil; {
			// Reading fails once each time that the cable is pulled.
			if n, err := socket.Read(frame); err == nil {
				c.frames.Add(1)
				if bytes.Contains(frame[:n], []byte(beingGraded)) || bytes.Contains(frame[:n], []byte("my own words")) {
					c.readable.Add(1)
				}
			}
		}
	}()
}

func TestCuttingOffAWorkerAndRestartingNATSLosesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		bridge := &netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Name: "bridge", TxQLen: -1, HardwareAddr: net.HardwareAddr{2, 0, 0, 0, 0, 1}}}
		w.must(netlink.LinkAdd(bridge), netlink.AddrAdd(bridge, address(hub)), netlink.LinkSetUp(bridge))
		cluster := bustest.Start(w, hub, true, nil)
		w.nats = []string{"--nats", bustest.URL(cluster.Address), "--nats-ca", cluster.CA}
		server := w.serve(append(w.nats, "--workers-only", "--workers-patience=3s")...)
		serverCable, cables := w.plug(bridge, server, serverHost), map[*program]*cable{}
		var workers []*program
		for i, name := range []string{"one", "two", "three"} {
			worker := w.program(name, append([]string{"worker", "--name", name, "--slots=1"}, w.nats...)...)
			workers, cables[worker] = append(workers, worker), w.plug(bridge, worker, fmt.Sprint("192.0.2.", 11+i))
		}
		class := w.enrol(server, serverHost+":8080", 4)
		for _, worker := range workers {
			w.await("the workers are up", func() bool { return w.stateOf(worker) == "ready" })
		}
		class.begin(*seed, 250*time.Millisecond)

		// The shell gives itself a name by which its worker can be found.
		page := class.students[0].openTerminal(exercises.File{Name: "main.py", Content: "print('my own words')\n"})
		openShell := func() (host *program) {
			page.start("shell")
			page.press("printf my-shell > /proc/$$/comm; python3 main.py\r")
			page.see("my own words\r\n")
			w.await("the shell is found", func() bool {
				for _, worker := range workers {
					if w.stateOf(worker) == "ready" && len(worker.sandboxesWith("my-shell")) > 0 {
						host = worker
					}
				}
				return host != nil
			})
			return host
		}
		first := openShell()
		page.press("echo made in the shell > notes.txt\r")
		page.until("the new file", func(message) bool { return len(page.files) == 2 && page.files[1].Content != "" })

		w.await("the worker is cut off in the middle of a job", func() bool {
			if len(first.sandboxesWith(beingGraded)) == 0 {
				return false
			}
			w.must(netlink.LinkSetDown(cables[first].Link))
			return len(first.sandboxesWith(beingGraded)) > 0 || netlink.LinkSetUp(cables[first].Link) != nil
		})
		page.until("word that the shell has ended", func(m message) bool { return m.Type == "error" && strings.Contains(m.Message, "not your fault") })
		w.await("the worker is lost", func() bool { return w.stateOf(first) == "lost" })
		if second := openShell(); second == first {
			t.Errorf("the session is back on %v, which is cut off", first.args)
		}
		page.press("cat notes.txt; exit\r")
		page.see("made in the shell\r\n")

		w.await("a job is in hand", func() bool {
			for _, worker := range workers {
				if worker != first && len(worker.sandboxesWith(beingGraded)) > 0 {
					return true
				}
			}
			return false
		})
		cluster.Stop()
		cluster.Resume()
		w.must(netlink.LinkSetUp(cables[first].Link))
		class.awaitEveryone()
		w.await("the worker is back", func() bool { return w.stateOf(first) == "ready" })
		class.end()
		if !strings.Contains(read(server.log), "a job is taken back") {
			t.Error("no job was taken back, so the cut tested nothing")
		}
		w.stop(workers...)
		w.stop(server)
		class.checkRecord(0)

		// The students reach the server by plain HTTP, which shows that the capture works.
		if serverCable.readable.Load() == 0 {
			t.Error("the capture saw no text even in the students' own requests")
		}
		for worker, c := range cables {
			if c.readable.Load() != 0 || c.frames.Load() < 50 {
				t.Errorf("%v: got source text in %d of %d frames, want it in none of many", worker.args, c.readable.Load(), c.frames.Load())
			}
		}
	})
}
