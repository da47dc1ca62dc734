package standin

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

var explanations = map[string]string{
	"filter":     "node matches cluster setting [cluster.routing.allocation.exclude] filters",
	"same_shard": "a copy of this shard is already allocated to this node",
	"awareness":  "there are too many copies of the shard allocated to nodes with attribute [" + ZoneAttribute + "]",
	"enable":     "replica allocations are forbidden due to cluster setting [" + SettingEnable + "]",
	"max_retry":  "shard has exceeded the maximum number of retries [5] on failed allocation attempts",
}

// explain answers for the copy that the body names or, without a body, for the first that is unassigned.
func (c *Cluster) explain(r request) answer {
	table := &c.routing
	if len(r.body) == 0 {
		for i := range table.shards {
			if position := slices.IndexFunc(table.shards[i][:], func(s shardCopy) bool { return s.state == unassigned }); position >= 0 {
				return c.explainCopy(r, i, position)
			}
		}
		return refusal(http.StatusBadRequest, illegalArgument, "There are no unassigned shards in this cluster.")
	}
	var asked struct {
		Index   string
		Shard   int
		Primary bool
	}
	if json.Unmarshal(r.body, &asked) != nil {
		return c.unknown(r)
	}
	index, position := slices.Index(table.names, asked.Index), 1
	if index < 0 || asked.Shard < 0 || asked.Shard >= table.ShardsPerIndex {
		return refusal(http.StatusNotFound, "shard_not_found_exception", "no such shard")
	}
	if asked.Primary {
		position = 0
	}
	return c.explainCopy(r, index*table.ShardsPerIndex+asked.Shard, position)
}

func (c *Cluster) explainCopy(r request, place, position int) answer {
	table := &c.routing
	s := &table.shards[place]
	held := s[position]
	decider := func(n *node) string {
		if held.failed {
			return "max_retry"
		} else if !table.enabled(position) {
			return "enable"
		}
		return objection(n, s, position)
	}
	others := slices.DeleteFunc(c.selected(r, "data:true"), func(n *node) bool { return n == held.node && held.state != unassigned })
	verdict := yesOrNo(slices.ContainsFunc(others, func(n *node) bool { return decider(n) == "" }))
	return r.render(func(w *writer) {
		w.text("index", table.names[place/table.ShardsPerIndex])
		w.number("shard", place%table.ShardsPerIndex)
		w.flag("primary", position == 0)
		w.text("current_state", strings.ToLower(held.state.String()))
		switch {
		case held.delayed() && position == 0:
			w.text("can_allocate", "no_valid_shard_copy")
		case held.delayed() && verdict == "yes":
			w.text("can_allocate", "allocation_delayed")
		case held.state == unassigned:
			w.text("can_allocate", verdict)
		case held.state == started:
			w.text("can_remain_on_current_node", yesOrNo(!held.node.excluded))
			if held.node.excluded {
				w.text("can_move_to_other_node", verdict)
			}
		default:
			return
		}
		w.array("node_allocation_decisions", func() {
			for _, n := range others {
				w.object("", func() {
					w.text("node_name", n.Name)
					if name := decider(n); name != "" {
						w.array("deciders", func() {
							w.texts("", map[string]string{"decider": name, "decision": "NO", "explanation": explanations[name]})
						})
					}
				})
			}
		})
	})
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
