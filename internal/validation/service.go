package validation

import (
	corev1 "k8s.io/api/core/v1"
)

func (c *check) service() {
	path, service := specPath.Child("http", "service"), &c.spec.HTTP.Service
	c.metadata(service.Metadata, path.Child("metadata"))
	path = path.Child("spec")
	switch service.Spec.Type {
	case "", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer:
	default:
		c.refuse(path.Child("type"), "must be ClusterIP, NodePort or LoadBalancer")
	}
	for i, port := range service.Spec.Ports {
		if port.Port < 1 || port.Port > 65535 {
			c.refuse(path.Child("ports").Index(i).Child("port"), "must be from 1 to 65535")
		}
	}
	c.foreignSelector(service.Spec.Selector, path.Child("selector"))
}
