// Package cli holds the commands of kubectl es. They talk to Kubernetes. The commands api, diagnose, snapshots and status
// also ask Elasticsearch, through a port-forward.
package cli

import (
	"github.com/spf13/cobra"
)

// New returns the root command.
func New(version string) *cobra.Command {
	root := &cobra.Command{
		Use:          "kubectl-es",
		Short:        "See, check and steer Elasticsearch clusters that Shardwright runs",
		Version:      version,
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl es"},
		SilenceUsage: true,
	}
	root.SetErrPrefix("error:")
	k := newKube(root)
	root.AddCommand(
		newStatus(k),
		newAPI(k),
		newDiagnose(k),
		newPlan(k),
		newValidate(),
		newConvert(),
		newRestart(k),
		newReplace(k),
		newPause(k),
		newResume(k),
		newApprove(k),
		newSnapshot(k),
		newSnapshots(k),
		newRestore(k),
	)
	return root
}
