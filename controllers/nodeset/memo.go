package nodeset

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/render"
)

// memo spares the passes over one revision of a set from rendering it again. Losing it changes no
// write, except to the status.
type memo struct {
	uid      types.UID
	revision string
	config   render.RevisionConfig
	// template is a digest of the rendered pod template.
	template string
	// missingSince is when a granted pod was first found missing, or zero while none is.
	missingSince time.Time
	// statefulSetRefused is whether the last refusal to be reported was that of the StatefulSet, and not of a pod.
	statefulSetRefused bool
	// accepted is the revision on trial that the API server has said it would accept.
	accepted string
}

// memos is shared by the workers. Each memo is not: a set has one pass at a time.
type memos struct {
	mutex sync.Mutex
	bySet map[types.NamespacedName]*memo
}

func (m *memos) of(set *v1.NodeSet, platform render.Platform) (*memo, error) {
	key, spec := client.ObjectKeyFromObject(set), &forPods(set).Spec
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if known := m.bySet[key]; known != nil && known.uid == set.UID && known.revision == spec.Grant.Revision {
		return known, nil
	}
	config, err := render.Config(spec.Cluster, spec.Set, spec.Grant)
	if err != nil {
		return nil, err
	}
	template, err := render.PodTemplate(spec.Cluster, spec.Set, spec.Grant, platform)
	if err != nil {
		return nil, err
	}
	if m.bySet == nil {
		m.bySet = map[types.NamespacedName]*memo{}
	}
	m.bySet[key] = &memo{uid: set.UID, revision: spec.Grant.Revision, config: config, template: digest(template)}
	return m.bySet[key], nil
}

func (m *memos) forget(key types.NamespacedName) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.bySet, key)
}

func digest[T any](value T) string {
	text, _ := json.Marshal(value) // API types always encode.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
