package simulation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// updateMembers notices the dead and admits the new, neither of them at once.
func (e *elastic) updateMembers() {
	for i := len(e.members) - 1; i >= 0; i-- {
		if p := e.members[i]; p.dead && e.soon() {
			e.happen("es", p.name, "has left")
			e.drop(p)
		}
	}
	for _, p := range e.processes {
		if !p.member && p.answers() && !p.isolated && e.admits(p) && !slices.Contains(e.cutOff, p.name) && e.soon() {
			e.join(p)
		}
	}
}

// admits is the version barrier: no node joins that is older than every member, or two majors from one.
func (e *elastic) admits(p *process) bool {
	tooOld := true
	for _, m := range e.members {
		if m.version.Major > p.version.Major+1 || p.version.Major > m.version.Major+1 {
			return false
		}
		if !p.version.Less(m.version) || (p.version.Major == m.version.Major && p.version.Major < 8) {
			tooOld = false
		}
	}
	return !tooOld
}

func (e *elastic) join(p *process) {
	for i := len(e.members) - 1; i >= 0; i-- {
		if old := e.members[i]; old.disk == p.disk || old.name == p.name {
			e.drop(old)
		}
	}
	e.members = append(e.members, p)
	p.member, p.disk.uuid, p.dynamicMinimum = true, e.uuid, e.number(settingMinimum)
	if e.zen1 && !onZen1(p) {
		p.minimum = cmp.Or(e.master.dynamicMinimum, e.master.minimum)
	}
	p.followedZen1 = e.zen1
	for i, x := range e.votingExclusions {
		if p.master && ((x.ID == esstate.Absent && x.Name == p.name) || x.ID == p.disk.id) {
			e.votingExclusions = slices.Clone(e.votingExclusions)
			e.votingExclusions[i] = esstate.VotingExclusion{ID: p.disk.id, Name: p.name}
		}
	}
	e.happen("es", p.name, "joins")
	e.monitor.joined(p)
}

func (e *elastic) drop(p *process) {
	p.member = false
	e.members = slices.DeleteFunc(e.members, func(m *process) bool { return m == p })
	for _, s := range e.shards {
		s.lose(p, e.now)
	}
}

// reconfigure moves the voting configuration as Elasticsearch's Reconfigurator does: it is accepted first,
// and committed later.
func (e *elastic) reconfigure() {
	if e.zen1 {
		return
	}
	for _, p := range e.members {
		if !p.dead {
			p.disk.voted, p.followedZen1 = true, false
		}
	}
	if slices.Equal(e.committed, e.accepted) && e.soon() {
		if next := e.bestConfiguration(); next != nil {
			e.accepted = next
			e.changes++
		}
	}
	if !slices.Equal(e.committed, e.accepted) && e.hasMaster() && e.soon() {
		e.committed = e.accepted
		e.happen("es", "the voters are", e.voterNames())
	}
	if e.master != nil && !slices.Contains(e.accepted, e.master.disk.id) && !slices.Contains(e.committed, e.master.disk.id) {
		e.happen("es", e.master.name, "abdicates")
		e.master = nil
		e.elect()
	}
}

// bestConfiguration is nil if the present one is the best that has a live majority.
func (e *elastic) bestConfiguration() []string {
	var liveBuffer [16]*process
	var orderBuffer [24]string
	live, order := liveBuffer[:0], orderBuffer[:0]
	for _, p := range e.members {
		if p.master {
			live = append(live, p)
		}
	}
	add := func(id string) {
		if !e.retired(id) && !slices.Contains(order, id) {
			order = append(order, id)
		}
	}
	add(e.master.disk.id)
	for _, p := range live {
		if slices.Contains(e.committed, p.disk.id) {
			add(p.disk.id)
		}
	}
	for _, p := range live {
		add(p.disk.id)
	}
	size, kept := max(1, len(order)-1+len(order)%2), 0
	for _, id := range e.committed {
		if add(id); !e.retired(id) {
			kept++
		}
	}
	if kept >= 3 {
		size = max(size, 3)
	}
	order = order[:min(size, len(order))]
	same := len(order) == len(e.committed) && !slices.ContainsFunc(order, func(id string) bool { return !slices.Contains(e.committed, id) })
	if same || !majority(order, live) {
		return nil
	}
	return slices.Clone(order)
}

// retired reports whether a node is excluded from voting, or is a member without the master role.
func (e *elastic) retired(id string) bool {
	return slices.ContainsFunc(e.votingExclusions, func(x esstate.VotingExclusion) bool { return x.ID == id }) ||
		slices.ContainsFunc(e.members, func(p *process) bool { return p.disk.id == id && !p.master })
}

func (e *elastic) votes(d *disk) bool {
	return slices.Contains(e.committed, d.id) || slices.Contains(e.accepted, d.id)
}

func (e *elastic) voterNames() string {
	if e.trace == nil {
		return ""
	}
	voters := slices.Clone(e.committed)
	for _, c := range e.kube.claims.live() {
		if i := slices.Index(voters, c.disk.id); i >= 0 {
			voters[i] = c.Node
		}
	}
	slices.Sort(voters)
	return strings.Join(voters, " ")
}

// list takes apart a setting that is joined by commas.
func list(value string) []string {
	if value == "" {
		return nil
	}
	return strings.Split(value, ",")
}
