package elasticsearch

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/explain"
)

// session is what is kept for a cluster between passes. It only saves work: no decision rests on it.
type session struct {
	uid types.UID
	// replaced holds the resource versions that the controller's own last writes have replaced.
	replaced []string
	// unsavedSince is zero unless the last pass could not save the status, and then when that began.
	unsavedSince time.Time
	timers       explain.Timers
	// changedAt is when the status was last written.
	changedAt time.Time
	// endWatch stops the watch that follows the last pass, and waits for it. It is nil if there is none.
	endWatch func()
}

type sessions struct{ byCluster sync.Map }

func (s *sessions) of(es *v1.Elasticsearch) *session {
	key := client.ObjectKeyFromObject(es)
	if last, ok := s.byCluster.Load(key); ok && last.(*session).uid == es.UID {
		return last.(*session)
	}
	fresh := &session{uid: es.UID, changedAt: time.Now()}
	s.byCluster.Store(key, fresh)
	return fresh
}

func (s *sessions) forget(key client.ObjectKey) { s.byCluster.Delete(key) }

// endWatch comes before anything else in a pass, because the watch and the pass share the client's memory.
func (s *sessions) endWatch(key client.ObjectKey) {
	if last, ok := s.byCluster.Load(key); ok && last.(*session).endWatch != nil {
		last.(*session).endWatch()
		last.(*session).endWatch = nil
	}
}

// beginWatch runs a watch until the next pass, or until the controller stops.
func (s *session) beginWatch(ctx context.Context, watch func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { watch(ctx) })
	s.endWatch = func() {
		cancel()
		running.Wait()
	}
}

// superseded reports whether the cache has yet to show a write of the controller's own.
func (s *session) superseded(es *v1.Elasticsearch) bool {
	if slices.Contains(s.replaced, es.ResourceVersion) {
		return true
	}
	s.replaced = nil
	return false
}
