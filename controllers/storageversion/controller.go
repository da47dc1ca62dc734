// Package storageversion leaves nothing behind that depends on an old API version, so that the
// version can be dropped from the CRD.
//
// It rewrites every Elasticsearch, then trims the CRD's status.storedVersions. A rewrite changes
// neither spec nor status. No progress is recorded: after a crash the pass starts again, and objects
// that are done cost no write to etcd. The trim has the resourceVersion that the CRD had before the
// pass as its precondition, so it fails if the storage version was anything else in between.
package storageversion

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=elasticsearches.shardwright.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions/status,resourceNames=elasticsearches.shardwright.io,verbs=update
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches,verbs=get;list;patch
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches/status,verbs=patch;update
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// settleTime lets every API server notice a change of the CRD. Until it has, it writes the old
// version. Nothing reports when that is; they themselves allow 5 s before they serve a new CRD.
const settleTime = 5 * time.Second

// Options configures the migrator.
type Options struct {
	// Namespaces are all that the operator may read. If there are any, storedVersions is never trimmed.
	Namespaces []string
}

type migrator struct {
	client     client.Client // uncached
	events     events.EventRecorder
	namespaces []string

	// These only save, delay or bring forward work, so losing them in a restart is harmless.
	seen, swept, refused revision
	seenAt               time.Time
}

// revision identifies one spec of the CRD.
type revision struct {
	uid        string
	generation int64
}

// Setup adds the migrator to a manager.
func Setup(mgr ctrl.Manager, opts Options) error {
	live, err := client.New(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	// A cache of its own, because the role allows a watch of this one CRD only.
	crds, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(),
		DefaultFieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, names.ElasticsearchCRD),
	})
	if err != nil {
		return err
	}
	if err := mgr.Add(crds); err != nil {
		return err
	}
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))

	return ctrl.NewControllerManagedBy(mgr).Named("storageversion").
		WatchesRawSource(source.Kind[client.Object](crds, crd, &handler.EnqueueRequestForObject{})).
		WithOptions(controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](time.Second, 5*time.Minute)}).
		Complete(&migrator{client: live, events: mgr.GetEventRecorder("shardwright"), namespaces: opts.Namespaces})
}

// Reconcile makes one pass over all objects, if the CRD calls for one.
func (m *migrator) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := m.client.Get(ctx, req.NamespacedName, crd); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	current := revision{string(crd.UID), crd.Generation}
	storage, managers := needs(crd)
	if storage && (crd.Spec.Conversion == nil || crd.Spec.Conversion.Strategy != apiextensionsv1.WebhookConverter) {
		// The API server would change only the apiVersion, and store v1beta1's fields as if they were v1's.
		const note = "Objects may be stored as v1beta1, but the CRD has no conversion webhook, so none is rewritten. Apply config/default"
		ctrl.LoggerFrom(ctx).Info(note)
		m.announce(crd, corev1.EventTypeWarning, "ConversionMissing", note)
		return ctrl.Result{}, nil
	}
	managers = managers || m.refused == current
	trim := storage && len(m.namespaces) == 0
	if !trim && (m.swept == current || !storage && !managers) {
		return ctrl.Result{}, nil
	}
	if m.seen != current {
		m.seen, m.seenAt = current, time.Now()
	}
	if left := settleTime - time.Since(m.seenAt); left > 0 {
		return ctrl.Result{RequeueAfter: left}, nil
	}

	done, err := m.sweep(ctx, storage)
	if ctx.Err() != nil {
		return ctrl.Result{}, nil // The next leader starts again.
	}
	if err != nil {
		m.announce(crd, corev1.EventTypeWarning, "MigrationFailed", err.Error())
		return ctrl.Result{}, err
	}
	if trim {
		crd.Status.StoredVersions = []string{v1.GroupVersion.Version}
		if err := m.client.Status().Update(ctx, crd); apierrors.IsConflict(err) {
			return ctrl.Result{}, nil // The change that conflicted brings another pass.
		} else if err != nil {
			return ctrl.Result{}, fmt.Errorf("trimming storedVersions: %w", err)
		}
		ctrl.LoggerFrom(ctx).Info("Every object is stored as v1", "objects", done.rewritten)
		m.announce(crd, corev1.EventTypeNormal, "Migrated", fmt.Sprintf("All %d objects are stored as v1", done.rewritten))
	} else if storage {
		ctrl.LoggerFrom(ctx).Info("Leaving storedVersions as it is, because other namespaces may hold old objects", "namespaces", m.namespaces)
	}
	if err := done.refused.err("managedFields still name an old version"); err != nil {
		m.refused = current
		m.announce(crd, corev1.EventTypeWarning, "ManagedFieldsOutdated", err.Error())
		return ctrl.Result{}, err
	}
	m.swept = current
	return ctrl.Result{}, nil
}

// needs reports whether objects may be stored in an old version, and whether their field managers may
// name a version that is no longer served. While it is served, its clients would only put it back.
func needs(crd *apiextensionsv1.CustomResourceDefinition) (storage, managers bool) {
	stable := v1.GroupVersion.Version
	storesV1, servesOther := false, false
	for _, version := range crd.Spec.Versions {
		storesV1 = storesV1 || version.Name == stable && version.Storage
		servesOther = servesOther || version.Name != stable && version.Served
	}
	if !storesV1 || crd.DeletionTimestamp != nil {
		return false, false
	}
	return !slices.Equal(crd.Status.StoredVersions, []string{stable}), !servesOther
}

func (m *migrator) announce(crd *apiextensionsv1.CustomResourceDefinition, eventType, reason, note string) {
	// Events about a CRD live in the default namespace, which a namespaced role need not cover.
	if len(m.namespaces) == 0 {
		m.events.Eventf(crd, nil, eventType, reason, "Migrate", "%s", note[:min(len(note), 1024)])
	}
}
