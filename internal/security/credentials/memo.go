package credentials

import (
	"crypto/tls"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// memo is a cluster's last result with what it was worked out from. Losing it costs only time.
type memo struct {
	uid    types.UID
	inputs inputs
	extras Extras
	// own and provided hold the resourceVersions of the Secrets that existed. Both are nil before the first pass.
	own, provided map[string]string
	// usersElastic is whether the elastic user's Secret is the user's.
	usersElastic bool
	result       Result
	// regenerated gathers the Secrets that were made again, until Reconcile returns them.
	regenerated []Regenerated

	trust pki.Trust
	tls   *tls.Config
}

// inputs is all of an Elasticsearch that a pass depends on.
type inputs struct {
	generation                   int64
	rotation, adopt, clusterUUID string
	sets, keystore               string
}

func inputsOf(es *v1.Elasticsearch) inputs {
	return inputs{
		generation:  es.Generation,
		rotation:    es.Annotations[v1.AnnotationRotateCA],
		adopt:       es.Annotations[v1.AnnotationAdoptVolumes],
		clusterUUID: es.Status.ClusterUUID,
		keystore:    fmt.Sprint(keystoreUseOf(es)),
		sets:        setsKey(es),
	}
}

// answers reports whether the pass would only come to the last result again.
func (m *memo) answers(p *pass) bool {
	return m.own != nil && m.inputs == inputsOf(p.es) && m.extras.equal(p.extras) &&
		(m.result.RenewAt.IsZero() || p.now.Before(m.result.RenewAt)) &&
		maps.Equal(m.own, versions(p.secrets)) && maps.Equal(m.provided, versions(p.provided))
}

func (m *memo) remember(p *pass) {
	m.inputs, m.extras, m.own, m.provided, m.result = inputsOf(p.es), p.extras, versions(p.secrets), versions(p.provided), p.result
}

// tlsConfig keeps the pointer while trust is the same, so that callers can keep their connections.
func (m *memo) tlsConfig(trust pki.Trust) *tls.Config {
	if m.tls == nil || !m.trust.Equal(trust) {
		m.trust, m.tls = trust, trust.Config()
	}
	return m.tls
}

func versions(secrets map[string]*corev1.Secret) map[string]string {
	out := make(map[string]string, len(secrets))
	for name, secret := range secrets {
		if secret != nil {
			out[name] = secret.ResourceVersion
		}
	}
	return out
}
