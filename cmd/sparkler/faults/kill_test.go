package faults

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	rounds = flag.Int("rounds", 0, "how often each fault test kills something (default: once for each kind of victim)")
	seed   = flag.Uint64("seed", 1, "picks the victims, the moments and the submissions")
)

func TestAServerAloneSurvivesKills(t *testing.T) {
	inWorld(t, func(w *world) { survive(w, w.serve().start()) })
}

func TestAServerWithWorkersSurvivesKills(t *testing.T) {
	inWorld(t, func(w *world) {
		server := w.serve("--workers", "--workers-only", "--workers-patience=2s").start()
		w.await("the server is ready", func() bool { return strings.Contains(read(server.log), "Ctrl-C") })
		if got := w.get("/healthz", ""); !strings.Contains(got, "no_workers") {
			t.Errorf("got the health %s before any worker has joined, want no_workers", got)
		}
		survive(w, server, w.joiner("one").start(), w.joiner("two").start())
	})
}

// joiner returns a worker for a server that embeds NATS.
func (w *world) joiner(name string) *program {
	return w.program(name, "worker", "--name", name, "--slots=2", "--join=127.0.0.1:4222", "--secret-file", filepath.Join(w.data, "workers.secret"))
}

// survive kills and restarts while a class works, and then checks all that the class was told.
func survive(w *world, server *program, workers ...*program) {
	random, class := rand.New(rand.NewPCG(*seed, 0)), w.enrol(server, "127.0.0.1:8080", 3)
	class.begin(*seed, 150*time.Millisecond)
	kinds, hosts := []string{"server", "sandbox"}, []*program{server}
	if len(workers) > 0 {
		kinds, hosts = append(kinds, "worker"), workers
	}
	killed := map[string]int{}
	var deck []string
	for round := range max(*rounds, len(kinds)) {
		if len(deck) == 0 {
			deck = append(deck, kinds...)
			random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		// Some kills come while the last victim is still starting or recovering.
		if hurried := random.IntN(4) == 0; !hurried || round == 0 {
			class.awaitResults(1)
		}
		time.Sleep(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		pick := random.IntN(1 << 16)
		switch deck[0] {
		case "server":
			server.kill()
			server.start()
		case "worker":
			worker := workers[pick%len(workers)]
			worker.kill()
			worker.start()
		case "sandbox":
			w.await("a sandbox is grading", func() bool {
				var agents []int
				for _, host := range hosts {
					agents = append(agents, host.sandboxesWith(beingGraded)...)
				}
				return len(agents) > 0 && syscall.Kill(agents[pick%len(agents)], syscall.SIGKILL) == nil
			})
			// Three such deaths rightly hold a submission, so this one must be over before the next.
			class.awaitEveryone()
		}
		killed[deck[0]]++
		deck = deck[1:]
	}
	class.awaitResults(1)
	class.end()
	// A program that is stopped while it starts has no time to sweep up after its predecessor.
	for _, worker := range workers {
		w.await("the workers are up", func() bool { return w.stateOf(worker) == "ready" })
	}
	w.stop(workers...)
	w.stop(server)
	w.Logf("seed %d killed %v", *seed, killed)
	class.checkRecord(killed["sandbox"])
}
