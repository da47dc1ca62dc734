package simulation

import (
	"cmp"
	"slices"
)

// hasMaster reports whether the elected master can still publish. If not, it steps down.
func (e *elastic) hasMaster() bool {
	if e.master == nil {
		return false
	}
	var buffer [16]*process
	followers := buffer[:0]
	for _, p := range e.members {
		if p.master && !p.dead {
			followers = append(followers, p)
		}
	}
	if !e.master.dead && e.quorate(e.master, followers) {
		return true
	}
	e.happen("es", e.master.name, "is no longer the master")
	e.master = nil
	return false
}

func (e *elastic) quorate(leader *process, voters []*process) bool {
	if e.zen1 {
		return len(voters) >= cmp.Or(leader.dynamicMinimum, leader.minimum)
	}
	return majority(e.committed, voters) && majority(e.accepted, voters)
}

func majority(config []string, voters []*process) bool {
	votes := 0
	for _, p := range voters {
		if slices.Contains(config, p.disk.id) {
			votes++
		}
	}
	return 2*votes > len(config)
}

// candidates is the master-eligible nodes that are up.
func (e *elastic) candidates() []*process {
	var found []*process
	for _, p := range e.processes {
		if p.master && p.answers() && !p.isolated {
			found = append(found, p)
		}
	}
	return found
}

func onZen1(p *process) bool { return p.version.Zen1() }

// elect holds an election, and reports whether it had a winner.
func (e *elastic) elect() bool {
	candidates := e.candidates()
	if len(candidates) == 0 || !e.soon() {
		return false
	}
	e.random.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	switch {
	case e.uuid != "" && !e.zen1:
		return e.electZen2(candidates) || e.bootstrap(candidates)
	case slices.ContainsFunc(candidates, onZen1):
		return e.electZen1(candidates)
	default:
		return e.crossOver(candidates) || e.bootstrap(candidates)
	}
}

// electZen1 elects a 6.x node. A 7.x node without a voting configuration votes for the best one that it finds,
// whether or not it has ever followed one, and makes no configuration of its own while it finds any.
// See DiscoveryUpgradeService and ClusterBootstrapService in Elasticsearch 7.
func (e *elastic) electZen1(candidates []*process) bool {
	voters := slices.DeleteFunc(candidates, func(p *process) bool { return p.version.Major > 7 || p.disk.voted })
	// The node with the latest state wins, so one without any stands only among its like.
	seasoned := slices.ContainsFunc(voters, func(p *process) bool { return onZen1(p) && p.disk.uuid != "" })
	for _, p := range voters {
		if onZen1(p) && (p.disk.uuid != "" || !seasoned) && len(voters) >= cmp.Or(p.dynamicMinimum, p.minimum) {
			e.zen1 = true
			e.lead(p, voters)
			return true
		}
	}
	return false
}

func (e *elastic) electZen2(candidates []*process) bool {
	voters := slices.DeleteFunc(slices.Clone(candidates), onZen1)
	for _, p := range voters {
		if !p.votingOnly && slices.Contains(e.accepted, p.disk.id) && e.quorate(p, voters) {
			e.lead(p, voters)
			return true
		}
	}
	return false
}

// crossOver is the end of a rolling upgrade: 7.x nodes that have lost their 6.x master, and find no
// other, make a voting configuration of themselves and of as many absent masters as their old quorum allows.
func (e *elastic) crossOver(candidates []*process) bool {
	for _, p := range candidates {
		minimum := max(p.dynamicMinimum, p.minimum)
		if !p.followedZen1 || len(candidates) < minimum {
			continue
		}
		config := diskIDs(candidates)
		for _, known := range e.members {
			if known.master && len(config) < 2*minimum-1 && !slices.Contains(config, known.disk.id) {
				config = append(config, known.disk.id)
			}
		}
		e.found(p, candidates, config)
		return true
	}
	return false
}

// bootstrap lets a node without a voting configuration make one, once it sees most of its bootstrap list.
func (e *elastic) bootstrap(candidates []*process) bool {
	for _, p := range candidates {
		if len(p.initialMasters) == 0 || p.disk.voted || p.votingOnly {
			continue
		}
		listed := slices.DeleteFunc(slices.Clone(candidates), func(o *process) bool {
			return o.disk.voted || !slices.Contains(p.initialMasters, o.name)
		})
		if 2*len(listed) > len(p.initialMasters) && slices.Contains(listed, p) {
			if e.uuid != "" && !e.zen1 {
				e.violate(ruleOneCluster, "%s bootstraps a second cluster from %v", p.name, p.initialMasters)
			}
			// A placeholder stands for each listed node that is missing.
			e.found(p, listed, append(diskIDs(listed), slices.Repeat([]string{"placeholder"}, len(p.initialMasters)-len(listed))...))
			return true
		}
	}
	return false
}

func diskIDs(processes []*process) (ids []string) {
	for _, p := range processes {
		ids = append(ids, p.disk.id)
	}
	return ids
}

// found makes the first voting configuration.
func (e *elastic) found(leader *process, voters []*process, config []string) {
	e.zen1, e.committed, e.accepted = false, config, config
	e.lead(leader, voters)
}

func (e *elastic) lead(leader *process, voters []*process) {
	switch {
	case e.uuid == "":
		e.uuid = "uuid"
	case !slices.ContainsFunc(voters, func(p *process) bool { return p.disk.uuid != "" }):
		e.violate(ruleOneCluster, "%s is elected by nodes with empty disks, and founds a second cluster", leader.name)
	}
	e.happen("es", leader.name, "is elected")
	if !slices.ContainsFunc(voters, func(p *process) bool { return p.member }) {
		e.recoverFromDisk()
	}
	e.master = leader
	for _, p := range voters {
		if !p.member {
			e.join(p)
		}
	}
}

// recoverFromDisk follows the loss of every master: what lived only in their memory is gone.
func (e *elastic) recoverFromDisk() {
	for len(e.members) > 0 {
		e.drop(e.members[0])
	}
	for _, s := range e.shards {
		clear(s.copies)
	}
	e.snapshot, e.transient, e.fetching = nil, nil, len(e.shards) > 0
	e.applySettings()
	e.monitor.adminExcluded = slices.Clone(e.monitor.adminPersisted)
}
