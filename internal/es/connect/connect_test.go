package connect

import (
	"crypto/tls"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
)

func TestOnlyRunningPodsWithAnAddressAreEndpoints(t *testing.T) {
	pod := func(name, ip, runningContainer string, annotations map[string]string) *corev1.Pod {
		p := &corev1.Pod{}
		p.Name, p.Annotations, p.Status.PodIP = name, annotations, ip
		p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: runningContainer, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
		return p
	}
	NewWithT(t).Expect(endpoints([]*corev1.Pod{
		pod("b", "2001:db8::1", names.Container, map[string]string{v1.AnnotationScheme: "http", v1.AnnotationRoles: "data"}),
		pod("a", "192.0.2.1", names.Container, map[string]string{v1.AnnotationRoles: "data,master", v1.AnnotationVersion: "8.19.0"}),
		pod("no-address", "", names.Container, nil),
		pod("only-a-sidecar", "192.0.2.2", "sidecar", nil),
	})).To(Equal([]esclient.Endpoint{
		{Node: "a", URL: "https://192.0.2.1:9200", Master: true, Version: esversion.Of("8.19.0")},
		{Node: "b", URL: "http://[2001:db8::1]:9200"},
	}))
}

func TestATransportLastsAsLongAsItsClusterAndItsTrust(t *testing.T) {
	g := NewWithT(t)
	var pool Pool
	es, trust, rotated := &v1.Elasticsearch{}, &tls.Config{}, &tls.Config{}
	es.Name, es.UID = "logs", "first"

	first := pool.cached(es, trust).transport
	g.Expect(pool.cached(es, trust).transport).To(BeIdenticalTo(first))
	second := pool.cached(es, rotated).transport
	g.Expect(second.TLSClientConfig).To(BeIdenticalTo(rotated))
	es.UID = "created again"
	g.Expect(pool.cached(es, rotated).transport).NotTo(BeIdenticalTo(second))
	pool.Forget(types.NamespacedName{Name: "logs"})
	g.Expect(pool.byCluster).To(BeEmpty())
}
