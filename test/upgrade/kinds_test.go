package upgrade

import (
	"os"
	"path"
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/test/envtest"
)

// TestEveryKindIsCovered fails for a new kind until the places that list kinds by hand know of it.
func TestEveryKindIsCovered(t *testing.T) {
	g := NewWithT(t)
	install(t, "config/default")
	crds := &apiextensionsv1.CustomResourceDefinitionList{}
	g.Expect(env.Client.List(t.Context(), crds)).To(Succeed())
	bases, err := os.ReadDir(envtest.Path("config/crd/bases"))
	g.Expect(bases, err).To(HaveLen(len(crds.Items)))

	t.Run("by the roles for users", func(t *testing.T) { testUserRoles(t, crds.Items) })
	t.Run("by the health check for Argo CD", func(t *testing.T) { testArgoCDHealthCheck(t, crds.Items) })
}

func testUserRoles(t *testing.T, crds []apiextensionsv1.CustomResourceDefinition) {
	g, namespace := NewWithT(t), env.Namespace(t)
	for _, user := range []string{"viewer", "editor"} {
		kubectl(g, "", "create", "rolebinding", user, "--namespace", namespace, "--clusterrole=shardwright-"+user, "--user", user)
	}
	read := []string{"get", "list", "watch"}
	edit := slices.Concat(read, []string{"update", "patch"})
	all := slices.Concat(edit, []string{"create", "delete"})
	for _, crd := range crds {
		allowed := func(user, subresource string) (verbs []string, err error) {
			for _, verb := range all {
				review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: namespace, Verb: verb, Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural, Subresource: subresource,
				}}}
				if err := env.Client.Create(t.Context(), review); err != nil {
					return nil, err
				} else if review.Status.Allowed {
					verbs = append(verbs, verb)
				}
			}
			return verbs, nil
		}
		editor := all
		if crd.Spec.Names.Kind == "NodeSet" {
			editor = edit // Only the operator creates and deletes them.
		}
		// The authorizer may take a moment to see the bindings.
		g.Eventually(allowed, "30s").WithArguments("editor", "").Should(Equal(editor), crd.Name)
		g.Expect(allowed("editor", "status")).To(BeEmpty(), crd.Name)
		g.Expect(allowed("viewer", "")).To(Equal(read), crd.Name)
		g.Expect(allowed("viewer", "status")).To(Equal(read), crd.Name)
	}
}

// testArgoCDHealthCheck does not run the script in the manual. It checks that the script is chosen for each kind,
// and that each kind has the fields that the script waits for.
func testArgoCDHealthCheck(t *testing.T, crds []apiextensionsv1.CustomResourceDefinition) {
	g := NewWithT(t)
	manual, err := os.ReadFile(envtest.Path("docs/tasks/install.md"))
	g.Expect(err).NotTo(HaveOccurred())
	block := regexp.MustCompile("(?s)```yaml\n(data:\n  resource.customizations:.*?)```").FindSubmatch(manual)
	g.Expect(block).NotTo(BeNil(), "docs/tasks/install.md no longer has the health check")
	var configMap corev1.ConfigMap
	g.Expect(yaml.UnmarshalStrict(block[1], &configMap)).To(Succeed())
	var customizations map[string]map[string]string
	g.Expect(yaml.UnmarshalStrict([]byte(configMap.Data["resource.customizations"]), &customizations)).To(Succeed())
	g.Expect(customizations).To(And(HaveLen(1), HaveEach(HaveKey("health.lua"))))

	for pattern := range customizations {
		for _, crd := range crds {
			g.Expect(path.Match(pattern, crd.Spec.Group+"/"+crd.Spec.Names.Kind)).To(BeTrue(), crd.Name)
			for _, version := range crd.Spec.Versions {
				g.Expect(version.Schema.OpenAPIV3Schema.Properties["status"].Properties).To(And(HaveKey("observedGeneration"), HaveKey("conditions")), crd.Name)
			}
		}
	}
}
