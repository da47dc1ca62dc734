package main

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/operator-framework/api/pkg/lib/version"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	packageName = "shardwright"
	// servicePort is what OLM calls a webhook's containerPort.
	servicePort = 443
)

// completeCSV adds to the hand-written CSV all that the rest of config/ already says.
func (s *source) completeCSV(r release) error {
	examples, err := json.MarshalIndent(s.examples, "", "  ")
	if err != nil {
		return err
	}
	csv := &s.csv
	csv.Name = packageName + ".v" + r.version.String()
	csv.Annotations["alm-examples"] = string(examples)
	csv.Annotations["containerImage"] = r.image
	csv.Annotations["olm.skipRange"] = "<" + r.version.String()
	csv.Spec.Version = version.OperatorVersion{Version: r.version}
	csv.Spec.RelatedImages = []olm.RelatedImage{{Name: "manager", Image: r.image}}

	pod := &s.deployment.Spec.Template.Spec
	manager := &pod.Containers[0]
	manager.Image = r.image
	install := &csv.Spec.InstallStrategy.StrategySpec
	install.DeploymentSpecs = []olm.StrategyDeploymentSpec{{Name: s.deployment.Name, Label: s.deployment.Labels, Spec: s.deployment.Spec}}
	install.Permissions = s.permissions("Role", pod.ServiceAccountName)
	install.ClusterPermissions = s.permissions("ClusterRole", pod.ServiceAccountName)

	port := slices.IndexFunc(manager.Ports, func(port corev1.ContainerPort) bool { return port.Name == "webhooks" })
	if port < 0 {
		return errors.New(`the Deployment has no port called "webhooks"`)
	}
	csv.Spec.WebhookDefinitions = s.webhooks(intstr.FromInt32(manager.Ports[port].ContainerPort))
	return nil
}

func (s *source) permissions(kind, account string) []olm.StrategyDeploymentPermissions {
	permissions := olm.StrategyDeploymentPermissions{ServiceAccountName: account}
	for _, role := range s.roles {
		if role.Kind == kind && s.bound(role) {
			permissions.Rules = append(permissions.Rules, role.Rules...)
		}
	}
	return []olm.StrategyDeploymentPermissions{permissions}
}

// webhooks has to leave out the match conditions, for which a CSV has no field. So under OLM the API server also
// asks the operator about edits of labels and finalizers, and refuses them while the operator is down.
func (s *source) webhooks(target intstr.IntOrString) []olm.WebhookDescription {
	var definitions []olm.WebhookDescription
	for _, hook := range s.admission.Webhooks {
		definitions = append(definitions, olm.WebhookDescription{
			Type: olm.ValidatingAdmissionWebhook, GenerateName: hook.Name,
			DeploymentName: s.deployment.Name, ContainerPort: servicePort, TargetPort: &target, WebhookPath: hook.ClientConfig.Service.Path,
			Rules: hook.Rules, FailurePolicy: hook.FailurePolicy, MatchPolicy: hook.MatchPolicy, ObjectSelector: hook.ObjectSelector,
			SideEffects: hook.SideEffects, TimeoutSeconds: hook.TimeoutSeconds, AdmissionReviewVersions: hook.AdmissionReviewVersions,
		})
	}
	for _, crd := range s.crds {
		if crd.Spec.Conversion == nil {
			continue
		}
		hook := crd.Spec.Conversion.Webhook
		definitions = append(definitions, olm.WebhookDescription{
			Type: olm.ConversionWebhook, GenerateName: "convert." + crd.Name, ConversionCRDs: []string{crd.Name},
			DeploymentName: s.deployment.Name, ContainerPort: servicePort, TargetPort: &target, WebhookPath: hook.ClientConfig.Service.Path,
			SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: hook.ConversionReviewVersions,
		})
	}
	return definitions
}
