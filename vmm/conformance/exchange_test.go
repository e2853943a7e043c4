package conformance

import (
	"io"
	"sync"
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/network"
)

func TestExchangeAndAPortServeTheAssistant(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.write(vmm.File{Path: vmm.DataDir + "/given", Data: []byte("in")}, vmm.File{Path: vmm.OutputSource + "/made", Data: []byte("so far ")})
		listener, err := network.Listen(t.Context(), b.Sandbox, 3129)
		if err != nil {
			t.Fatal(err)
		}
		served := make(chan struct{})
		defer func() { _, _ = listener.Close(), <-served }()
		go func() {
			defer close(served)
			if conn, err := listener.Accept(); err == nil {
				asked, _ := io.ReadAll(conn)
				_, _ = conn.Write(append(asked, " and out"...))
				_ = conn.Close()
			}
		}()
		c := python(`import os, socket
host = socket.socket()
host.connect(("127.0.0.1", 3129))
host.sendall(open("/input/given", "rb").read())
host.shutdown(socket.SHUT_WR)
with open("/output/made", "a") as made: made.write(host.makefile().read())
print(bool(os.statvfs("/input").f_flag & os.ST_RDONLY))`)
		c.Exchange = true
		b.prints(c, "True\n")
		b.prints(sh("find /input /output -mindepth 1; cat "+vmm.OutputSource+"/made"), "so far in and out")
	})
}

func TestAPortsConnectionPastThirtyTwoWaitsForAPlace(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		listener, err := network.Listen(t.Context(), b.Sandbox, 3130)
		if err != nil {
			t.Fatal(err)
		}
		var serving sync.WaitGroup
		defer serving.Wait()
		defer func() { _ = listener.Close() }()
		serving.Go(func() {
			for {
				conn, err := listener.Accept()
				if err != nil {
					return
				}
				serving.Go(func() {
					_, _ = io.Copy(conn, conn)
					_ = conn.Close()
				})
			}
		})
		b.prints(python(`import select, socket
held = [socket.create_connection(("127.0.0.1", 3130)) for _ in range(33)]
late = held.pop()
late.send(b"x")
for one in held * 3:
    one.send(b"x")
    assert one.recv(1)
print(select.select([late], [], [], 0)[0])
held[0].close()
print(late.recv(1))`), "[]\nb'x'\n")
	})
}
