package elasticsearch

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearchconfigs;elasticsearchrestores;elasticsearchsnapshots,verbs=get;list;watch

// credentialExtras finds the features that need an Elasticsearch user, and the authorities of other clusters.
func (p *pass) credentialExtras(ctx context.Context) (extras credentials.Extras, err error) {
	configs, err := attached.List[*v1.ElasticsearchConfig](ctx, p.Client, &v1.ElasticsearchConfigList{}, client.ObjectKeyFromObject(p.es))
	if err != nil {
		return extras, err
	}
	restores, err := attached.OpenRestores(ctx, p.Client, p.es)
	if err != nil {
		return extras, err
	}
	for feature, used := range map[credentials.Feature]bool{
		// The status outlasts the spec until the last repository has been unregistered.
		credentials.Backups:  len(p.es.Spec.Snapshots.Repositories) > 0 || p.es.Status.Snapshots != nil,
		credentials.Config:   len(configs) > 0,
		credentials.Restores: len(restores) > 0,
	} {
		if used {
			extras.Features = append(extras.Features, feature)
		}
	}
	slices.Sort(extras.Features)

	name := p.es.Spec.Transport.TLS.CertificateAuthorities.ConfigMapName
	if name == "" || p.credentialsInvalid {
		return extras, nil
	}
	// The cache holds only the operator's own ConfigMaps, so a change is found by the next poll.
	peers := &corev1.ConfigMap{}
	if err := (unwatched{p}).Get(ctx, client.ObjectKey{Namespace: p.es.Namespace, Name: name}, peers); apierrors.IsNotFound(err) {
		extras.PeerProblem = "it does not exist"
	} else if err != nil {
		return extras, fmt.Errorf("reading the ConfigMap %s: %w", name, err)
	}
	extras.PeerCAs = peers.Data[corev1.ServiceAccountRootCAKey]
	return extras, nil
}
