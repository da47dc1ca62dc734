package esclient

import (
	"slices"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// The cluster state lists running snapshots and restores among its "customs". Reading them there needs
// no right to any repository, and gives them for the same moment as the routing.
var snapshotPaths = []string{
	"snapshots.snapshots.repository", "snapshots.snapshots.snapshot", "snapshots.snapshots.state",
	"restore.snapshots.repository", "restore.snapshots.snapshot", "restore.snapshots.state",
}

// copying is that part of the cluster state.
type copying struct {
	Snapshots inProgress `json:"snapshots"`
	Restore   inProgress `json:"restore"`
}

type inProgress struct {
	Snapshots []struct {
		Repository string `json:"repository"`
		Snapshot   string `json:"snapshot"`
		State      string `json:"state"`
	} `json:"snapshots"`
}

// running lists the snapshots and restores that a restart could spoil. One that was aborted or has failed
// is lost already, and on old versions may stay listed until a node restarts.
func (s *copying) running() (running []esstate.Snapshot) {
	add := func(list inProgress, restore bool) {
		for _, entry := range list.Snapshots {
			if !slices.Contains([]string{"ABORTED", "FAILED", "FAILURE"}, entry.State) {
				running = append(running, esstate.Snapshot{Repository: oneLine(entry.Repository), Name: oneLine(entry.Snapshot), Restore: restore})
			}
		}
	}
	add(s.Snapshots, false)
	add(s.Restore, true)
	return running
}
