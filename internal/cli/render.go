package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	v1 "github.com/shardwright/shardwright/api/v1"
)

var (
	healthColours = map[v1.Health]colour{v1.HealthGreen: green, v1.HealthYellow: yellow, v1.HealthRed: red}
	phaseColours  = map[v1.Phase]colour{v1.PhaseReady: green, v1.PhaseStalled: red, v1.PhaseInvalid: red}
	changeVerbs   = map[v1.ChangeKind]string{
		v1.ChangeJoin: "joining", v1.ChangeLeave: "leaving", v1.ChangeRestart: "restarting", v1.ChangeDemote: "giving up its vote",
		v1.ChangeReplace: "being replaced",
	}
)

func orDash(text string) string { return cmp.Or(text, "-") }

func renderList(p *page, namespace string, views []clusterView) {
	if len(views) == 0 {
		p.line("There is no cluster in %s.", cmp.Or(namespace, "any namespace"))
		return
	}
	rows := [][]string{{"NAMESPACE", "NAME", "PHASE", "HEALTH", "VERSION", "NODES", "WAITING FOR"}}
	for _, v := range views {
		var waiting string
		if len(v.Waits) > 0 {
			waiting = v.Waits[0].Reason + ": " + v.Waits[0].Message
		}
		nodes := fmt.Sprintf("%d/%d", v.Members, v.Granted)
		rows = append(rows, []string{v.Namespace, v.Name, orDash(string(v.Phase)), string(v.Health), orDash(v.Version), nodes, waiting})
	}
	p.table(rows)
}

func (v clusterView) render(p *page) {
	p.line("Cluster:  %s", p.paint(bold, v.Namespace+"/"+v.Name))
	p.line("Phase:    %s", p.paint(cmp.Or(phaseColours[v.Phase], yellow), orDash(string(v.Phase))))
	p.line("Health:   %s, with %d of %d nodes", p.paint(healthColours[v.Health], string(v.Health)), v.Members, v.Granted)
	p.line("Version:  %s", orDash(v.Version))
	p.line("Master:   %s", orDash(v.ElectedMaster))
	p.line("UUID:     %s", orDash(v.ClusterUUID))
	if !v.Current {
		p.line("\n%s", p.paint(yellow, "The operator has not seen the latest spec yet. If this lasts, check that it is running."))
	}
	v.renderNodes(p)
	renderPods(p, v.Pods)
	v.renderAwareness(p)
	renderBackups(p, v.Snapshots)
	renderProgress(p, v.Progress)
	problems, waits := v.toldOnce()
	if len(problems) > 0 {
		p.line("\nProblems:")
		for _, problem := range problems {
			p.line("  %s: %s", p.paint(red, problem.Reason), problem.Message)
		}
	}
	if len(waits) > 0 {
		p.line("\nWaiting for:")
		renderWaits(p, waits)
	}
	v.renderRollout(p)
}

func (v clusterView) renderLiveError(p *page) {
	if v.LiveError != "" {
		p.line("Disk use and shards could not be read: %s", v.LiveError)
	}
}

func (v clusterView) renderRollout(p *page) {
	if v.Rollout == (v1.RolloutStatus{}) {
		return
	}
	p.line("")
	if at := v.Rollout.NextWindow; at != nil {
		p.line("Next window:   %s", upcoming(at.Time))
	}
	if at := v.Rollout.SoakEnds; at != nil {
		p.line("Soak ends:     %s", upcoming(at.Time))
	}
	if v.Rollout.Approve != "" {
		purpose := "To approve:  "
		if _, failed := failedTrial(v.Waits); failed {
			purpose = "To try again:"
		}
		p.line("%s  kubectl es approve -n %s %s", purpose, v.Namespace, v.Name)
	}
}

// upcoming gives a time in UTC, and how far off it is if it lies ahead.
func upcoming(at time.Time) string {
	text := at.UTC().Format("Mon 2006-01-02 15:04:05 MST")
	if left := time.Until(at); left > 0 {
		text += ", in " + duration.HumanDuration(left)
	}
	return text
}

func (v clusterView) renderNodes(p *page) {
	var attributes []string
	for _, a := range v.Awareness {
		if !slices.Contains(attributes, a.Attribute) {
			attributes = append(attributes, a.Attribute)
		}
	}
	header := []string{"SET", "NODE", "VERSION"}
	for _, attribute := range attributes {
		header = append(header, strings.ToUpper(attribute))
	}
	measured := slices.ContainsFunc(v.Sets, func(set setView) bool {
		return slices.ContainsFunc(set.Nodes, func(n nodeView) bool { return n.Disk != nil || n.Shards != nil })
	})
	if measured {
		header = append(header, "DISK", "SHARDS")
	}
	rows := [][]string{append(header, "STATE")}
	for _, set := range v.Sets {
		for _, n := range set.Nodes {
			row := []string{orDash(set.Name), n.Name, orDash(n.Version)}
			for _, attribute := range attributes {
				row = append(row, orDash(n.Attributes[attribute]))
			}
			if measured {
				row = append(row, diskCell(n.Disk), countCell(n.Shards))
			}
			rows = append(rows, append(row, v.stateOf(n)))
		}
	}
	if len(rows) > 1 {
		p.line("")
		p.table(rows)
	}
}

func diskCell(disk *diskView) string {
	if disk == nil {
		return "-"
	}
	return fmt.Sprintf("%d%% of %s", disk.UsedBytes*100/disk.TotalBytes, size(disk.TotalBytes))
}

func countCell(count *int) string {
	if count == nil {
		return "-"
	}
	return fmt.Sprint(*count)
}

func (v clusterView) stateOf(n nodeView) string {
	state := "member"
	switch {
	case n.Name == v.ElectedMaster:
		state = "elected master"
	case !n.Member && v.Health == v1.HealthUnknown:
		state = "unknown"
	case !n.Member:
		state = "absent"
	}
	if n.Outdated {
		state += ", outdated"
	}
	if change := n.Change; change != nil {
		state += ", " + describeChange(change) + " for " + duration.ShortHumanDuration(max(0, time.Since(change.Since.Time)))
	}
	return state
}

// describeChange completes the sentence "The node is ...".
func describeChange(change *v1.Change) string {
	text := cmp.Or(changeVerbs[change.Kind], string(change.Kind))
	if change.Stage != "" {
		text += " (" + strings.ToLower(string(change.Stage)) + ")"
	}
	return text
}

func (v clusterView) renderAwareness(p *page) {
	if len(v.Awareness) == 0 {
		return
	}
	rows := [][]string{{"ATTRIBUTE", "VALUE", "NODES", "MASTERS"}}
	for _, a := range v.Awareness {
		rows = append(rows, []string{a.Attribute, a.Value, fmt.Sprint(a.Nodes), fmt.Sprint(a.Masters)})
	}
	p.line("")
	p.table(rows)
}

func renderProgress(p *page, progress *v1.Progress) {
	if progress == nil || progress.TotalNodes <= 0 {
		return
	}
	p.line("\n%s %d of %d nodes are as the spec wants", p.bar(float64(progress.SettledNodes)/float64(progress.TotalNodes)), progress.SettledNodes, progress.TotalNodes)
	if progress.ShardsLeft > 0 {
		p.line("Shards left to drain: %d (%s)", progress.ShardsLeft, size(progress.BytesLeft))
	}
}

func renderWaits(p *page, waits []v1.Wait) {
	for _, wait := range waits {
		if wait.Stalls() {
			p.line("  %s: %s", p.paint(red, wait.Reason), wait.Message)
			p.line("    %s %s", p.paint(bold, "Remedy:"), wait.Remedy)
		} else {
			p.line("  %s: %s", p.paint(yellow, wait.Reason), wait.Message)
		}
	}
}

func size(bytes int64) string {
	amount, units := float64(bytes)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for amount >= 1024 && len(units) > 1 {
		amount, units = amount/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %s", amount, units[0])
}
