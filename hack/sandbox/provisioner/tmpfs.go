package main

import (
	"fmt"
	"os/exec"
)

// mountSized mounts a tmpfs of a size on a directory, unless an earlier attempt has. A tmpfs needs no device
// and ends with the sandbox's mount namespaces, so nothing of it can be left behind on the machine.
func mountSized(path string, bytes int64) error {
	if mounted(path) {
		return resize(path, bytes)
	}
	return command("mount", "--types", "tmpfs", "--options", fmt.Sprintf("mode=0755,size=%d", bytes), "tmpfs", path)
}

// resize changes the size of a volume's tmpfs, which the pods that use it see at once. A plain directory has no size.
func resize(path string, bytes int64) error {
	if !mounted(path) {
		return nil
	}
	return command("mount", "--options", fmt.Sprintf("remount,size=%d", bytes), path)
}

// unmount removes a volume's tmpfs, if it has one.
func unmount(path string) error {
	if !mounted(path) {
		return nil
	}
	return command("umount", path)
}

func mounted(path string) bool { return command("mountpoint", "--quiet", path) == nil }

func command(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w: %s", name, args, err, out)
	}
	return nil
}
