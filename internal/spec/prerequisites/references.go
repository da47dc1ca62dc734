package prerequisites

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/dynamic"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// reference is a field that names an object in the cluster's namespace. An empty name is a field that is not set.
type reference struct {
	path *field.Path
	name string
}

// referenceGroup is the references to objects of one kind.
type referenceGroup struct {
	kind, resource string
	// consequence is what holds for as long as one of them is missing.
	consequence string
	refs        []reference
}

func references(es *v1.Elasticsearch) []referenceGroup {
	const stalled = "the cluster will not become ready"
	spec, path := &es.Spec, field.NewPath("spec")

	secrets := []reference{{path.Child("http", "tls", "certificate", "secretName"), spec.HTTP.TLS.Certificate.SecretName}}
	for i, source := range spec.SecureSettings {
		secrets = append(secrets, reference{path.Child("secureSettings").Index(i).Child("secretName"), source.SecretName})
	}
	for i, ref := range spec.Auth.FileRealm {
		secrets = append(secrets, reference{path.Child("auth", "fileRealm").Index(i).Child("secretName"), ref.SecretName})
	}
	for i, ref := range spec.Auth.Roles {
		secrets = append(secrets, reference{path.Child("auth", "roles").Index(i).Child("secretName"), ref.SecretName})
	}
	var claims []reference
	for i, repository := range spec.Snapshots.Repositories {
		claims = append(claims, reference{path.Child("snapshots", "repositories").Index(i).Child("claimName"), repository.ClaimName})
	}
	peers := reference{path.Child("transport", "tls", "certificateAuthorities", "configMapName"), spec.Transport.TLS.CertificateAuthorities.ConfigMapName}

	return []referenceGroup{
		{"Secret", "secrets", stalled, secrets},
		{"ConfigMap", "configmaps", stalled, []reference{peers}},
		{"claim", "persistentvolumeclaims", "no node will restart to mount it", claims},
	}
}

// missing warns once of each object that does not exist.
func (g referenceGroup) missing(ctx context.Context, api dynamic.Interface, namespace string) (warnings []string, err error) {
	objects, asked := api.Resource(corev1.SchemeGroupVersion.WithResource(g.resource)).Namespace(namespace), sets.New("")
	for _, ref := range g.refs {
		if asked.Has(ref.name) {
			continue
		}
		asked.Insert(ref.name)
		if _, err := objects.Get(ctx, ref.name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
			warnings = append(warnings, fmt.Sprintf(Missing+"%s: the %s %s does not exist in namespace %s, and %s until it does",
				ref.path, g.kind, ref.name, namespace, g.consequence))
		} else if err != nil {
			return warnings, err
		}
	}
	return warnings, nil
}
