package standin

import (
	"net/http"
	"slices"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

const maxVotingExclusions = 10

type votingExclusion struct{ id, name string }

// elect brings the voting configuration and the elected master up to date. Without a quorum, nobody is elected.
func (c *Cluster) elect() {
	if len(c.voters) > 0 && 2*len(members(c.voters)) <= len(c.voters) {
		c.elected = nil
		return
	}
	retired := func(n *node) bool {
		return !n.Roles.Master() || slices.ContainsFunc(c.votingExclusions, func(e votingExclusion) bool { return e.id == n.id || e.name == n.Name })
	}
	live := slices.DeleteFunc(members(c.nodes), retired)
	if i := slices.Index(live, c.elected); i > 0 {
		live[0], live[i] = live[i], live[0]
	}
	if len(live) > 0 {
		staying := slices.DeleteFunc(slices.Clone(c.voters), retired)
		size := len(live) - 1 + len(live)%2
		// A configuration of three does not shrink just because nodes are away.
		if len(staying) >= 3 {
			size = max(size, 3)
		}
		c.voters = append(live, slices.DeleteFunc(staying, func(n *node) bool { return n.member })...)[:size]
	}
	if len(c.voters) > 0 {
		c.elected = members(c.voters)[0]
	}
}

func members(nodes []*node) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !n.member })
}

func (c *Cluster) excludeVoters(r request) answer {
	exclusions := slices.Clone(c.votingExclusions)
	add := func(e votingExclusion) {
		if n := c.find(func(n *node) bool { return n.member && (n.id == e.id || n.Name == e.name) }); n != nil {
			e = votingExclusion{n.id, n.Name}
		}
		if !slices.Contains(exclusions, e) {
			exclusions = append(exclusions, e)
		}
	}
	for _, name := range list(r.FormValue("node_names")) {
		add(votingExclusion{esstate.Absent, name})
	}
	for _, id := range list(r.FormValue("node_ids")) {
		add(votingExclusion{id, esstate.Absent})
	}
	if len(exclusions) > maxVotingExclusions {
		return refusal(http.StatusBadRequest, illegalArgument, "add voting config exclusions request would exceed the maximum")
	}
	return c.setVotingExclusions(exclusions)
}

func (c *Cluster) clearVotingExclusions(request) answer { return c.setVotingExclusions(nil) }

func (c *Cluster) setVotingExclusions(exclusions []votingExclusion) answer {
	if !slices.Equal(exclusions, c.votingExclusions) {
		c.votingExclusions = exclusions
		c.elect()
		c.changed()
	}
	return answer{status: http.StatusOK}
}
