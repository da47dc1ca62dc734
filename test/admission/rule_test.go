package admission

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// rule is a manifest with a gap, "§". One filling is refused at path alone, and its nearest neighbour is admitted.
type rule struct{ name, manifest, refused, admitted, path string }

func fill(manifest, filling string) string { return strings.ReplaceAll(manifest, "§", filling) }

func testRules(t *testing.T, rules []rule) {
	t.Helper()
	u := newUser(t)
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			g := NewWithT(t)
			err := u.try(t, fill(r.manifest, r.refused))
			g.Expect(refusedPaths(err)).To(ConsistOf(r.path), "the answer was: %v", err)
			g.Expect(u.try(t, fill(r.manifest, r.admitted))).To(Succeed())
		})
	}
}

func refusedPaths(err error) (paths []string) {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || status.ErrStatus.Details == nil {
		return nil
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		// After a schema error, the API server notes under no path that it skipped other checks.
		if cause.Field != "" && cause.Field != "<nil>" {
			paths = append(paths, cause.Field)
		}
	}
	return paths
}

// The rest builds manifests in YAML's flow style, from the outside in.

func named(name, spec string) string {
	return `{apiVersion: shardwright.io/v1, kind: Elasticsearch, metadata: {name: "` + name + `"}, spec: {` + spec + `}}`
}

func spec(fields string) string { return named("logs", fields) }

const oneSet = "nodeSets: [{name: all, count: 3}]"

func cluster(fields string) string { return spec("version: 8.19.21, " + oneSet + ", " + fields) }

func sets(list string) string { return spec("version: 8.19.21, nodeSets: [" + list + "]") }

func set(fields string) string { return sets("{name: all, count: 3, " + fields + "}") }

func config(settings string) string { return set("config: {" + settings + "}") }

func configOn(version, settings string) string {
	return spec("version: " + version + ", nodeSets: [{name: all, count: 3, config: {" + settings + "}}]")
}

func attribute(fields string) string { return set("attributes: [{" + fields + "}]") }

func aware(attributes, list string) string {
	return spec("version: 8.19.21, allocationAwareness: {attributes: [" + attributes + "]}, nodeSets: [" + list + "]")
}

func pod(fields string) string { return set("podTemplate: {spec: {" + fields + "}}") }

func server(fields string) string { return pod("containers: [{name: elasticsearch, " + fields + "}]") }

func claim(fields string) string {
	return set("volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {" + fields + "}}]")
}

func oss(fields string) string {
	return spec("version: 6.8.23, distribution: §, " + oneSet + ", " + fields)
}
