package plantest

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// This file has what Elasticsearch reports. Most of it needs an elected master, so NoMaster comes last in a chain.

// Unassigned stands for a node in Shard, where a copy has none.
const Unassigned = ""

// MinimumMasterNodes is the cluster setting that holds the quorum of 6.8.
const MinimumMasterNodes = "discovery.zen.minimum_master_nodes"

func (f *Fixture) dropMember(node string) *Fixture {
	if f.ES != nil {
		f.ES.Members = slices.DeleteFunc(f.ES.Members, func(m esstate.Member) bool { return m.Name == Name(node) })
	}
	return f
}

// Unreachable has the operator get no answer, which says nothing about the cluster.
func (f *Fixture) Unreachable() *Fixture {
	f.ES, f.ESError = nil, errors.New("the request timed out")
	return f
}

// NoRouting has the elected master answer all but where the shards are.
func (f *Fixture) NoRouting() *Fixture {
	f.ES.Routing, f.ES.RoutingFailure = nil, errors.New("no answer in time")
	return f
}

// NoMaster has the nodes answer that they have not elected a master.
func (f *Fixture) NoMaster() *Fixture {
	f.ES, f.ESError = nil, esstate.ErrNoMaster
	return f
}

// NoMasterFor is NoMaster, where the ledger has noted that it has been so for some time.
func (f *Fixture) NoMasterFor(d time.Duration) *Fixture {
	f.Ledger.MasterlessSince = new(metav1.NewTime(f.Now))
	return f.NoMaster().After(d)
}

// Shard adds an index of one shard, with a copy on each of the nodes. The first is the primary.
func (f *Fixture) Shard(index string, nodes ...string) *Fixture {
	for i, node := range nodes {
		shard := esstate.Shard{Index: index, Primary: i == 0, State: esstate.Unassigned}
		switch {
		case node != Unassigned:
			shard.State, shard.Node = esstate.Started, f.pod(node).Name
		case shard.Primary:
			f.ES.Health = v1.HealthRed
		case f.ES.Health == v1.HealthGreen:
			f.ES.Health = v1.HealthYellow
		}
		f.ES.Routing.Shards = append(f.ES.Routing.Shards, shard)
	}
	return f
}

func (f *Fixture) shardOn(node string) *esstate.Shard {
	return find(f.ES.Routing.Shards, "shard on "+node, func(s esstate.Shard) bool { return s.Node == Name(node) })
}

// Recovering makes the first shard copy on a node one that has not started yet.
func (f *Fixture) Recovering(node string) *Fixture {
	f.shardOn(node).State = esstate.Initializing
	return f
}

// Stuck has one of Elasticsearch's allocation deciders keep the first shard copy on a node from moving.
func (f *Fixture) Stuck(node, decider string) *Fixture {
	f.ES.Routing.Stuck[Name(node)] = esstate.Stuck{Shard: *f.shardOn(node), Decider: decider, Explanation: decider + " says no"}
	return f
}

// Snapshot has a snapshot running.
func (f *Fixture) Snapshot() *Fixture {
	f.ES.Routing.Snapshots = append(f.ES.Routing.Snapshots, esstate.Snapshot{Repository: "backups", Name: "nightly"})
	return f
}

// Restore has a restore running.
func (f *Fixture) Restore() *Fixture {
	f.ES.Routing.Snapshots = append(f.ES.Routing.Snapshots, esstate.Snapshot{Repository: "backups", Name: "weekly", Restore: true})
	return f
}

// Setting gives a persistent cluster setting a value.
func (f *Fixture) Setting(key, value string) *Fixture {
	f.ES.Persistent[key] = value
	return f
}

func (f *Fixture) addToSetting(key, item string) *Fixture {
	return f.Setting(key, strings.Join(append(settings.Split(f.ES.Persistent[key]), item), ","))
}

// ExcludeFromAllocation has the operator's allocation exclusion of some nodes in force.
func (f *Fixture) ExcludeFromAllocation(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.addToSetting(settings.Exclude, Name(node)).addToSetting(settings.OurExclude, Name(node))
	}
	return f
}

// Aware has the operator's allocation awareness of an attribute in force.
func (f *Fixture) Aware(attribute string) *Fixture {
	return f.addToSetting(settings.Awareness, attribute).addToSetting(settings.OurAwareness, attribute)
}

// DelayReallocation has the operator's setting in force that makes replicas wait for a restarting node.
func (f *Fixture) DelayReallocation() *Fixture {
	return f.Setting(settings.Enable, "primaries").Setting(settings.EnableWas, "all")
}

// ExcludeFromVoting has the operator's voting exclusion of some nodes in force, and their votes gone.
func (f *Fixture) ExcludeFromVoting(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.AdminExcludesFromVoting(node).addToSetting(settings.OurVotingExclusions, Name(node))
	}
	return f
}

// AdminExcludesFromVoting does the same with exclusions that the operator did not make.
func (f *Fixture) AdminExcludesFromVoting(nodes ...string) *Fixture {
	for _, node := range nodes {
		name := Name(node)
		f.ES.VotingExclusions = append(f.ES.VotingExclusions, esstate.VotingExclusion{ID: idOf(name), Name: name})
		f.ES.Voters = slices.DeleteFunc(f.ES.Voters, func(id string) bool { return id == idOf(name) })
	}
	return f
}

// Voters makes the voting configuration hold exactly these nodes.
func (f *Fixture) Voters(nodes ...string) *Fixture {
	f.ES.Voters = nil
	for _, node := range nodes {
		f.ES.Voters = append(f.ES.Voters, idOf(Name(node)))
	}
	return f
}

// Reconfiguring has a change of the voting configuration under way.
func (f *Fixture) Reconfiguring() *Fixture {
	f.ES.Reconfiguring = true
	return f
}

// Elect makes a node the elected master.
func (f *Fixture) Elect(node string) *Fixture {
	f.ES.Master = f.pod(node).Name
	return f
}

// MinimumMasters sets the quorum of 6.8, both for running nodes and for starting ones.
func (f *Fixture) MinimumMasters(quorum int32) *Fixture {
	return f.Setting(MinimumMasterNodes, strconv.Itoa(int(quorum))).Tell(func(d *v1.Discovery) { d.MinimumMasters = quorum })
}
