package standin

import (
	"slices"
	"strconv"
)

// stateQuery is what a request for the cluster state selects.
type stateQuery struct{ metrics, patterns []string }

func (q stateQuery) has(metric string) bool {
	return len(q.metrics) == 0 || slices.Contains(q.metrics, "_all") || slices.Contains(q.metrics, metric)
}

func (q stateQuery) selects(index string) bool {
	return len(q.patterns) == 0 || slices.ContainsFunc(q.patterns, func(p string) bool { return p == "_all" || matches(p, index) })
}

func stateQueryOf(r request) stateQuery {
	return stateQuery{list(r.PathValue("metrics")), list(r.PathValue("indices"))}
}

func (c *Cluster) state(r request) answer {
	q, led := stateQueryOf(r), c.leads(r.to)
	if !led && r.FormValue("local") != "true" {
		return noMaster
	}
	// The names differ only in their numbers, so the first stands for all in the counts.
	anyIndex := len(c.routing.names) > 0 && q.selects(c.routing.names[0])
	if anyIndex && q.has("routing_table") {
		c.meter.routingRead()
	}
	if anyIndex && q.has("metadata") {
		c.meter.add(Traffic{MetadataReads: 1})
	}
	key := strconv.FormatBool(led) + r.RequestURI
	if known, ok := c.rendered[key]; ok {
		return known
	}
	if c.rendered == nil {
		c.rendered = map[string]answer{}
	}
	c.rendered[key] = r.render(func(w *writer) { c.writeState(w, q, led) })
	return c.rendered[key]
}

func (c *Cluster) writeState(w *writer, q stateQuery, led bool) {
	w.text("cluster_name", c.name)
	if len(c.voters) == 0 {
		w.text("cluster_uuid", "_na_")
	} else {
		w.text("cluster_uuid", c.uuid)
	}
	if q.has("version") {
		w.number("version", c.version)
		w.text("state_uuid", identifier(c.uuid, c.version))
	}
	if q.has("master_node") && led {
		w.id("master_node", c.elected)
	} else if q.has("master_node") {
		w.id("master_node", nil)
	}
	if q.has("blocks") {
		w.object("blocks", func() {})
	}
	if q.has("nodes") {
		w.object("nodes", func() {
			for _, n := range members(c.nodes) {
				w.object(n.id, func() { n.describe(w) })
			}
		})
	}
	if q.has("metadata") {
		w.object("metadata", func() { c.writeMetadata(w, q) })
	}
	if q.has("routing_table") {
		w.object("routing_table", func() { c.writeIndices(w, q, func(index int) { c.writeRouting(w, index) }) })
	}
	if q.has("customs") {
		w.object("snapshots", func() { w.items("snapshots", nil) })
		w.object("restore", func() { w.items("snapshots", nil) })
	}
}

func (n *node) describe(w *writer) {
	w.text("name", n.Name)
	w.texts("attributes", n.Attributes)
	w.items("roles", n.Roles)
	w.text("version", Version)
}

// writeMetadata leaves out the settings and mappings of indices.
func (c *Cluster) writeMetadata(w *writer, q stateQuery) {
	w.text("cluster_uuid", c.uuid)
	w.object("cluster_coordination", func() {
		var ids []string
		for _, n := range c.voters {
			ids = append(ids, n.id)
		}
		w.number("term", 1)
		w.items("last_committed_config", ids)
		w.items("last_accepted_config", ids)
		w.array("voting_config_exclusions", func() {
			for _, e := range c.votingExclusions {
				w.texts("", map[string]string{"node_id": e.id, "node_name": e.name})
			}
		})
	})
	c.writeIndices(w, q, func(int) { w.text("state", "open") })
}

func (c *Cluster) writeIndices(w *writer, q stateQuery, content func(index int)) {
	w.object("indices", func() {
		for i, name := range c.routing.names {
			if q.selects(name) {
				w.object(name, func() { content(i) })
			}
		}
	})
}

func (c *Cluster) writeRouting(w *writer, index int) {
	w.object("shards", func() {
		for number, s := range c.routing.of(index) {
			w.array(strconv.Itoa(number), func() {
				for position, held := range s {
					w.object("", func() { held.describe(w, c.routing.names[index], number, position == 0) })
				}
			})
		}
	})
}

func (s shardCopy) describe(w *writer, index string, number int, primary bool) {
	w.text("state", s.state.String())
	w.flag("primary", primary)
	if s.state == unassigned {
		w.id("node", nil)
	} else {
		w.id("node", s.node)
	}
	w.id("relocating_node", s.target)
	w.number("shard", number)
	w.text("index", index)
	if s.state != unassigned {
		w.object("allocation_id", func() { w.text("id", identifier(index, number, s.node.id)) })
	}
	if s.active() {
		return
	}
	source, reason := "EXISTING_STORE", "NODE_LEFT"
	if s.failed {
		reason = "ALLOCATION_FAILED"
	} else if s.node == nil {
		source, reason = "EMPTY_STORE", "INDEX_CREATED"
	}
	if !primary {
		source = "PEER"
	}
	w.object("recovery_source", func() { w.text("type", source) })
	w.object("unassigned_info", func() {
		w.text("reason", reason)
		w.flag("delayed", !primary && s.delayed())
	})
}
