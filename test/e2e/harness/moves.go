//go:build e2e

package harness

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shardwright/shardwright/internal/plan/preview"
)

// Moves names the nodes that joined, left, restarted, and were replaced together with their volume.
// One that restarted twice is there twice. One that was added for a while has both joined and left.
type Moves struct{ Join, Leave, Restart, Replace []string }

func (m Moves) String() string {
	var parts []string
	for _, kind := range []struct {
		verb string
		pods []string
	}{{"join", m.Join}, {"leave", m.Leave}, {"restart", m.Restart}, {"replace", m.Replace}} {
		if len(kind.pods) > 0 {
			parts = append(parts, fmt.Sprint(kind.verb, " ", strings.Join(slices.Sorted(slices.Values(kind.pods)), ", ")))
		}
	}
	return strings.Join(parts, "; ")
}

func (m Moves) equal(other Moves) bool { return m.String() == other.String() }

// foreseenBy reports whether these moves are the plan's. A plan does not know where the shards are, so it cannot
// know whether a replacement will need an extra node. Such a node, which joins and leaves again, may be missing from it.
func (m Moves) foreseenBy(plan Moves) bool {
	for _, node := range m.Join {
		if len(plan.Replace) > 0 && slices.Contains(m.Leave, node) && !slices.Contains(plan.Join, node) {
			m.Join, m.Leave = withoutOne(m.Join, node), withoutOne(m.Leave, node)
		}
	}
	return m.equal(plan)
}

func forecastMoves(forecast preview.Forecast) Moves {
	var moves Moves
	for _, step := range forecast.Steps {
		switch step.Action {
		case preview.ActionJoin:
			for _, node := range step.Nodes {
				// To a watcher of pods, a node that leaves and joins again has restarted.
				if slices.Contains(moves.Leave, node) {
					moves.Leave, moves.Restart = withoutOne(moves.Leave, node), append(moves.Restart, node)
				} else {
					moves.Join = append(moves.Join, node)
				}
			}
		case preview.ActionLeave:
			moves.Leave = append(moves.Leave, step.Nodes...)
		case preview.ActionRestart:
			moves.Restart = append(moves.Restart, step.Nodes...)
		case preview.ActionReplace:
			moves.Replace = append(moves.Replace, step.Nodes...)
		}
	}
	return moves
}

// observedMoves reads the moves since a time from lives, which are in order of creation.
func observedMoves(lives []Life, since time.Time) Moves {
	var moves Moves
	last := map[string]Life{}
	for _, life := range lives {
		if !life.Gone.IsZero() && life.Gone.Before(since) {
			continue
		}
		name := life.Pod.Name
		if _, replaces := last[name]; replaces {
			moves.Restart = append(moves.Restart, name)
		} else if life.Created.After(since) {
			moves.Join = append(moves.Join, name)
		}
		last[name] = life
	}
	for name, life := range last {
		if !life.Stopping.IsZero() {
			moves.Leave = append(moves.Leave, name)
		}
	}
	return moves
}

// withReplacements tells replacements from restarts, which look the same to a watcher of pods. Each accounts
// for one new pod at most: a pod that was waiting for a lost volume may start on the new one without being deleted.
func (m Moves) withReplacements(replacements []Replacement) Moves {
	for _, r := range replacements {
		m.Replace = append(m.Replace, r.Node)
		m.Restart = withoutOne(m.Restart, r.Node)
	}
	return m
}

// withoutOne removes the first mention of a node. An empty result is nil, as in a Moves that a test spells out.
func withoutOne(nodes []string, node string) []string {
	at := slices.Index(nodes, node)
	if at < 0 {
		return nodes
	}
	return slices.Concat(nodes[:at], nodes[at+1:])
}
