package render

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
	"github.com/shardwright/shardwright/internal/spec/serviceports"
)

// HTTPService is the Service for clients. The user's ports and selector, if given, replace ours.
func HTTPService(es *v1.Elasticsearch, withoutDedicatedMasters bool) *corev1.Service {
	given := es.Spec.HTTP.Service
	service := &corev1.Service{ObjectMeta: clusterMeta(es, names.HTTPService(es.Name)), Spec: *given.Spec.DeepCopy()}
	service.Labels = merged(given.Metadata.Labels, service.Labels)
	service.Annotations = maps.Clone(given.Metadata.Annotations)
	if len(service.Spec.Selector) == 0 {
		service.Spec.Selector = clusterLabels(es.Name)
		if withoutDedicatedMasters {
			service.Spec.Selector[v1.LabelDedicatedMaster] = "false"
		}
	}
	for i, port := range serviceports.Resolve(&es.Spec) {
		service.Spec.Ports[i] = port.ServicePort
	}
	if len(service.Spec.Ports) == 0 {
		service.Spec.Ports = []corev1.ServicePort{servicePort(scheme(desired.ClientsUseTLS(es)), names.HTTPPort)}
	}
	return service
}

// SeedService resolves to every master, so that the seed hosts never change.
func SeedService(es *v1.Elasticsearch) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: clusterMeta(es, names.SeedService(es.Name)),
		Spec:       headless(masterLabels(es.Name), servicePort(transportPortName, names.TransportPort)),
	}
}

// headless includes unready pods, because recovery must never depend on readiness.
func headless(selector map[string]string, port corev1.ServicePort) corev1.ServiceSpec {
	return corev1.ServiceSpec{
		ClusterIP:                corev1.ClusterIPNone,
		PublishNotReadyAddresses: true,
		Selector:                 selector,
		Ports:                    []corev1.ServicePort{port},
	}
}

func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}
}

// transportPortName tells a service mesh not to parse the traffic.
const transportPortName = "tcp-transport"

func scheme(https bool) string {
	if https {
		return "https"
	}
	return "http"
}
