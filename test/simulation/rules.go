package simulation

// rule names something that must hold in every history. A failure names the rule that it broke.
type rule string

// The safety rules hold after every write, whatever faults there are. The files monitor*.go check most of them.
const (
	// A node is removed, or a pod with its own volume deleted, only on evidence that no data goes with it.
	ruleDataIsKept rule = "data is kept"
	// A data claim is deleted only after its node has gone, if it was shown to be empty and the policy allows it.
	ruleClaimsAreKept rule = "claims are kept"
	// Every disruption follows from a decision in the ledger, decisions never go back, and a node has one at a time.
	ruleOneDecision rule = "one decision at a time"
	// A running node is stopped only within maxUnavailable, and only if every replicated shard keeps an active copy.
	ruleChangeBudget rule = "change budget"
	// Masters change one at a time, a master loses its vote before it leaves, and a majority of voters stays up.
	ruleQuorum rule = "quorum"
	// On 6.8, minimum_master_nodes is more than half of the masters that can run, except between one master and two.
	ruleMinimumMasters rule = "minimum master nodes"
	// The bootstrap list is recorded before any pod exists and is withdrawn once the cluster has formed, so no second cluster forms.
	ruleOneCluster rule = "one cluster"
	// Versions only rise, at most two run at once, and the masters get a new one last.
	ruleUpgradeOrder rule = "upgrade order"
	// A pod is restarted only if it is outdated, and a cluster that has reached its spec causes no writes.
	ruleNoNeedlessWrites rule = "no needless writes"
	// A write follows only from an observation that was read past every cache, and hits only the object that was observed.
	ruleFreshEvidence rule = "fresh evidence"
	// A node is excluded from allocation and from voting before it is removed, and stays so until it has gone.
	ruleExclusionsLast rule = "exclusions last"
	// The operator changes only what is its own, and leaves an administrator's settings as they are.
	ruleOnlyItsOwn rule = "only its own"
	// Allocation awareness of an attribute is on only while every data node has that attribute.
	ruleAwareness rule = "awareness"
	// A template that has not given a ready member reaches one batch of nodes, and lost pods come back on the last that has.
	ruleBadTemplateStops rule = "a bad template stops"
	// A node that serves is restarted only inside a window, and not while a canary soaks.
	ruleOnSchedule rule = "on schedule"
	// No healthy node is restarted while a snapshot or a restore is running.
	ruleSnapshotsFinish rule = "snapshots finish"
	// The PodDisruptionBudgets let no eviction take the quorum or a last copy, and let a healthy cluster's pods be evicted.
	ruleEvictions rule = "evictions"
	// While the spec is paused, no grant changes and no pod is deleted.
	rulePaused rule = "paused"
)

// The liveness rules hold once the faults have stopped and the spec holds still. converge.go checks most of them.
const (
	// The cluster comes to rest, and after a few remedies it does so at its spec.
	ruleConverges rule = "converges"
	// Every node that the spec asks for ends up as a ready member that runs the desired template.
	ruleRunsTheSpec rule = "runs the spec"
	// The cluster's final state depends on the last spec alone, and not on the edits that led to it.
	ruleSameOutcome rule = "same outcome"
	// Every wait gives a reason, and a cluster that rests short of its spec asks for a person.
	ruleWaitsAreExplained rule = "waits are explained"
	// The remedy that a stall gives, followed as it is written, ends that stall.
	ruleRemediesWork rule = "remedies work"
	// No stall is raised that then ends with nobody's help.
	ruleNoFalseAlarm rule = "no false alarm"
	// At rest, none of the operator's exclusions, overrides or bootstrap lists remains.
	ruleNothingLeftBehind rule = "nothing is left behind"
)
