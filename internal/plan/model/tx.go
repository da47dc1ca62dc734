package model

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// Tx collects the decisions of one plan. It is the only writer of the ledger, and each decision shows in
// its Cluster at once, so later phases see what earlier ones have decided.
type Tx struct {
	cluster  *Cluster
	observed *Observation

	steps   []Step
	holds   []Hold
	notices []Notice
}

// Begin starts a plan.
func Begin(o *Observation) *Tx {
	tx := &Tx{cluster: Read(o), observed: o}
	tx.cluster.ledger.Sequence++
	return tx
}

// Cluster is the cluster with the decisions so far.
func (tx *Tx) Cluster() *Cluster { return tx.cluster }

// Do adds a write that follows from a decision, and cannot be derived from the ledger.
func (tx *Tx) Do(step Step) { tx.steps = append(tx.steps, step) }

// Hold keeps a reason to wait.
func (tx *Tx) Hold(hold *Hold) { tx.holds = append(tx.holds, *hold) }

// Held reports whether a check has objected, and keeps its reason.
func (tx *Tx) Held(hold *Hold) bool {
	if hold != nil {
		tx.Hold(hold)
	}
	return hold != nil
}

// Announce tells users of a decision.
func (tx *Tx) Announce(reason, format string, args ...any) {
	tx.notices = append(tx.notices, Notice{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Warn tells users of a decision that has a cost, such as an outage.
func (tx *Tx) Warn(reason, format string, args ...any) {
	tx.notices = append(tx.notices, Notice{Warning: true, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Steps are the writes so far.
func (tx *Tx) Steps() []Step { return tx.steps }

// Holds are the reasons to wait so far.
func (tx *Tx) Holds() []Hold { return tx.holds }

// Notices are the announcements so far.
func (tx *Tx) Notices() []Notice { return tx.notices }

// RecordedSequence is the sequence of the ledger that was observed, if there is one.
func (tx *Tx) RecordedSequence() (sequence int64, exists bool) {
	if tx.observed.Ledger == nil {
		return 0, false
	}
	return tx.observed.Ledger.Sequence, true
}

// Ledger is the ledger after all decisions. If nothing was decided, it is the observed one.
func (tx *Tx) Ledger() (ledger *v1.Orchestration, decided bool) {
	c, recorded := tx.cluster, tx.observed.Ledger
	ledger = new(c.ledger)
	ledger.Sets = make([]v1.SetGrant, len(c.sets))
	for i, s := range c.sets {
		ledger.Sets[i] = s.grant
	}
	for _, n := range c.nodes {
		for _, change := range [...]*v1.Change{n.change, n.demotion} {
			if change != nil {
				ledger.Changes = append(ledger.Changes, *change)
			}
		}
	}
	slices.SortStableFunc(ledger.Changes, func(a, b v1.Change) int { return cmp.Compare(a.Node, b.Node) })

	if recorded == nil || c.uuid != tx.observed.ClusterUUID {
		return ledger, true
	}
	// Every field counts but the sequence, which rises only with a decision.
	undecided := *ledger
	undecided.Sequence = recorded.Sequence
	// The semantic comparison is many times slower than the others, so it comes last and is spared the sets.
	sameSets := slices.EqualFunc(recorded.Sets, ledger.Sets, func(a, b v1.SetGrant) bool { return a.SameEntry(&b) })
	undecided.Sets = recorded.Sets
	if sameSets && (reflect.DeepEqual(recorded, &undecided) || equality.Semantic.DeepEqual(recorded, &undecided)) {
		return recorded, false
	}
	return ledger, true
}

// StartNewLedger puts an empty ledger in place of the observed one.
func (tx *Tx) StartNewLedger(sequence int64) {
	c := tx.cluster
	c.ledger, c.highest, c.sets, c.rebuilt = v1.Orchestration{Sequence: sequence}, esversion.Version{}, nil, true
	c.Desired = tx.observed.Desired
	c.loadNodes(nil)
}

// SetUUID says which cluster the ledger is about. With an empty one, a new cluster may form.
func (tx *Tx) SetUUID(uuid string) { tx.cluster.uuid = uuid }

// SetOnZen1 says whether the cluster elects its master as 6.8 does.
func (tx *Tx) SetOnZen1(on bool) { tx.cluster.ledger.Zen1 = on }

// SetStartingOver says whether all pods are being stopped, for a cluster that never formed to start again.
func (tx *Tx) SetStartingOver(on bool) { tx.cluster.ledger.StartingOver = on }

// SetDiscovery says what nodes are to be told about electing a master when they start.
func (tx *Tx) SetDiscovery(d v1.Discovery) { tx.cluster.ledger.Discovery = d }

// SetInitialMasters records a bootstrap list, or with nil withdraws it.
func (tx *Tx) SetInitialMasters(list []string) { tx.cluster.ledger.Discovery.InitialMasters = list }

// ReserveMaster has the quorum count one more master for the rest of this plan. It is not recorded: the
// next plan comes to the same conclusion for as long as that master is waiting to join.
func (tx *Tx) ReserveMaster() { tx.cluster.masterReserved = true }

// NoteMasterless starts, keeps or stops the clock that Cluster.MasterlessFor reads.
func (tx *Tx) NoteMasterless(on bool) { tx.keepClock(&tx.cluster.ledger.MasterlessSince, on) }

// NoteHeldBySnapshots starts, keeps or stops the clock that Cluster.HeldBySnapshotsFor reads.
func (tx *Tx) NoteHeldBySnapshots(on bool) { tx.keepClock(&tx.cluster.ledger.HeldBySnapshotsSince, on) }

func (tx *Tx) keepClock(since **metav1.Time, on bool) {
	if !on {
		*since = nil
	} else if *since == nil {
		*since = new(metav1.NewTime(tx.cluster.Now))
	}
}

// NoteAbsent starts or keeps the clocks that Cluster.AbsentFor reads for these nodes, and stops all others.
func (tx *Tx) NoteAbsent(nodes []*Node) {
	var absences []v1.Absence
	for _, n := range nodes {
		since := tx.cluster.absentSince(n)
		tx.keepClock(&since, true)
		absences = append(absences, v1.Absence{Node: n.Name, PodUID: n.Pod.UID, Since: *since})
	}
	tx.cluster.ledger.Absences = absences
}
