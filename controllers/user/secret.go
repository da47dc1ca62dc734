package user

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/desired"
	"github.com/shardwright/shardwright/internal/spec/serviceports"
)

// The keys of a user's Secret. ECK's Kibana, Beats and Agent read the same ones.
const (
	keyURL      = "url"
	keyUsername = "username"
	keyPassword = "password"
	keyCA       = "ca.crt"
)

const kindUser = "ElasticsearchUser"

// secrets are the cached Secrets that have a cluster's label.
type secrets struct {
	byName  map[string]*corev1.Secret
	byOwner map[types.UID][]*corev1.Secret
}

func listSecrets(ctx context.Context, cache client.Reader, es *v1.Elasticsearch) (secrets, error) {
	var list corev1.SecretList
	err := cache.List(ctx, &list, client.InNamespace(es.Namespace), client.MatchingLabels{v1.LabelCluster: es.Name})
	all := secrets{byName: map[string]*corev1.Secret{}, byOwner: map[types.UID][]*corev1.Secret{}}
	for i := range list.Items {
		secret := &list.Items[i]
		all.byName[secret.Name] = secret
		if owner := metav1.GetControllerOfNoCopy(secret); owner != nil {
			all.byOwner[owner.UID] = append(all.byOwner[owner.UID], secret)
		}
	}
	return all, err
}

// secret returns nil if there is none of that name. The cache lacks those without the label, so the API server is asked too.
func (p *pass) secret(ctx context.Context, name string) (*corev1.Secret, error) {
	if cached := p.secrets.byName[name]; cached != nil {
		return cached, nil
	}
	secret := &corev1.Secret{}
	if err := p.Live.Get(ctx, client.ObjectKey{Namespace: p.es.Namespace, Name: name}, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return secret, nil
}

// ensureSecret makes or completes a user's Secret, and takes the password from it.
func (p *pass) ensureSecret(ctx context.Context, a *account) error {
	current, err := p.secret(ctx, a.SecretName())
	if err != nil {
		return err
	}
	if err := p.checkFree(a, current); err != nil {
		return err
	}
	secret := current.DeepCopy()
	if secret == nil {
		// The reference does not block the user's deletion, which would take the right to update its finalizers.
		owner := metav1.OwnerReference{APIVersion: v1.GroupVersion.String(), Kind: kindUser, Name: a.Name, UID: a.UID, Controller: new(true)}
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: a.Namespace, Name: a.SecretName(), OwnerReferences: []metav1.OwnerReference{owner}}}
	}
	p.complete(secret, a)
	password, err := credentials.ReadPassword(secret.Data)
	if err != nil {
		return attached.Wait(v1.ReasonSecretUnusable, "Secret %s cannot be used: %v", secret.Name, err).
			Stall("Put a password under the key password, or delete the Secret to have one generated")
	}
	switch {
	case current == nil:
		err = p.Client.Create(ctx, secret)
	case !equality.Semantic.DeepEqual(current, secret):
		err = p.Client.Patch(ctx, secret, client.MergeFromWithOptions(current, client.MergeFromWithOptimisticLock{}))
	}
	if apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) {
		return owned.Stale(secret)
	}
	if err != nil {
		return fmt.Errorf("writing Secret %s: %w", secret.Name, err)
	}
	if current == nil && a.Status.SecretName == secret.Name {
		p.Announce(ctx, a.ElasticsearchUser, corev1.EventTypeWarning, v1.ReasonSecretRegenerated, fmt.Sprintf(
			"the Secret %s was missing, and has been made again. It has a new password, so clients that use the old one are refused", secret.Name))
	}
	a.password, a.Status.SecretName = password, secret.Name
	return p.deleteFormerSecrets(ctx, a)
}

// checkFree returns nil unless the user's Secret, which may be nil, or its name belongs to something else.
func (p *pass) checkFree(a *account, secret *corev1.Secret) error {
	const remedy = "Set spec.secretName to another name"
	if slices.Contains(clusterSecrets(p.es.Name), a.SecretName()) {
		return attached.Wait(v1.ReasonNameTaken, "Elasticsearch %s needs the name %s for a Secret of its own", p.es.Name, a.SecretName()).Stall(remedy)
	}
	if secret == nil || metav1.IsControlledBy(secret, a) {
		return nil
	}
	for _, owner := range secret.OwnerReferences {
		ours := strings.HasPrefix(owner.APIVersion, v1.GroupVersion.Group+"/")
		switch {
		case ours && owner.Kind == kindUser && owner.Name == a.Name:
			return attached.Wait(v1.ReasonNameTaken, "Secret %s belongs to an earlier ElasticsearchUser of this name and awaits garbage collection", secret.Name)
		case ours:
			return attached.Wait(v1.ReasonNameTaken, "Secret %s belongs to %s %s", secret.Name, owner.Kind, owner.Name).Stall(remedy)
		}
	}
	if cluster := secret.Labels[v1.LabelCluster]; cluster != "" && cluster != p.es.Name {
		return attached.Wait(v1.ReasonNameTaken, "Secret %s has the label of Elasticsearch %s", secret.Name, cluster).
			Stall("%s, or remove the label %s if that cluster no longer uses the Secret", remedy, v1.LabelCluster)
	}
	if name := strings.TrimSpace(string(secret.Data[keyUsername])); name != "" && name != a.Name {
		return attached.Wait(v1.ReasonNameTaken, "Secret %s has another user's name under the key username", secret.Name).
			Stall("%s, or remove that key", remedy)
	}
	return nil
}

func clusterSecrets(cluster string) []string {
	return []string{
		names.OperatorSecret(cluster), names.NodeSecret(cluster), names.ElasticUser(cluster), names.Keystore(cluster),
		names.PublicCerts(cluster), names.PublicTransportCerts(cluster), names.UsersSecret(cluster),
	}
}

// complete brings a Secret up to date. In one that the user made, it changes only the keys that it has added itself.
func (p *pass) complete(secret *corev1.Secret, a *account) {
	// The label brings the Secret into the cache, so that a new password is noticed.
	metav1.SetMetaDataLabel(&secret.ObjectMeta, v1.LabelCluster, p.es.Name)
	own := metav1.IsControlledBy(secret, a)
	// Another controller would take the keys out of its Secret again.
	if foreign := !own && metav1.GetControllerOfNoCopy(secret) != nil; foreign || secret.Immutable != nil && *secret.Immutable {
		return
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	if own && len(secret.Data[keyPassword]) == 0 {
		secret.Data[keyPassword] = []byte(credentials.NewPassword())
	}
	wanted := map[string][]byte{keyURL: []byte(clusterURL(p.es)), keyUsername: []byte(a.Name)}
	if desired.ClientsUseTLS(p.es) {
		wanted[keyCA] = p.keyring.CA()
	}
	var added []string
	earlier := strings.Split(secret.Annotations[v1.AnnotationAddedKeys], ",")
	for _, key := range []string{keyCA, keyURL, keyUsername} {
		switch {
		case !own && len(secret.Data[key]) > 0 && !slices.Contains(earlier, key):
		case len(wanted[key]) == 0:
			delete(secret.Data, key)
		default:
			secret.Data[key], added = wanted[key], append(added, key)
		}
	}
	if len(added) > 0 {
		metav1.SetMetaDataAnnotation(&secret.ObjectMeta, v1.AnnotationAddedKeys, strings.Join(added, ","))
	} else {
		delete(secret.Annotations, v1.AnnotationAddedKeys)
	}
}

// deleteFormerSecrets deletes what the operator made for an earlier spec.secretName.
func (p *pass) deleteFormerSecrets(ctx context.Context, a *account) error {
	for _, secret := range p.secrets.byOwner[a.UID] {
		if secret.Name == a.SecretName() || secret.DeletionTimestamp != nil {
			continue
		}
		err := p.Client.Delete(ctx, secret, client.Preconditions{UID: &secret.UID, ResourceVersion: &secret.ResourceVersion})
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting Secret %s: %w", secret.Name, err)
		}
	}
	return nil
}

// clusterURL is the address of the clients' Service.
func clusterURL(es *v1.Elasticsearch) string {
	scheme, port := "http", int32(names.HTTPPort)
	if desired.ClientsUseTLS(es) {
		scheme = "https"
	}
	// The name of a headless Service leads straight to the pods, so its ports mean nothing.
	if ports := serviceports.Resolve(&es.Spec); len(ports) > 0 && es.Spec.HTTP.Service.Spec.ClusterIP != corev1.ClusterIPNone {
		// Where no port leads to Elasticsearch, clients are meant to go through a sidecar.
		port = ports[max(0, slices.IndexFunc(ports, func(p serviceports.Port) bool { return p.HTTP }))].Port
	}
	return fmt.Sprintf("%s://%s.%s.svc:%d", scheme, names.HTTPService(es.Name), es.Namespace, port)
}
