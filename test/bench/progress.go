package main

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// progress tells from watches, which cost the API server little, how far the fleet has come.
type progress struct {
	clusters     int
	statefulSets appslisters.StatefulSetNamespaceLister
	secrets      cache.GenericNamespaceLister
}

func watchFleet(ctx context.Context, client kubernetes.Interface, config *rest.Config, f fleet) (progress, error) {
	typed := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(fleetNamespace))
	names := metadatainformer.NewFilteredSharedInformerFactory(metadata.NewForConfigOrDie(config), 0, fleetNamespace, nil)
	p := progress{
		clusters:     f.clusters,
		statefulSets: typed.Apps().V1().StatefulSets().Lister().StatefulSets(fleetNamespace),
		secrets:      names.ForResource(corev1.SchemeGroupVersion.WithResource("secrets")).Lister().ByNamespace(fleetNamespace),
	}
	typed.Start(ctx.Done())
	names.Start(ctx.Done())
	typed.WaitForCacheSync(ctx.Done())
	names.WaitForCacheSync(ctx.Done())
	return p, ctx.Err()
}

func (p progress) await(ctx context.Context) error {
	next, missing, lastLog := 0, "", time.Now()
	err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		for ; next < p.clusters; next++ {
			if missing = p.missing(clusterName(next)); missing != "" {
				break
			}
		}
		if missing != "" && time.Since(lastLog) > 10*time.Second {
			log.Printf("at least %d of %d clusters are complete; waiting for %s", next, p.clusters, missing)
			lastLog = time.Now()
		}
		return next == p.clusters, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", missing, context.Cause(ctx))
	}
	return nil
}

// missing names the first thing that a cluster still lacks, or is empty.
func (p progress) missing(cluster string) string {
	secrets := []string{cluster + "-es-elastic-user", cluster + "-es-http-certs-public"}
	for _, set := range setNames {
		name := cluster + "-es-" + set
		statefulSet, err := p.statefulSets.Get(name)
		if err != nil || ptr.Deref(statefulSet.Spec.Replicas, 0) != nodesPerSet {
			return fmt.Sprintf("StatefulSet %s to have %d replicas", name, nodesPerSet)
		}
		secrets = append(secrets, requiredSecrets(statefulSet.Spec.Template.Spec.Volumes)...)
	}
	for _, name := range secrets {
		if _, err := p.secrets.Get(name); err != nil {
			return "Secret " + name
		}
	}
	return ""
}

// requiredSecrets lists the Secrets that a pod with these volumes cannot start without.
func requiredSecrets(volumes []corev1.Volume) []string {
	var names []string
	for _, volume := range volumes {
		if secret := volume.Secret; secret != nil && !ptr.Deref(secret.Optional, false) {
			names = append(names, secret.SecretName)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if secret := source.Secret; secret != nil && !ptr.Deref(secret.Optional, false) {
				names = append(names, secret.Name)
			}
		}
	}
	return names
}
