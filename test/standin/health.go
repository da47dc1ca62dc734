package standin

import v1 "github.com/shardwright/shardwright/api/v1"

// Health is the summary of the routing table.
type Health struct {
	Status                                                           v1.Health
	Primaries, Active, Relocating, Initializing, Unassigned, Delayed int
}

// Health counts the shard copies by state.
func (c *Cluster) Health() Health {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.routing.health()
}

func (r *routing) health() Health {
	h := Health{Status: v1.HealthGreen}
	var byState [relocating + 1]int
	for i := range r.shards {
		s := &r.shards[i]
		byState[s[0].state]++
		byState[s[1].state]++
		if s[0].active() {
			h.Primaries++
		}
		if s[1].delayed() {
			h.Delayed++
		}
	}
	h.Active, h.Relocating = byState[started]+byState[relocating], byState[relocating]
	h.Initializing, h.Unassigned = byState[initializing], byState[unassigned]
	if h.Primaries < len(r.shards) {
		h.Status = v1.HealthRed
	} else if h.Initializing+h.Unassigned > 0 {
		h.Status = v1.HealthYellow
	}
	return h
}

func (c *Cluster) health(r request) answer {
	h := c.routing.health()
	return r.render(func(w *writer) {
		w.text("cluster_name", c.name)
		w.text("status", string(h.Status))
		w.flag("timed_out", false)
		w.number("number_of_nodes", len(members(c.nodes)))
		w.number("number_of_data_nodes", len(c.selected(r, "data:true")))
		w.number("active_primary_shards", h.Primaries)
		w.number("active_shards", h.Active)
		w.number("relocating_shards", h.Relocating)
		w.number("initializing_shards", h.Initializing)
		w.number("unassigned_shards", h.Unassigned)
		w.number("delayed_unassigned_shards", h.Delayed)
		w.number("number_of_pending_tasks", 0)
		w.number("number_of_in_flight_fetch", 0)
		w.number("task_max_waiting_in_queue_millis", 0)
		w.number("active_shards_percent_as_number", 100*(h.Active+1)/(h.Active+h.Initializing+h.Unassigned+1))
	})
}

func (c *Cluster) pendingTasks(r request) answer {
	return r.render(func(w *writer) { w.items("tasks", nil) })
}

func (c *Cluster) flush(r request) answer {
	active := c.routing.health().Active
	return r.render(func(w *writer) {
		w.object("_shards", func() {
			w.number("total", len(shard{})*len(c.routing.shards))
			w.number("successful", active)
			w.number("failed", 0)
		})
	})
}
