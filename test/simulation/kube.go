package simulation

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// kube is a Kubernetes cluster.
type kube struct {
	objects      store[object]
	nodeSets     store[nodeSet]
	statefulSets store[statefulSet]
	pods         store[pod]
	claims       store[claim]
	discovery    store[v1.Discovery]
	pdbs         store[model.PDBs]

	zones int32
	// sharedHosts is whether there is one host in each zone, and not one for each pod.
	sharedHosts bool
	// held names the nodes whose pods stay Pending or Terminating.
	held []string
	// slowProbes is whether a node can join before its pod is ready, and failingProbes names the nodes whose pods never are.
	slowProbes    bool
	failingProbes []string
	// largestVolume, if it is not zero, is the size beyond which the storage driver refuses to grow a volume.
	largestVolume int64
	// capacity, if it is not zero, is the number of pods that can be scheduled.
	capacity int
	// fixedVolumes is whether the storage class refuses to expand.
	fixedVolumes bool
	// localVolumes is whether each volume can be mounted on one host alone.
	localVolumes bool
	// earlier holds the specs that the user can go back to.
	earlier []spec
	// refused is why the webhook last refused an edit.
	refused field.ErrorList
	// plannerAlone keeps the controller from validating, so that a test can reach the guards that the planner has behind that.
	plannerAlone bool
	// validated is the controller's last verdict.
	validated struct {
		of   *object
		errs field.ErrorList
	}
	// revisionNames holds pairs of a digest and its name in the trace.
	revisionNames []string
	// recheckAfter is how long after the operator's last observation some pod's problem reads differently. Zero means never.
	recheckAfter time.Duration
}

// object is the Elasticsearch.
type object struct {
	uid  types.UID
	spec *spec
	*resolved
	ledger      *v1.Orchestration
	clusterUUID string
	reported    reported
}

type nodeSet struct {
	set string
	model.NodeSet
}

// slot is a node's place in a set.
type slot struct {
	set     string
	ordinal int32
}

type statefulSet struct {
	set   string
	grant *v1.Grant
	// claims is its claim templates, which cannot be changed.
	claims []v1.ClaimTemplate
	// acting is the grant that Kubernetes' controller has seen, and makes pods from.
	acting *v1.Grant
	// stale is whether it belongs to a NodeSet that is gone.
	stale       bool
	terminating bool
}

// pod is the truth about a pod. The operator gets only what it can read from the pod's manifest.
type pod struct {
	slot
	Name, Revision string
	UID            types.UID
	Version        esversion.Version
	Roles          v1.Roles
	// Ephemeral is whether its disk goes with it.
	Ephemeral bool
	template  *v1.NodeTemplate
	defect    flaw
	disk      *disk

	// Host and zone are empty until it is scheduled.
	Host, zone string
	// Started is whether the Elasticsearch container has ever run in it, and Running whether it does now.
	Started, Running, Terminating bool
	// Restarts is how often that container has been started again.
	Restarts int32
	// Problem is nil unless something has gone wrong that the pod has not got over.
	Problem *trouble
	// restartRequested is whether a user has put the restart annotation on it.
	restartRequested bool
	// probed is whether its readiness probe passes.
	probed bool
	// process is the last that was started in it, and previous the one before. Either may be nil.
	process, previous *process
	// backOff is how long the kubelet waits, after the container has ended, before it starts it again.
	backOff time.Duration
	// These are the times of its creation, its scheduling, the last change of its readiness, and its deletion.
	createdAt, scheduledAt, probedAt, deletedAt time.Time

	reading *podReading
}

// claim is the truth about a data claim. The operator gets only what it can read from the claim's manifest.
type claim struct {
	slot
	Name, Node string
	UID        types.UID
	disk       *disk
	// Labelled is whether it has the cluster's labels, and Stamp is what its annotations say.
	Labelled bool
	Stamp    model.Stamp
	// HasDataSource is whether its volume is to be filled from a snapshot.
	Bound, HasDataSource, Terminating bool
	// Request and Capacity are in bytes.
	Request, Capacity int64
	// ResizeFailure is why the storage driver has given up on the request, if it has.
	ResizeFailure string
	// class is its storage class, and metadata what it has from its template.
	class    string
	metadata v1.Metadata
	// replacementRequested is whether a user has put the replace annotation on it.
	replacementRequested bool
	// hostGone is whether the host of its volume no longer exists.
	hostGone bool

	reading *claimReading
}

func (n *nodeSet) key() string     { return n.set }
func (s *statefulSet) key() string { return s.set }
func (p *pod) key() string         { return p.Name }
func (c *claim) key() string       { return c.Node }

func (k *kube) object() *object                     { return only(k.objects.live()) }
func (k *kube) pod(node string) *pod                { return named(k.pods.live(), node) }
func (k *kube) claim(node string) *claim            { return named(k.claims.live(), node) }
func (k *kube) statefulSet(set string) *statefulSet { return named(k.statefulSets.live(), set) }

// ready is what the readiness probe last found. It needs no master, so a pod can be ready before its node
// has joined, or after, or never.
func (p *pod) ready() bool {
	return p.Running && !p.Terminating && p.probed
}

// filled reports whether a claim has a volume, or is being restored from one.
func (c *claim) filled() bool { return c.Bound || c.HasDataSource }

func (p *pod) member() bool { return p.process != nil && p.process.member }

func (p *pod) flaw() flaw { return p.defect }

func (k *kube) rewind(w *world) {
	k.objects.rewind(w)
	k.nodeSets.rewind(w)
	k.statefulSets.rewind(w)
	k.pods.rewind(w)
	k.claims.rewind(w)
	k.discovery.rewind(w)
	k.pdbs.rewind(w)
}

// evictable is the eviction API's answer.
func (k *kube) evictable(victim *pod) bool {
	pdbs := only(k.pdbs.live())
	if pdbs == nil || !victim.Started {
		return true
	}
	dataless := slices.Contains(pdbs.DatalessSets, victim.set)
	spare, evictsUnready := -pdbs.DefaultMin, pdbs.DefaultEvictsUnready
	if dataless {
		spare, evictsUnready = -pdbs.DatalessMin, pdbs.DatalessEvictsUnready
	}
	if !victim.ready() && (evictsUnready || spare == 0) {
		return evictsUnready
	}
	for _, p := range k.pods.live() {
		if p != victim && p.ready() && slices.Contains(pdbs.DatalessSets, p.set) == dataless {
			spare++
		}
	}
	return spare >= 0
}

// highestStamped is the highest version that has written to a disk that is still in use.
func (k *kube) highestStamped() (highest esversion.Version) {
	for _, c := range k.claims.live() {
		if highest.Less(c.disk.version) && !c.Terminating {
			highest = c.disk.version
		}
	}
	return highest
}
