//go:build e2e

package harness

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// Replacement is the deletion of a data claim whose node still had a pod. A node that leaves loses its pod first.
type Replacement struct {
	Node string
	At   time.Time

	claim types.UID
}

type replacementLog struct {
	mu           sync.Mutex
	replacements []Replacement
}

// add reports whether the replacement is new. A claim changes several times while it is being deleted.
func (l *replacementLog) add(r Replacement) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.ContainsFunc(l.replacements, func(known Replacement) bool { return known.claim == r.claim }) {
		return false
	}
	l.replacements = append(l.replacements, r)
	return true
}

// Replacements are those since the cluster last settled, in order.
func (s *Scenario) Replacements() []Replacement {
	s.replaced.mu.Lock()
	defer s.replaced.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.replaced.replacements), func(r Replacement) bool { return r.At.Before(s.mark) })
}

// watchReplacements records each replacement, and holds it to the rule that a member loses its volume
// only when it has no shard and no vote.
func (s *Scenario) watchReplacements() (stop func()) {
	s.T.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	informer := coreinformers.NewPersistentVolumeClaimInformer(s.Kube.Clientset, s.Namespace, 0, nil)
	// Kubernetes puts a finalizer on every claim, so a deletion always begins as an update.
	handler, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, obj any) {
		claim := obj.(*corev1.PersistentVolumeClaim)
		if claim.DeletionTimestamp == nil {
			return
		}
		pod := s.podOf(ctx, claim)
		if pod != nil && s.replaced.add(Replacement{Node: pod.Name, At: time.Now(), claim: claim.UID}) {
			running.Go(func() { s.checkVacated(ctx, pod) })
		}
	}})
	s.Expect(err).NotTo(HaveOccurred())
	running.Go(func() { informer.RunWithContext(ctx) })
	s.Expect(cache.WaitForCacheSync(s.T.Context().Done(), handler.HasSynced)).To(BeTrue(), "the claim watch has started")
	return func() {
		cancel()
		running.Wait()
	}
}

// podOf finds the pod whose data claim this is, or nil. It asks the API server, because the watch of pods may
// be a moment behind, and still show the pod of a node that has left.
func (s *Scenario) podOf(ctx context.Context, claim *corev1.PersistentVolumeClaim) *corev1.Pod {
	node, isData := strings.CutPrefix(claim.Name, names.DataClaim(""))
	if !isData {
		return nil
	}
	pod := &corev1.Pod{}
	err := s.Kube.Get(ctx, s.Key(node), pod)
	if err == nil {
		return pod
	}
	if !apierrors.IsNotFound(err) && ctx.Err() == nil {
		s.Violation("reading the pod of the deleted claim %s: %v", claim.Name, err)
	}
	return nil
}

// checkVacated asks about the node's ID, which stays in the voting configuration even if the node stops before the answer.
func (s *Scenario) checkVacated(ctx context.Context, pod *corev1.Pod) {
	id := ""
	if samples := s.Samples(); len(samples) > 0 {
		for member, node := range samples[len(samples)-1].State.Nodes {
			if node.Attributes[v1.AttributePodUID] == string(pod.UID) {
				id = member
			}
		}
	}
	if id == "" {
		s.Logf("the volume of %s was deleted while it was no member", pod.Name)
		return
	}

	var shards []struct{ Index, Shard, ID string }
	state, err := s.REST.state(ctx)
	for err != nil || s.REST.Do(ctx, http.MethodGet, "/_cat/shards?format=json&h=index,shard,id", "", &shards) != nil {
		if ctx.Err() != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
		state, err = s.REST.state(ctx)
	}
	for _, shard := range shards {
		if shard.ID == id {
			s.Violation("the volume of %s was deleted while it held shard %s of index %s", pod.Name, shard.Shard, shard.Index)
		}
	}
	if slices.Contains(state.Metadata.Coordination.Voters, id) {
		s.Violation("the volume of %s was deleted while it had a vote", pod.Name)
	}
	s.Logf("the volume of %s was deleted while it was a member, so its shards and its vote were checked", pod.Name)
}
