package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// components are the directories of config/ that the chart's values can turn on.
var components = []string{"components/cert-manager", "components/namespaces", "components/two-replicas", "prometheus"}

// objects are Kubernetes objects by kind and name, such as "Service/shardwright-webhook-service".
type objects map[string]map[string]any

// source is the checkout, and the kustomize that reads it.
type source struct{ root, kustomize string }

// configFiles is the chart's folder config. It holds JSON, because the template replaces the namespace in the
// text, and in YAML a namespace such as "no" or "123" would stop being a string.
func (s source) configFiles(base objects) (files, error) {
	before, err := json.Marshal(base)
	if err != nil {
		return nil, err
	}
	config := files{"config/default.json": before}
	for _, component := range components {
		changed, err := s.build(component)
		if err != nil {
			return nil, err
		}
		after, err := json.Marshal(changed)
		if err != nil {
			return nil, err
		}
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(before, after, before)
		if err != nil {
			return nil, fmt.Errorf("comparing config/%s with config/default: %w", component, err)
		}
		config["config/"+filepath.Base(component)+".json"] = patch
	}
	return config, nil
}

// build runs kustomize on config/default with some components.
func (s source) build(components ...string) (objects, error) {
	// Inside the checkout, because kustomize takes only relative paths to a base.
	overlay, err := os.MkdirTemp(filepath.Join(s.root, "bin"), ".overlay.")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(overlay)
	kustomization := []byte("resources: [../../config/default]\ncomponents:\n")
	for _, component := range components {
		kustomization = fmt.Appendf(kustomization, "- ../../config/%s\n", component)
	}
	if err := os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), kustomization, 0o600); err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(s.kustomize, "build", overlay)
	cmd.Stderr = &stderr
	manifests, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("building config/default with the components %v: %w\n%s", components, err, &stderr)
	}
	return readObjects(manifests)
}

func readObjects(manifests []byte) (objects, error) {
	all := objects{}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the manifests: %w", err)
		}
		key := object.GetKind() + "/" + object.GetName()
		if all[key] != nil {
			return nil, fmt.Errorf("two objects are called %s, and the chart tells objects apart by kind and name", key)
		}
		all[key] = object.Object
	}
}
