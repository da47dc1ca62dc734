package explain

import (
	"fmt"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// replacementHold speaks for a node that needs a new volume, and is nil for any other.
func replacementHold(c *model.Cluster, n *model.Node) *model.Hold {
	switch {
	case n.Staying() && n.VolumeGoesWithPod() && !n.Has(v1.ChangeReplace) && !n.DueForReplacement():
		return check.ClaimNotDeleted(n)
	case !n.Granted() || !n.HasPodProblem() || n.Pod.Terminating:
		return nil
	case n.VolumeLost() && n.Claim != nil:
		return volumeLost(c, n)
	case n.AwaitsNewVolumes() && n.HasLastingPodProblem() && n.Set.Desired != nil:
		return n.Pod.Problem.About(n.Name).Need(model.OtherWork, "%s", n.Pod.Problem.Remedy) // It needs a person only if its replacement is held.
	case n.Surplus() || n.TiedClaim() == nil || n.Claim == nil || (n.ReplacingAt(v1.StageRejoining) && !n.HasLastingPodProblem()):
		return nil // The scheduler may not have noticed yet that a replaced node has its new claim.
	}
	claim, hold := n.TiedClaim(), n.Pod.Problem.About(n.Name)
	hold.Message += fmt.Sprintf(". Its claim %s ties it to %s. %s", claim.Name, claim.Tie.Place, costOfReplacing(c, n))
	remedy := "Let the pod run there again, by uncordoning or repairing the host or by making room for what the pod asks" + orReplace(c, n)
	if hold.Needs != model.Person {
		hold.Message += ". " + remedy
		return hold
	}
	return hold.Need(model.Person, "%s", remedy)
}

func volumeLost(c *model.Cluster, n *model.Node) *model.Hold {
	claim := n.TiedClaim()
	cause := fmt.Sprintf("the volume of its claim %s no longer exists", claim.Name)
	if claim.Tie.Place != "" {
		cause = fmt.Sprintf("its claim %s is on %s, which no longer exists", claim.Name, claim.Tie.Place)
	}
	hold := model.Wait(v1.ReasonVolumeLost, "%s cannot start, because %s. %s", n.Name, cause, costOfReplacing(c, n)).About(n.Name)
	switch {
	case n.AwaitsNewVolumes() && c.ES != nil:
		return hold // whatever holds its replacement says so
	case awaitsReplacementAsLost(c, n):
		hold.Message += fmt.Sprintf(". The operator replaces it at %s, or now if you run kubectl es replace %s", c.ReplacedAsLostAt(n).UTC().Format(time.RFC3339), n.Name)
		return hold
	}
	need := model.Person
	if n.Surplus() || n.Extra() || n.ReplacementRequested() || c.Desired.ReplaceLostAfter != nil {
		need = model.OtherWork // It may yet leave or be replaced, once the other nodes are back.
	}
	return hold.Need(need, "Bring the volume back if you can%s", orReplace(c, n))
}

// awaitsReplacementAsLost reports whether only time stands between a lost node and its replacement.
func awaitsReplacementAsLost(c *model.Cluster, n *model.Node) bool {
	return c.Desired.AllowsChanges() && n.Granted() && !n.AwaitsNewVolumes() && !c.ReplacedAsLostAt(n).IsZero() && c.ES != nil && c.ES.Health != v1.HealthRed
}

// shardAtRisk is why a dead node's volume may hold the last copy of some shard, or nil.
func shardAtRisk(c *model.Cluster, n *model.Node) *model.Hold {
	if !n.Data() {
		return nil
	}
	return check.NoPrimaryMissing(c, n)
}

func costOfReplacing(c *model.Cluster, n *model.Node) string {
	if !c.RoutingKnown() {
		return "No elected master has said whether replacing it would lose a shard"
	}
	if risk := shardAtRisk(c, n); risk != nil {
		return "Replacing it may lose data: " + risk.Message
	}
	return "Replacing it would lose no shard"
}

// orReplace is the second half of a remedy.
func orReplace(c *model.Cluster, n *model.Node) string {
	switch {
	case c.RoutingFailure() != nil:
		return "" // The cluster's own wait says why nothing can be replaced.
	case !c.RoutingKnown():
		return ". A node can be replaced only while a master is elected"
	case shardAtRisk(c, n) != nil:
		return "; or restore or delete the index, and then run kubectl es replace " + n.Name
	}
	return "; or give the node a new, empty volume with kubectl es replace " + n.Name
}
