package plantest

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Replacing has a user ask for a node's replacement, and takes that to a stage. From the stage Deleting on, its claim is deleted.
func (f *Fixture) Replacing(node string, stage v1.Stage) *Fixture {
	claim := f.Open(v1.ChangeReplace, node).claim(node)
	change := &f.Ledger.Changes[len(f.Ledger.Changes)-1]
	claim.ReplacementRequested, change.Stage = true, stage
	if stage == v1.StageDeleting {
		claim.Terminating, change.EmptyClaims = true, []types.UID{claim.UID}
	}
	return f
}

// RemoveClaim has a node's data claim be gone.
func (f *Fixture) RemoveClaim(node string) *Fixture {
	f.Claims = slices.DeleteFunc(f.Claims, func(c model.Claim) bool { return c.Node == Name(node) })
	return f
}

// Strand keeps a node's pod from the one host that has its volume. With lost, that host no longer exists.
func (f *Fixture) Strand(node string, lost bool) *Fixture {
	f.Pending(node).pod(node).Problem = model.Wait(v1.ReasonUnschedulable, "pod %s cannot be scheduled", Name(node))
	f.claim(node).Tie = model.Tie{Place: "the host worker-1", Lost: lost}
	return f
}

// Disk says what a node reports of its disk.
func (f *Fixture) Disk(node string, total, percent int64, passed esstate.Watermark) *Fixture {
	if f.ES.Disks == nil {
		f.ES.Disks = map[string]esstate.Disk{}
	}
	f.ES.Disks[Name(node)] = esstate.Disk{Total: total, Available: total * (100 - percent) / 100, Passed: passed}
	return f
}
