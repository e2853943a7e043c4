package jail

// CgroupDirs lists the folders of the back end's own cgroup.
func (b *Backend) CgroupDirs() (dirs []string) {
	if b.cgroups != nil {
		for _, dir := range b.cgroups.Dirs {
			dirs = append(dirs, dir.Name())
		}
	}
	return dirs
}
