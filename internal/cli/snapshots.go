package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

func newSnapshots(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "snapshots NAME",
		Short:             "List the snapshots that a cluster's repository holds, whoever took them",
		Example:           "  kubectl es snapshots logs\n  kubectl es snapshots logs --repository offsite -o json",
		Args:              cobra.MatchAll(oneCluster, noEmptyFlags("repository", loginFlag)),
		ValidArgsFunction: k.completeCluster,
	}
	output, flag, loginSecret := bindFormat(cmd, "text"), bindRepository(k, cmd, false), bindLogin(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, es, err := k.cluster(cmd, args[0])
		if err != nil {
			return err
		}
		repository, err := flag.choose(es)
		if err != nil {
			return err
		}
		session, hangUp, err := c.openSession(cmd.Context(), es, *loginSecret)
		if err != nil {
			return err
		}
		defer hangUp()
		stored, err := session.Snapshots(cmd.Context(), repository)
		if refusal, ok := esclient.AsRefusal(err); ok {
			return fmt.Errorf("%s cannot list %q: %s. kubectl es status %s shows the repository's state", es.Name, repository, printable(refusal.Reason), es.Name)
		}
		if err != nil {
			return err
		}
		views := make([]snapshotView, len(stored))
		for i := range stored {
			views[i] = viewOfSnapshot(&stored[i])
		}
		return output.print(cmd.OutOrStdout(), views, func(p *page) { renderSnapshots(p, repository, views) })
	}
	return cmd
}

// snapshotView is one item of the output of -o json.
type snapshotView struct {
	Name         string      `json:"name"`
	State        string      `json:"state"`
	Version      string      `json:"version,omitempty"`
	StartTime    metav1.Time `json:"startTime,omitzero"`
	EndTime      metav1.Time `json:"endTime,omitzero"`
	Shards       int32       `json:"shards"`
	FailedShards int32       `json:"failedShards"`
}

func viewOfSnapshot(s *esstate.StoredSnapshot) snapshotView {
	view := snapshotView{Name: s.Name, State: s.State, StartTime: metav1.NewTime(s.Start), Shards: s.Shards, FailedShards: s.FailedShards}
	if !s.Version.IsZero() {
		view.Version = s.Version.String()
	}
	if s.State != esstate.SnapshotRunning {
		view.EndTime = metav1.NewTime(s.End)
	}
	return view
}

func renderSnapshots(p *page, repository string, views []snapshotView) {
	if len(views) == 0 {
		p.line("There is no snapshot in %s.", repository)
		return
	}
	rows := [][]string{{"SNAPSHOT", "STATE", "STARTED", "TOOK", "SHARDS", "VERSION"}}
	for _, v := range views {
		took, shards := "-", "-"
		if !v.EndTime.IsZero() {
			took = duration.HumanDuration(max(0, v.EndTime.Sub(v.StartTime.Time).Round(time.Second)))
			shards = fmt.Sprintf("%d/%d", v.Shards-v.FailedShards, v.Shards)
		}
		rows = append(rows, []string{v.Name, orDash(v.State), moment(&v.StartTime), took, shards, orDash(v.Version)})
	}
	p.table(rows)
}
