package grader

import (
	"sparkler/vmm"
	"sparkler/vmm/session"
)

// warmed returns cmd with all its language's fast paths.
func (b *build) warmed(cmd vmm.Command) vmm.Command { return b.hastened(b.withStandby(cmd)) }

// withStandby returns cmd with the standby that its language has for it, if any.
func (b *build) withStandby(cmd vmm.Command) vmm.Command {
	if !b.cold && b.language != nil && b.language.standby != nil {
		cmd.Warm, cmd.Message = b.language.standby(b, cmd)
	}
	return cmd
}

// expect notes that b will be compiled and then started by cmd, so that its
// sandbox can be one in which their standbys wait.
func (b *build) expect(cmd vmm.Command) {
	b.expected = b.withStandby(cmd).Warm
	if b.compile != nil {
		b.expected = b.withStandby(b.compileCommand()).Warm + b.expected
	}
}

// leave ends b's use of a session, where the same standbys then wait for the next Run.
func (b *build) leave(use *session.Use) {
	if b.expected != "" {
		use.KeepWarm(b.expected)
	}
	use.Done()
}
