package jail

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"sparkler/vmm/cgroup"
	"sparkler/vmm/wire"
)

// jail is what one sandbox has on the host. Its mounts live in its namespaces,
// and its agent exits when the connection closes, so a crashed server leaves
// only empty cgroups.
type jail struct {
	root       wire.Jail
	user       int      // the programs' id, as they see it
	template   *os.File // keeps the template's folder from being swept
	agent      *exec.Cmd
	said       lastWords
	group      *cgroup.Group
	agentGroup *cgroup.Group // on v2, where only a leaf holds processes
}

func (j *jail) makeCgroup(parent *cgroup.Group, name string, uid int) (err error) {
	if j.group, err = parent.Child(name); err != nil {
		return err
	}
	j.group.HalveCPU()
	if err := j.group.Split(); err != nil {
		return err
	}
	if j.group.Layout.V2 {
		if j.agentGroup, err = j.group.Child("agent"); err != nil {
			return err
		}
	}
	if uid == os.Geteuid() {
		return nil
	}
	return j.group.Delegate(uid)
}

// destroy kills the agent, which takes its whole PID namespace along.
func (j *jail) destroy() (err error) {
	if j.agent != nil && j.agent.Process != nil {
		_ = j.agent.Process.Kill()
		_ = j.agent.Wait() // its status is always "killed" or an error that it has printed
	}
	_ = j.template.Close()
	for _, group := range []*cgroup.Group{j.agentGroup, j.group} {
		if group != nil {
			err = errors.Join(err, group.Remove())
		}
	}
	return err
}

func (j *jail) yield() {
	if j.group != nil {
		j.group.Yield()
	}
}

func (j *jail) memory() int64 {
	if j.group != nil {
		return j.group.Memory()
	}
	return privateMemory(strconv.Itoa(j.agent.Process.Pid))
}

// privateMemory adds up the resident memory of a process and its descendants,
// without the files that they share with others.
func privateMemory(pid string) (total int64) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	if fields := strings.Fields(string(statm)); len(fields) > 2 {
		resident, _ := strconv.ParseInt(fields[1], 10, 64)
		shared, _ := strconv.ParseInt(fields[2], 10, 64)
		total = (resident - shared) * int64(os.Getpagesize())
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += privateMemory(child)
		}
	}
	return total
}

// lastWords keeps the start of what an agent prints, which it does only as it fails.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	*w = append(*w, p[:min(len(p), 2048-len(*w))]...)
	return len(p), nil
}
