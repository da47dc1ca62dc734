package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// unassignedRemedies says what to do about each obstacle, where that is not the same as for a drain.
var unassignedRemedies = map[string]string{
	esstate.NoValidCopy:   "Bring back the volume that held it. If that is lost or damaged, restore the index from a snapshot, or delete it",
	esstate.NoDataNode:    "Add a data node",
	"same_shard":          "Add data nodes, or lower the index's number_of_replicas",
	"awareness":           "Run data nodes with every value of the awareness attribute, or lower the index's number_of_replicas",
	"data_tier":           "Add a node to the tier that the index asks for, or change its _tier_preference",
	"shards_limit":        "Raise total_shards_per_node, or add data nodes",
	"restore_in_progress": "Remove what made the restore fail, then delete the index and restore it again",
}

// Shards says why health is yellow or red. The reason is HealthRed, HealthYellow, or Recovering for replicas
// that need nobody's help. The remedy is advice: it does not make the cluster stall.
//
// rolling is whether the operator is restarting nodes itself, which makes yellow health routine.
func Shards(c *model.Cluster, rolling bool) v1.Wait {
	if c.ES.Health == v1.HealthRed {
		return v1.Wait{Reason: v1.ReasonHealthRed, Message: describeInactive(c), Remedy: unassignedRemedy(c)}
	}
	if rolling || settings.ReallocationDelayed(c.ES) {
		return v1.Wait{Reason: v1.ReasonRecovering, Message: countInactive(c) + ", as is usual while nodes restart"}
	}
	if remedy := unassignedRemedy(c); remedy != "" {
		return v1.Wait{Reason: v1.ReasonHealthYellow, Message: describeInactive(c), Remedy: remedy}
	}
	return v1.Wait{Reason: v1.ReasonRecovering, Message: describeInactive(c)}
}

// redHealth needs a person if Elasticsearch cannot place a primary although every node is there.
// While one is missing, the wait for that node says what to do.
func redHealth(c *model.Cluster) *model.Hold {
	hold := model.Wait(v1.ReasonHealthRed, "%s", describeInactive(c))
	if remedy := unassignedRemedy(c); remedy != "" && c.ES.Inactive.Why.Shard.Primary && !c.Any(absentDataNode) {
		return hold.Need(model.Primary, "%s", remedy)
	}
	return hold
}

func absentDataNode(n *model.Node) bool { return n.Granted() && n.Data() && !n.Joined() }

// unassignedRemedy is empty unless Elasticsearch has named an obstacle.
func unassignedRemedy(c *model.Cluster) string {
	why := c.ES.Inactive.Why
	if why == nil || why.Obstacle == "" {
		return ""
	}
	remedy := cmp.Or(unassignedRemedies[why.Obstacle], deciderRemedy(c, why.Obstacle), seeExplain)
	if absent := c.Filter(absentDataNode); len(absent) > 0 {
		return fmt.Sprintf("First get %s back into the cluster. If that is not enough: %s", model.BriefNames(absent), strings.ToLower(remedy[:1])+remedy[1:])
	}
	return remedy
}

// describeInactive counts the copies that are not active, and says what keeps one of them so.
func describeInactive(c *model.Cluster) string {
	text := countInactive(c)
	if why := c.ES.Inactive.Why; why != nil {
		return fmt.Sprintf("%s. %s is unassigned: %s", text, copyName(why.Shard), strings.TrimRight(why.Explanation, ". "))
	}
	if c.RoutingKnown() {
		shards := c.ES.Routing.Shards
		if i := slices.IndexFunc(shards, inactivePrimary); i >= 0 {
			return fmt.Sprintf("%s. %s is %s", text, copyName(shards[i]), shards[i].State)
		}
	}
	return text
}

func inactivePrimary(s esstate.Shard) bool { return s.Primary && !s.Active() }

func countInactive(c *model.Cluster) string {
	var primaries int
	if c.RoutingKnown() && c.ES.Health == v1.HealthRed {
		for _, shard := range c.ES.Routing.Shards {
			if inactivePrimary(shard) {
				primaries++
			}
		}
	}
	var copies []string
	if count := c.ES.Inactive.Unassigned; count > 0 {
		copies = append(copies, counted(count, "shard copy is", "shard copies are")+" unassigned")
	}
	if count := c.ES.Inactive.Initializing; count > 0 {
		copies = append(copies, counted(count, "shard copy is", "shard copies are")+" recovering")
	}
	text := strings.Join(copies, " and ")
	if primaries > 0 {
		if text != "" {
			text = "; in all, " + text
		}
		text = counted(primaries, "primary shard is", "primary shards are") + " not active" + text
	}
	return fmt.Sprintf("health is %s: %s", c.ES.Health, cmp.Or(text, "some shard is not active"))
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprint(count, " ", many)
}

func copyName(s esstate.Shard) string {
	if s.Primary {
		return "The primary of " + s.String()
	}
	return "A replica of " + s.String()
}
