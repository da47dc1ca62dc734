package credentials

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
)

// read gathers every Secret that the pass depends on.
func (p *pass) read(ctx context.Context) error {
	cluster, elastic := p.es.Name, names.ElasticUser(p.es.Name)
	secured, hasSettings := p.es.Spec.Distribution.Secured(), len(p.es.Spec.SecureSettings) > 0
	if err := p.readKeystores(ctx); err != nil {
		return err
	}
	// The reverse of the order of writing, so that no Secret is older than one that was derived from it.
	for _, s := range []struct {
		name     string
		expected bool
	}{
		{names.Keystore(cluster), hasSettings},
		{names.PublicTransportCerts(cluster), secured},
		{names.PublicCerts(cluster), secured},
		{names.NodeSecret(cluster), secured},
		{elastic, secured && !p.last.usersElastic},
		{names.OperatorSecret(cluster), secured || hasSettings},
	} {
		if !s.expected && s.name != names.Keystore(cluster) {
			continue
		}
		if err := p.readOwn(ctx, s.name, s.expected, p.live); err != nil {
			return err
		}
	}
	if secured {
		// Only a cluster with ElasticsearchUsers has this one.
		if err := p.readOwn(ctx, names.UsersSecret(cluster), false, p.live); err != nil {
			return err
		}
	}

	if secret := p.secrets[elastic]; secret != nil && !owned.By(p.es, secret) {
		// The password of a deleted cluster of this name is about to go, and is not the user's choice.
		if conflict, ok := errors.AsType[*owned.ConflictError](owned.Check(p.es, secret)); ok && conflict.Predecessor {
			return conflict
		}
		delete(p.secrets, elastic)
		p.last.usersElastic = true
	}
	if err := p.readProvided(ctx); err != nil {
		return err
	}
	if secret := p.provided[elastic]; p.last.usersElastic && (secret == nil || owned.By(p.es, secret)) {
		p.last.usersElastic = false
		delete(p.provided, elastic)
		if err := p.readOwn(ctx, elastic, true, true); err != nil {
			return err
		}
		if secret := p.secrets[elastic]; secret != nil && !owned.By(p.es, secret) {
			return owned.Stale(secret)
		}
		return p.readProvided(ctx)
	}
	return nil
}

// readKeystores reads the Secret of each digest that is in use, or that still has one.
func (p *pass) readKeystores(ctx context.Context) error {
	var cached corev1.SecretList
	err := p.writer.Client.List(ctx, &cached, client.InNamespace(p.es.Namespace), client.MatchingFields{kubecache.IndexCluster: p.es.Name}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return fmt.Errorf("listing the cluster's Secrets: %w", err)
	}
	use := keystoreUseOf(p.es)
	digests := []string{use.wanted, p.last.result.SecureSettings}
	for i := range cached.Items {
		if digest, ok := names.ParseKeystore(p.es.Name, cached.Items[i].Name); ok {
			digests = append(digests, digest)
		}
	}
	for _, digest := range distinct(use.granted, digests) {
		if err := p.readOwn(ctx, names.KeystoreOf(p.es.Name, digest), true, p.live); err != nil {
			return err
		}
	}
	return nil
}

// readOwn asks the API server only where the cache is in doubt. For a new cluster it is not:
// if a Secret exists after all, creating it fails, and the pass runs again with live set.
func (p *pass) readOwn(ctx context.Context, name string, expected, live bool) error {
	key := client.ObjectKey{Namespace: p.es.Namespace, Name: name}
	secret, err := getSecret(ctx, p.writer.Client, key)
	if err != nil {
		return err
	}
	var version string
	if secret != nil {
		version = secret.ResourceVersion
	}
	doubt := expected && secret == nil && p.es.Status.ClusterUUID != ""
	if p.last.own != nil {
		doubt = version != p.last.own[name]
	}
	if live || doubt {
		if secret, err = getSecret(ctx, p.writer.Live, key); err != nil {
			return err
		}
	}
	p.secrets[name] = secret
	return nil
}

func (p *pass) readProvided(ctx context.Context) error {
	wanted := references(p.es)
	if p.last.usersElastic {
		wanted = append(wanted, names.ElasticUser(p.es.Name))
	}
	p.referenced.Refer(client.ObjectKeyFromObject(p.es), wanted)
	for _, name := range wanted {
		secret, err := p.referenced.Get(ctx, client.ObjectKey{Namespace: p.es.Namespace, Name: name})
		if err != nil {
			return err
		}
		p.provided[name] = secret
	}
	return nil
}

// references lists the Secrets that the spec names.
func references(es *v1.Elasticsearch) []string {
	var all []string
	for _, source := range es.Spec.SecureSettings {
		all = append(all, source.SecretName)
	}
	if es.Spec.Distribution.Secured() {
		all = append(all, es.Spec.HTTP.TLS.Certificate.SecretName)
		for _, ref := range slices.Concat(es.Spec.Auth.FileRealm, es.Spec.Auth.Roles) {
			all = append(all, ref.SecretName)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return name == "" })
}

func getSecret(ctx context.Context, reader client.Reader, key client.ObjectKey) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := reader.Get(ctx, key, secret)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}
	return secret, nil
}
