package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

var (
	// labelledResources belong to a cluster by its label.
	labelledResources = []schema.GroupVersionResource{
		setsResource, appsv1.SchemeGroupVersion.WithResource("statefulsets"), podsResource, claimsResource,
		corev1.SchemeGroupVersion.WithResource("services"), policyv1.SchemeGroupVersion.WithResource("poddisruptionbudgets"),
	}
	// attachedResources belong to it by spec.clusterRef.
	attachedResources = []string{"elasticsearchconfigs", "elasticsearchrestores", "elasticsearchsnapshots", "elasticsearchusers"}
)

type objectName struct{ kind, name string }

func stringAt(object map[string]any, fields ...string) string {
	text, _, _ := unstructured.NestedString(object, fields...) // A field of another type counts as missing.
	return text
}

func (d *diagnosis) gatherResources(ctx context.Context) {
	d.redactor.Public(d.es.Namespace, d.es.Spec.Version, names.Container, "/usr/share/elasticsearch")
	d.gatherOne(ctx, clustersResource, d.es.Namespace, d.es.Name)
	// The sets' ConfigMaps only repeat the ledger's config, and a user's may hold the values of environment variables.
	d.gatherOne(ctx, corev1.SchemeGroupVersion.WithResource("configmaps"), d.es.Namespace, names.Discovery(d.es.Name))
	hosts, volumes := map[string]bool{}, map[string]bool{}
	for _, resource := range labelledResources {
		for _, object := range d.fetchList(ctx, resource, ofCluster(d.es)) {
			hosts[stringAt(object.Object, "spec", "nodeName")], volumes[stringAt(object.Object, "spec", "volumeName")] = true, true
			d.keep(resource, &object)
		}
	}
	for _, plural := range attachedResources {
		resource := v1.GroupVersion.WithResource(plural)
		for _, object := range d.fetchList(ctx, resource, metav1.ListOptions{}) {
			if stringAt(object.Object, "spec", "clusterRef", "name") == d.es.Name {
				d.keep(resource, &object)
			}
		}
	}
	d.gatherClusterScoped(ctx, "nodes", hosts)
	d.gatherClusterScoped(ctx, "persistentvolumes", volumes)
}

// gatherClusterScoped stops at the first refusal, because a namespace's users seldom may read these.
func (d *diagnosis) gatherClusterScoped(ctx context.Context, plural string, wanted map[string]bool) {
	delete(wanted, "")
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if forbidden := d.gatherOne(ctx, corev1.SchemeGroupVersion.WithResource(plural), metav1.NamespaceNone, name); forbidden {
			return
		}
	}
}

func (d *diagnosis) gatherOne(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) (forbidden bool) {
	object, err := d.client.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	if d.fetched(resource.Resource+"/"+name, err) {
		d.keep(resource, object)
	}
	return apierrors.IsForbidden(err)
}

func (d *diagnosis) fetchList(ctx context.Context, resource schema.GroupVersionResource, options metav1.ListOptions) []unstructured.Unstructured {
	list, err := d.client.Resource(resource).Namespace(d.es.Namespace).List(ctx, options)
	if !d.fetched(resource.Resource, err) {
		return nil
	}
	return list.Items
}

func (d *diagnosis) keep(resource schema.GroupVersionResource, object *unstructured.Unstructured) {
	// A host's list of images tells of other people's workloads.
	unstructured.RemoveNestedField(object.Object, "status", "images")
	d.redactor.Public(object.GetName())
	d.redactor.Object(object.Object)
	d.gathered[objectName{object.GetKind(), object.GetName()}] = true
	d.findings = append(d.findings, finding{"resources/" + resource.Resource + "/" + object.GetName() + ".yaml", object.Object})
}

// learnSecrets reads the Secrets that the resources refer to, only so that their content can be found in logs and messages.
func (d *diagnosis) learnSecrets(ctx context.Context) {
	wanted := map[string]bool{names.ElasticUser(d.es.Name): true, d.loginSecret: true}
	for _, found := range d.findings {
		findSecretNames("", found.content, wanted)
	}
	delete(wanted, "")
	var unread []string
	var cause error
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if secret, err := d.core.Secrets(d.es.Namespace).Get(ctx, name, metav1.GetOptions{}); err == nil {
			d.redactor.Secret(secret.Data)
		} else if !apierrors.IsNotFound(err) {
			unread, cause = append(unread, name), cmp.Or(cause, err)
		}
	}
	d.fetched("the check that no log quotes the Secrets "+strings.Join(unread, ", "), cause)
}

// findSecretNames adds the Secrets that a value names. field is the name under which the value stands.
func findSecretNames(field string, value any, found map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			findSecretNames(field, item, found)
		}
	case map[string]any:
		found[stringAt(value, "secretName")] = true
		if slices.Contains([]string{"secret", "secretRef", "secretKeyRef"}, field) {
			found[stringAt(value, "name")] = true
		}
		for key, item := range value {
			findSecretNames(key, item, found)
		}
	}
}

// gatherEvents keeps the events about the cluster's objects, and about its pods and claims that no longer exist, the oldest first.
func (d *diagnosis) gatherEvents(ctx context.Context) {
	events := d.fetchList(ctx, corev1.SchemeGroupVersion.WithResource("events"), metav1.ListOptions{})
	when := func(e unstructured.Unstructured) string {
		return cmp.Or(stringAt(e.Object, "series", "lastObservedTime"), stringAt(e.Object, "lastTimestamp"), stringAt(e.Object, "eventTime"))
	}
	slices.SortStableFunc(events, func(a, b unstructured.Unstructured) int { return cmp.Compare(when(a), when(b)) })
	kept := []any{}
	for _, event := range events {
		about := objectName{stringAt(event.Object, "involvedObject", "kind"), stringAt(event.Object, "involvedObject", "name")}
		_, _, ofNode := names.ParseNode(d.es.Name, strings.TrimPrefix(about.name, names.DataClaim("")))
		if d.gathered[about] || ofNode {
			d.redactor.Object(event.Object)
			kept = append(kept, event.Object)
		}
	}
	d.findings = append(d.findings, finding{"events.yaml", kept})
}
