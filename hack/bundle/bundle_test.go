package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/gomega"
	"github.com/operator-framework/api/pkg/manifests"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

var testRelease = release{
	version: semver.MustParse("1.2.3"), channel: "stable",
	image: "example.com/shardwright:v1.2.3", bundleImage: "example.com/shardwright-bundle:v1.2.3",
}

func generated(g Gomega, what, root string) string {
	kustomize, err := exec.Command("../tool.sh", "kustomize").Output()
	g.Expect(err).NotTo(HaveOccurred())
	input, err := exec.Command(strings.TrimSpace(string(kustomize)), "build", "../../config/manifests").Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(generate(what, testRelease, bytes.NewReader(input), root)).To(Succeed())
	g.Expect(filepath.Join(root, what+".Dockerfile")).To(BeARegularFile())
	g.Expect(os.ReadFile("../../.dockerignore")).To(ContainSubstring("\n!"+what+"\n"), "Docker would not see what the Dockerfile copies")
	return filepath.Join(root, what)
}

func TestBundle(t *testing.T) {
	g := NewWithT(t)
	dir := generated(g, "bundle", t.TempDir())
	bundle, err := manifests.GetBundleFromDir(dir)
	g.Expect(err).NotTo(HaveOccurred())
	csv := bundle.CSV.Spec

	t.Run("passes the validators, OperatorHub's included", func(t *testing.T) {
		validators := validation.DefaultBundleValidators.WithValidators(
			validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator, validation.StandardCategoriesValidator,
			validation.GoodPracticesValidator, validation.AlphaDeprecatedAPIsValidator, validation.ObjectValidator)
		results := validators.Validate(bundle.ObjectsToValidate()...)
		NewWithT(t).Expect(results).NotTo(BeEmpty())
		for _, result := range results {
			for _, problem := range result.Errors {
				t.Error(problem)
			}
			for _, warning := range result.Warnings {
				// Nobody should create a NodeSet or use v1beta1, so neither has an example.
				if !strings.Contains(warning.Detail, "should have an example") {
					t.Error(warning)
				}
			}
		}
	})

	t.Run("uses OLM's certificate for both webhooks", func(t *testing.T) {
		g := NewWithT(t)
		g.Expect(csv.WebhookDefinitions).To(ContainElements(HaveField("Type", olm.ValidatingAdmissionWebhook), HaveField("Type", olm.ConversionWebhook)))
		g.Expect(csv.WebhookDefinitions).To(HaveEach(HaveField("TargetPort.IntVal", int32(9443))))
		manager := csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0]
		g.Expect(manager.Image).To(Equal(testRelease.image))
		g.Expect(manager.Args).To(ContainElement("--webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs"))
		g.Expect(csv.InstallStrategy.StrategySpec.ClusterPermissions[0].Rules).To(And(
			ContainElement(HaveField("Resources", ContainElement("statefulsets"))),
			Not(ContainElement(HaveField("Resources", ContainElement("validatingwebhookconfigurations"))))))
		g.Expect(bundle.V1CRDs).To(ContainElement(HaveField("Spec.Conversion",
			And(Not(BeNil()), HaveField("Webhook.ClientConfig.Service.Name", "shardwright-controller-manager-service")))))
	})

	t.Run("describes every kind, and validates and has an example of each that users write", func(t *testing.T) {
		g := NewWithT(t)
		bases, err := filepath.Glob("../../config/crd/bases/*.yaml")
		g.Expect(bases, err).To(HaveLen(len(bundle.V1CRDs)))
		var examples []metav1.TypeMeta
		g.Expect(yaml.Unmarshal([]byte(bundle.CSV.Annotations["alm-examples"]), &examples)).To(Succeed())
		for _, crd := range bundle.V1CRDs {
			g.Expect(csv.CustomResourceDefinitions.Owned).To(ContainElement(And(
				HaveField("Name", crd.Name), HaveField("StatusDescriptors", ContainElement(HaveField("Path", "conditions"))))))
			if crd.Spec.Names.Kind != "NodeSet" {
				g.Expect(examples).To(ContainElement(HaveField("Kind", crd.Spec.Names.Kind)))
				g.Expect(csv.WebhookDefinitions).To(ContainElement(
					HaveField("Rules", ContainElement(HaveField("Resources", ContainElement(crd.Spec.Names.Plural))))))
			}
		}
	})

	t.Run("lacks the match conditions only because OLM has no field for them", func(t *testing.T) {
		_, exists := reflect.TypeFor[olm.WebhookDescription]().FieldByName("MatchConditions")
		NewWithT(t).Expect(exists).To(BeFalse(), "OLM now takes match conditions: copy them in webhooks, and correct docs/tasks/install.md")
	})

	t.Run("tells OpenShift its versions, and not to offer NodeSets", func(t *testing.T) {
		g := NewWithT(t)
		g.Expect(csv.MinKubeVersion).To(Equal("1.30.0"), "raise the OpenShift version with it")
		g.Expect(os.ReadFile(filepath.Join(dir, "metadata", "annotations.yaml"))).To(ContainSubstring("com.redhat.openshift.versions: v4.17\n"))
		g.Expect(os.ReadFile(dir + ".Dockerfile")).To(ContainSubstring(`LABEL com.redhat.openshift.versions="v4.17"`))
		g.Expect(bundle.CSV.Annotations).To(HaveKeyWithValue("operators.operatorframework.io/internal-objects", MatchJSON(`["nodesets.shardwright.io"]`)))
	})

	t.Run("describes only fields that exist", func(t *testing.T) {
		g := NewWithT(t)
		schemas := map[string]*apiextensionsv1.JSONSchemaProps{}
		for _, crd := range bundle.V1CRDs {
			for _, version := range crd.Spec.Versions {
				schemas[crd.Name+"/"+version.Name] = version.Schema.OpenAPIV3Schema
			}
		}
		g.Expect(csv.CustomResourceDefinitions.Owned).To(HaveLen(len(schemas)))
		for _, owned := range csv.CustomResourceDefinitions.Owned {
			schema := schemas[owned.Name+"/"+owned.Version]
			for _, descriptor := range owned.SpecDescriptors {
				g.Expect(hasField(*schema, "spec."+descriptor.Path)).To(BeTrue(), descriptor.Path)
			}
			for _, descriptor := range owned.StatusDescriptors {
				g.Expect(hasField(*schema, "status."+descriptor.Path)).To(BeTrue(), descriptor.Path)
			}
		}
	})
}

func hasField(schema apiextensionsv1.JSONSchemaProps, path string) bool {
	for step := range strings.SplitSeq(path, ".") {
		name, indexed := strings.CutSuffix(step, "[0]")
		var ok bool
		if schema, ok = schema.Properties[name]; !ok {
			return false
		}
		if indexed {
			schema = *schema.Items.Schema
		}
	}
	return true
}

func TestCatalogOffersTheBundle(t *testing.T) {
	g := NewWithT(t)
	text, err := os.ReadFile(filepath.Join(generated(g, "catalog", t.TempDir()), "shardwright", "catalog.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	blobs := map[any]blob{}
	for document := range strings.SplitSeq(string(text), "---\n") {
		var b blob
		g.Expect(yaml.Unmarshal([]byte(document), &b)).To(Succeed())
		blobs[b["schema"]] = b
	}
	g.Expect(blobs["olm.package"]).To(HaveKeyWithValue("defaultChannel", blobs["olm.channel"]["name"]))
	g.Expect(blobs["olm.channel"]["entries"]).To(ConsistOf(blob{"name": "shardwright.v1.2.3", "skipRange": "<1.2.3"}))
	g.Expect(blobs["olm.bundle"]).To(And(HaveKeyWithValue("name", "shardwright.v1.2.3"), HaveKeyWithValue("image", testRelease.bundleImage)))
	g.Expect(blobs["olm.bundle"]["properties"]).To(ContainElement(HaveKeyWithValue("value", blob{"packageName": "shardwright", "version": "1.2.3"})))
}

func TestUnknownKindIsRefused(t *testing.T) {
	err := generate("bundle", testRelease, strings.NewReader("{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}"), t.TempDir())
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("ConfigMap extra")))
}
