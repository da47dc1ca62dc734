// Package kubecache decides what the manager's cache holds, so that the operator's memory follows
// its own clusters and not the size of the Kubernetes cluster.
package kubecache

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
)

// NewScheme returns a scheme with every kind that the operator handles.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(AddToScheme(scheme))
	return scheme
}

// AddToScheme adds every kind that the operator handles to a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, v1.AddToScheme, v1beta1.AddToScheme)
	return builder.AddToScheme(scheme)
}

// Options limits a cache to the operator's own objects in the namespaces, or in all if there are none.
func Options(namespaces []string) cache.Options {
	ours, err := labels.Parse(v1.LabelCluster)
	utilruntime.Must(err)

	options := cache.Options{
		DefaultTransform: trim,
		ByObject: map[client.Object]cache.ByObject{
			&appsv1.StatefulSet{}:           {Label: ours},
			&corev1.ConfigMap{}:             {Label: ours},
			&corev1.PersistentVolumeClaim{}: {Label: ours},
			&corev1.Pod{}:                   {Label: ours},
			&corev1.Secret{}:                {Label: ours},
			&corev1.Service{}:               {Label: ours},
			&policyv1.PodDisruptionBudget{}: {Label: ours},
		},
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return options
}

// IndexCluster names the index that finds a cluster's objects without a walk over all of a namespace's.
// The cluster controller adds it for the kinds that are listed in every pass.
const IndexCluster = "cluster"

// ClusterOf gives an object's keys in that index.
func ClusterOf(obj client.Object) []string { return []string{obj.GetLabels()[v1.LabelCluster]} }

// trim drops what no controller reads. A cached pod or StatefulSet can therefore be patched, but never updated.
func trim(in any) (any, error) {
	if object, ok := in.(metav1.Object); ok && object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	switch object := in.(type) {
	case *corev1.Pod:
		volumes := object.Spec.Volumes
		object.Spec = corev1.PodSpec{NodeName: object.Spec.NodeName}
		if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == v1.DataVolume }); i >= 0 {
			object.Spec.Volumes = []corev1.Volume{volumes[i]}
		}
	case *appsv1.StatefulSet:
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: object.Spec.Template.Labels}}
		object.Spec = appsv1.StatefulSetSpec{Replicas: object.Spec.Replicas, Template: template}
	}
	return in, nil
}
