package storageversion

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestManagersInV1(t *testing.T) {
	g := NewWithT(t)
	entry := func(version, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: "editor", Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: version, FieldsV1: metav1.NewFieldsV1(fields)}
	}
	managers, changed, err := managersInV1([]metav1.ManagedFieldsEntry{
		entry(stable, `{"f:spec": {"f:paused": {}}}`),
		entry(draft, `{"f:metadata": {"f:annotations": {"f:shardwright.io/v1-fields": {}}}, "f:spec": {
			"f:allocationAwareness": {"f:attributes": {"v:\"zone\"": {}}},
			"f:nodeSets": {"k:{\"name\":\"all\"}": {"f:attributes": {"k:{\"name\":\"zone\"}": {"f:valueFrom": {"f:nodeLabel": {}}}}}}}}`),
	})
	g.Expect(changed, err).To(BeTrue())
	g.Expect(managers).To(ConsistOf(HaveField("APIVersion", stable)))
	g.Expect(managers[0].FieldsV1.GetRawBytes()).To(MatchJSON(`{"f:spec": {"f:paused": {},
		"f:allocationAwareness": {"f:attributes": {"k:{\"name\":\"zone\"}": {".": {}, "f:name": {}}}},
		"f:nodeSets": {"k:{\"name\":\"all\"}": {"f:attributes": {"k:{\"name\":\"zone\"}": {"f:valueFrom": {"f:nodeLabel": {"f:key": {}}}}}}}}}`))
}
