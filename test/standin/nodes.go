package standin

import (
	"net/http"
	"slices"
	"strconv"
)

// Every disk is half full, and every shard copy has the same size.
const (
	diskBytes = 1 << 30
	copyBytes = 50 << 20
)

// selected returns the members that a list of node filters names. An empty list names all.
func (c *Cluster) selected(r request, filters string) []*node {
	wanted := list(filters)
	return slices.DeleteFunc(members(c.nodes), func(n *node) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(f string) bool {
			return f == "_all" || f == n.id || f == n.Name || (f == "_local" && n == r.to) || (f == "data:true" && n.Roles.Data())
		})
	})
}

func (c *Cluster) perNode(r request, content func(*writer, *node)) answer {
	return r.render(func(w *writer) {
		w.text("cluster_name", c.name)
		w.object("nodes", func() {
			for _, n := range c.selected(r, r.PathValue("nodes")) {
				w.object(n.id, func() {
					n.describe(w)
					content(w, n)
				})
			}
		})
	})
}

// nodeInfo has no more to say than the cluster state, because no node has settings in a file.
func (c *Cluster) nodeInfo(r request) answer { return c.perNode(r, func(*writer, *node) {}) }

func (c *Cluster) disks(r request) answer {
	return c.perNode(r, func(w *writer, _ *node) {
		w.object("fs", func() {
			w.object("total", func() {
				w.number("total_in_bytes", diskBytes)
				w.number("available_in_bytes", diskBytes/2)
			})
		})
	})
}

func (c *Cluster) stores(r request) answer {
	return c.perNode(r, func(w *writer, n *node) {
		store := func(copies int) { w.object("store", func() { w.number("size_in_bytes", copies*copyBytes) }) }
		w.object("indices", func() {
			store(c.routing.countOn(n))
			if r.FormValue("level") != "shards" {
				return
			}
			w.object("shards", func() {
				for index, name := range c.routing.names {
					shards := c.routing.of(index)
					if !slices.ContainsFunc(shards, n.holds) {
						continue
					}
					w.array(name, func() {
						for number, s := range shards {
							if n.holds(s) {
								w.object("", func() { w.object(strconv.Itoa(number), func() { store(1) }) })
							}
						}
					})
				}
			})
		})
	})
}

// holds counts a copy that is moving on both of its nodes.
func (n *node) holds(s shard) bool {
	return (s[0].node == n && s[0].state != unassigned) || (s[1].node == n && s[1].state != unassigned) || s[0].target == n || s[1].target == n
}

func (r *routing) countOn(n *node) (count int) {
	for _, s := range r.shards {
		if n.holds(s) {
			count++
		}
	}
	return count
}

// allocation answers _cat/allocation. Its numbers are strings, and the unassigned copies get a row whichever nodes are named.
func (c *Cluster) allocation(r request) answer {
	columns := list(r.FormValue("h"))
	if r.FormValue("format") != "json" || len(columns) == 0 || slices.ContainsFunc(columns, func(h string) bool { return h != "node" && h != "shards" }) {
		return c.unknown(r)
	}
	return answer{http.StatusOK, write(r.filter, true, func(w *writer) {
		row := func(name string, shards int) {
			values := map[string]string{"node": name, "shards": strconv.Itoa(shards)}
			w.object("", func() {
				for _, column := range columns {
					w.text(column, values[column])
				}
			})
		}
		for _, n := range c.selected(r, r.PathValue("nodes")) {
			if n.Roles.Data() {
				row(n.Name, c.routing.countOn(n))
			}
		}
		if count := c.routing.health().Unassigned; count > 0 {
			row("UNASSIGNED", count)
		}
	})}
}
