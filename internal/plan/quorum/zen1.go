package quorum

import (
	"strconv"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// zen1 is the protocol of 6.8. Its quorum is a number that the operator keeps: in the cluster settings for
// running nodes, and in the discovery ConfigMap for starting ones. It rises before a master is added and
// falls after one has gone. Between one master and two there is no safe order, so one of them, the sole
// master, keeps a quorum of 1 meanwhile.
type zen1 struct{ c *model.Cluster }

const minimumMasterNodes = esconfig.KeyMinimumMasters

func majority(masters int32) int32 { return masters/2 + 1 }

func (p zen1) masters() int32 { return p.c.Count((*model.Node).Master) }

func (p zen1) joinedMasters() int32 {
	return p.c.Count(func(n *model.Node) bool { return n.Joined() && n.Roles().Master() })
}

// desiredQuorum is the quorum for running nodes, if a master is about to join or if none is.
func (p zen1) desiredQuorum(joining bool) int32 {
	switch masters := p.masters(); {
	case p.c.Discovery().SoleMaster != "":
		return 1
	case joining && masters > 1:
		return majority(masters + 1)
	default:
		return majority(masters)
	}
}

func (p zen1) quorumSetting() int32 {
	value, _ := p.c.ES.Setting(minimumMasterNodes)
	quorum, _ := strconv.ParseInt(value, 10, 32)
	return int32(quorum)
}

// quorumInForce holds a master change until both places have the quorum that goes before it.
func (p zen1) quorumInForce(what string, quorum int32) *model.Hold {
	if p.quorumSetting() != quorum || !p.c.DiscoveryInSync() {
		return model.Wait(v1.ReasonQuorum, "%s waits until minimum_master_nodes is %d", what, quorum)
	}
	return nil
}

// ReadyForJoin holds a new master until the quorum has been raised for it.
func (p zen1) ReadyForJoin(what string) *model.Hold {
	if masters := p.masters(); masters > 1 && p.joinedMasters() < majority(masters+1) {
		return model.Wait(v1.ReasonQuorum, "%s needs a quorum of %d, and only %d masters are members", what, majority(masters+1), p.joinedMasters())
	}
	if sole := p.c.Discovery().SoleMaster; sole != "" {
		return model.Wait(v1.ReasonQuorum, "%s waits until %s no longer has a quorum of 1", what, sole)
	}
	hold := p.quorumInForce(what, p.desiredQuorum(true))
	if hold != nil {
		hold.Needs = model.LargerQuorum
	}
	return hold
}

func (p zen1) SurvivesStop(what string, without *model.Node) *model.Hold {
	live := p.c.Count(func(n *model.Node) bool { return n != without && n.Joined() && n.Roles().Master() })
	if quorum := max(p.quorumSetting(), p.desiredQuorum(p.c.MasterReserved())); live < quorum {
		return model.Wait(v1.ReasonQuorum, "%s would leave %d masters for a quorum of %d", what, live, quorum)
	}
	return nil
}

// MayWithdraw needs the others to make the present quorum, which falls only after the master has gone.
// From two masters to one, it falls first.
func (p zen1) MayWithdraw(what string, n *model.Node) *model.Hold {
	if p.masters() > 2 {
		return p.SurvivesStop(what, n)
	}
	return nil
}

func (p zen1) Withdrawn(n *model.Node) *model.Hold {
	return p.quorumInForce(n.Removal(), p.desiredQuorum(p.c.MasterReserved()))
}

func (p zen1) MayChangeMasterRole(what string, set *model.Set) *model.Hold {
	hold := model.Wait(v1.ReasonRoleChange, "%s cannot be made safe on 6.8, where an evicted pod would change the number of masters", what).About(set.Name)
	mastersStay := !p.c.Any(func(n *model.Node) bool { return n.Master() && (!n.Staying() || n.Set.LosesMasterRole()) })
	// A set that already has the new version holds up no upgrade, and gets its roles once the cluster has left 6.8.
	if set.Template().Version == set.Desired.Template.Version && !p.c.Desired.Version.Zen1() && mastersStay {
		return hold
	}
	return hold.Need(model.OtherWork, "Put the roles back, add a new set with the roles that you want, and remove this one")
}

func (zen1) Demotes() bool { return false }

func (zen1) LastChangeOver(string) *model.Hold { return nil }

func (p zen1) BeforeJoin(tx *model.Tx, set *model.Set) {
	if masters := p.c.Filter((*model.Node).Master); set.Roles().Master() && len(masters) == 1 {
		p.makeSoleMaster(tx, masters[0])
	}
}

func (p zen1) BeforeWithdrawal(tx *model.Tx, leaving *model.Node) {
	if p.masters() == 2 {
		p.makeSoleMaster(tx, p.c.Find(func(n *model.Node) bool { return n.Master() && n != leaving }))
	}
}

func (p zen1) makeSoleMaster(tx *model.Tx, n *model.Node) {
	if d := p.c.Discovery(); d.SoleMaster != n.Name {
		d.SoleMaster = n.Name
		tx.SetDiscovery(d)
		tx.Warn(v1.ReasonQuorum, "between one master and two, 6.8 has no safe quorum: %s keeps minimum_master_nodes at 1 until the change is over", n.Name)
	}
}

// AfterDecisions derives the quorum that starting nodes get from the masters that can run.
func (p zen1) AfterDecisions(tx *model.Tx) {
	c, d := p.c, p.c.Discovery()
	if !c.StartingOver() {
		d.MinimumMasters = majority(p.masters())
	}
	settled := !c.Any(func(n *model.Node) bool {
		// After the ledger was lost, only its claim shows that a master is half-way through its replacement.
		// It is not that far if it still has shards, or if no other master can take over. It may then need a third node, and so a larger quorum.
		halfReplaced := n.ClaimDeleted() && n.DueForReplacement() && n.Name != d.SoleMaster && n.Shards == 0 && OtherElectable(c, n)
		return n.Master() && (!n.Joined() || halfReplaced || n.AtStage(v1.StageWithdrawing) || n.Effects().LosesVolumes || n.Effects().Committed)
	})
	// A leave that was cancelled before the quorum fell has no need of a sole master.
	cancelled := c.ES != nil && p.quorumSetting() > 1 && !c.Any(func(n *model.Node) bool { return n.Master() && n.Changing() })
	if p.masters() != 2 || settled || cancelled {
		d.SoleMaster = ""
	}
	tx.SetDiscovery(d)
}

// Configure keeps the cluster setting, which is the operator's alone. Elasticsearch refuses a quorum above
// the masters that have joined.
func (p zen1) Configure(edit *settings.Edit) []model.Step {
	if quorum := p.desiredQuorum(p.c.MasterReserved()); quorum <= p.joinedMasters() {
		edit.Persistent.Set(minimumMasterNodes, strconv.Itoa(int(quorum)))
		edit.Transient.Reset(minimumMasterNodes)
	}
	return nil
}

// forgetZen1Quorum removes the setting once the cluster has left 6.8. Version 8 would refuse it.
func forgetZen1Quorum(edit *settings.Edit) {
	edit.Persistent.Reset(minimumMasterNodes)
	edit.Transient.Reset(minimumMasterNodes)
}
