package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"
)

// subject is one build of the operator.
type subject struct{ name, binary, source string }

// environment is what the Deployment in the subject's source gives its container, as far as a process can have it.
func (s subject) environment() ([]string, error) {
	path := filepath.Join(s.source, "config/manager/manager.yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var deployment appsv1.Deployment
	if err := yaml.Unmarshal(text, &deployment); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(deployment.Spec.Template.Spec.Containers) == 0 {
		return nil, errors.New(path + " has no container")
	}
	container := deployment.Spec.Template.Spec.Containers[0]
	var env []string
	for _, variable := range container.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			env = append(env, variable.Name+"="+variable.Value)
		case from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory":
			limit := container.Resources.Limits.Memory().Value() / max(from.ResourceFieldRef.Divisor.Value(), 1)
			env = append(env, variable.Name+"="+strconv.FormatInt(limit, 10))
		}
	}
	return env, nil
}
