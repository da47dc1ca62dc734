package quorum_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

func TestWhichMastersVoteAndCanBeElected(t *testing.T) {
	votingOnly := func() *plantest.Fixture {
		return tiered().WantRoles("m", "master", "voting_only").Grant("m").Replace("m-2")
	}
	votes := aboutNode(t, "m-2", quorum.Votes)
	votes.Is("the master is a member", tiered(), true)
	votes.Is("it is voting_only", votingOnly(), true)
	votes.Is("it has stopped", tiered().Stop("m-2"), false)
	votes.Is("it is demoted", tiered().Open(v1.ChangeDemote, "m-2"), false)
	votes.Is("it is excluded", tiered().AdminExcludesFromVoting("m-2"), false)

	electable := aboutNode(t, "m-2", quorum.Electable)
	electable.Is("a master that votes can be elected", tiered(), true)
	electable.Is("one that is voting_only cannot", votingOnly(), false)

	other := aboutNode(t, "m-0", quorum.OtherElectable)
	other.Is("one other master can be elected", votingOnly(), true)
	other.Is("that one has stopped", votingOnly().Stop("m-1"), false)
}

func TestOneOrTwoMastersHaveNoneToSpare(t *testing.T) {
	few := plantest.Question(t, quorum.FewMasters)
	few.Is("there are two masters", masters("8.19.0", 2), true)
	few.Is("there are three", tiered(), false)
	few.Is("one of three is dead", tiered().Crash("m-2"), false)
	few.Is("one of three is demoted", tiered().Open(v1.ChangeDemote, "m-2"), true)
	few.Is("the leave of one of three is committed", tiered().Leave("m-2", v1.StageCommitted), true)
}

func TestNoMasterIsElectedOnlyIfTheMastersSaySo(t *testing.T) {
	none := plantest.Question(t, quorum.NoneElected)
	none.Is("a master answers", tiered(), false)
	none.Is("nobody answers", tiered().Unreachable(), false)
	none.Is("one master is still starting", tiered().Pending("m-2").NoMaster(), false)
	none.Is("all masters run, and know of none", tiered().NoMaster(), true)
	none.Is("the only master has a failing sidecar, and knows of none", masters("8.19.0", 1).SidecarFails("m-0").NoMaster(), true)
	none.Is("nobody answers, and nobody ever has", tiered().Bootstrapping().Unreachable(), true)
}

func TestMastersGetAMinuteToElect(t *testing.T) {
	masterless := plantest.Question(t, quorum.Masterless)
	masterless.Is("the election has just begun", tiered().NoMasterFor(time.Second), false)
	masterless.Is("it has lasted a minute", tiered().NoMasterFor(time.Minute), true)
}

func TestMastersNeedARepairOnlyIfWaitingWillNotHelp(t *testing.T) {
	repair := plantest.Question(t, quorum.MastersNeedRepair)
	repair.Is("one master keeps failing, and another is elected", tiered().Crash("m-2"), false)
	repair.Is("the only master is waiting to start", masters("8.19.0", 1).Pending("m-0").NoMaster(), false)
	repair.Is("the only master keeps failing", masters("8.19.0", 1).Crash("m-0").NoMaster(), true)
	repair.Is("it is just being started once more", masters("8.19.0", 1).Retry("m-0").Unreachable(), true)
	repair.Is("only its sidecar keeps failing, and one request has failed", masters("8.19.0", 1).SidecarFails("m-0").Unreachable(), false)
	repair.Is("two of three keep failing, and the third has had its time", tiered().Crash("m-1", "m-2").NoMasterFor(time.Minute), true)
}
