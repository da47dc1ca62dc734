package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/controllers/nodeset"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// noteRecord traces what a decision changed in the ledger.
func (w *world) noteRecord(before, after *object) {
	if w.trace == nil {
		return
	}
	old, next := describeLedger(before), describeLedger(after)
	var words []string
	for _, key := range slices.Sorted(maps.Keys(old)) {
		if _, kept := next[key]; !kept {
			words = append(words, key+" is closed")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(next)) {
		if value, had := old[key]; !had || value != next[key] {
			words = append(words, strings.TrimSpace(key+" "+next[key]))
		}
	}
	w.note("DECIDES", strings.Join(words, "; "))
}

func describeLedger(o *object) map[string]string {
	facts := map[string]string{}
	if o.ledger == nil {
		return facts
	}
	for _, set := range o.ledger.Sets {
		facts["set "+set.Name] = describeGrant(&set.Grant)
		if set.Storage != (v1.SetStorage{}) {
			facts["storage of "+set.Name] = fmt.Sprintf("%+v", set.Storage)
		}
		if set.Trial != nil {
			facts["trial of "+set.Name] = describeTrial(&set)
		}
	}
	for _, attempt := range o.ledger.UpgradeAttempts {
		facts["attempt of "+attempt.Node] = attempt.Version
	}
	for _, change := range o.ledger.Changes {
		facts[string(change.Kind)+" of "+change.Node] = string(change.Stage)
	}
	for _, absence := range o.ledger.Absences {
		facts["absence of "+absence.Node] = ""
	}
	facts["discovery"] = describeDiscovery(o.ledger.Discovery)
	if o.ledger.HighestVersion != "" {
		facts["highest version"] = o.ledger.HighestVersion
	}
	for fact, holds := range map[string]bool{
		"the cluster is formed": o.clusterUUID != "", "zen1": o.ledger.Zen1,
		"starting over": o.ledger.StartingOver, "masterless": o.ledger.MasterlessSince != nil,
		"held by snapshots": o.ledger.HeldBySnapshotsSince != nil, "approved": o.ledger.Approved != "",
	} {
		if holds {
			facts[fact] = ""
		}
	}
	return facts
}

func describeTrial(set *v1.SetGrant) string {
	var words []string
	for _, n := range set.Trial.Nodes {
		words = append(words, strings.TrimSpace("on "+n.Name+" "+n.WasDown))
	}
	if set.Trial.Canary != nil {
		words = append(words, "soaks on "+set.Trial.Canary.Node)
	}
	if set.Trial.Failure != nil {
		words = append(words, "has failed")
	}
	if kept := set.LastGood; kept != nil && kept.HandingOver {
		words = append(words, "is handed over")
	} else if kept != nil {
		words = append(words, "keeps "+kept.Revision)
	}
	return strings.Join(words, ", ")
}

func describeGrant(g *v1.Grant) string {
	text := fmt.Sprintf("%d x %s", g.Size, g.Revision)
	if gib := claimBytes(g.Claims) >> 30; gib > 1 {
		text += fmt.Sprintf(" with %dGi", gib)
	}
	if len(g.OutdatedClaims) > 0 {
		text += fmt.Sprintf(" of class %s, for %d outdated claims", classOf(g.Claims), len(g.OutdatedClaims))
	}
	return text
}

func describeDiscovery(d v1.Discovery) string {
	var words []string
	if len(d.InitialMasters) > 0 {
		words = append(words, fmt.Sprint("bootstraps from ", d.InitialMasters))
	}
	if d.MinimumMasters > 0 {
		words = append(words, fmt.Sprint("has minimum ", d.MinimumMasters))
	}
	if d.SoleMaster != "" {
		words = append(words, "with sole master "+d.SoleMaster)
	}
	if words == nil {
		return "is empty"
	}
	return strings.Join(words, " ")
}

func (w *world) noteStep(step model.Step) {
	if w.trace != nil {
		w.note("operator", describeStep(step))
	}
}

func describeStep(step model.Step) string {
	switch step := step.(type) {
	case model.WriteDiscovery:
		return "writes that discovery " + describeDiscovery(step.Discovery)
	case model.WriteNodeSet:
		return fmt.Sprintf("writes NodeSet %s: %s", step.Grant.Name, describeGrant(&step.Grant.Grant))
	case model.RemoveSet:
		return "removes set " + step.Set
	case model.WritePDBs:
		b := step.PDBs
		text := fmt.Sprintf("writes PDBs: %d of %v and %d of the rest", b.DatalessMin, b.DatalessSets, b.DefaultMin)
		if (b.DefaultEvictsUnready && b.DefaultMin > 0) || (b.DatalessEvictsUnready && b.DatalessMin > 0) {
			text += "; unready pods may go"
		}
		return text
	case model.DeletePod:
		return "deletes pod " + step.Name
	case model.StampClaim:
		return fmt.Sprintf("stamps %s: %v", step.Name, step.Stamp)
	case model.GrowClaim:
		return fmt.Sprintf("grows %s to %gGi", step.Name, float64(step.Bytes)/(1<<30))
	case model.EditClaim:
		return "edits " + step.Name
	case model.DeleteClaim:
		return "deletes " + step.Name
	case model.PutSettings:
		return "sets" + describeSettings("", step.Change.Persistent) + describeSettings("transient:", step.Change.Transient)
	case model.ExcludeVoters:
		return fmt.Sprint("excludes from voting ", slices.Concat(step.Names, step.IDs))
	case model.ClearVotingExclusions:
		return "clears the voting exclusions"
	default:
		return "flushes"
	}
}

func describeSettings(prefix string, settings map[string]*string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value := "null"
		if settings[key] != nil {
			value = *settings[key]
		}
		text += " " + prefix + strings.TrimPrefix(strings.TrimPrefix(key, "cluster."), "routing.") + "=" + value
	}
	return text
}

func (w *world) noteSetWrite(write setWrite) {
	if w.trace != nil {
		verb := map[nodeset.Action]string{nodeset.Create: "creates", nodeset.Update: "updates", nodeset.Recreate: "deletes, to recreate,"}
		w.note("nodeset", verb[write.action], "StatefulSet", write.set+":", describeGrant(write.grant))
	}
}

// noteOutcome traces a pass's notices, and those of its waits that are new.
func (w *world) noteOutcome(outcome orchestrate.Outcome) {
	if w.trace == nil {
		return
	}
	for _, notice := range outcome.Plan.Notices {
		w.note("announces", notice.Reason+":", notice.Message)
	}
	for _, wait := range outcome.Plan.Waits {
		switch {
		case slices.Contains(w.outcome.Plan.Waits, wait):
		case wait.Stalls():
			w.note("STALLS", wait.Reason+":", wait.String())
		default:
			w.note("waits", wait.Reason+":", wait.Message)
		}
	}
}
