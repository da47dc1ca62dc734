package credentials

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/shardwright/shardwright/internal/names"
)

const (
	// fileHTTPCA is clients' ca.crt. Nodes do not read it: it is kept with the certificate that it belongs to.
	fileHTTPCA = "http-ca.crt"
	// annotationState holds a nodeState.
	annotationState = "shardwright.io/credentials"
	// maxFile keeps the node Secret under the API server's limit of 1 MiB.
	maxFile = 256 << 10
)

// nodeState describes the files in the node Secret, and is written in one request with them.
type nodeState struct {
	// Mounted is Result.Mounted.
	Mounted string `json:"mounted,omitempty"`
	// UsersCertificate is the fingerprint of the HTTP certificate, if it is the user's.
	UsersCertificate string `json:"usersCertificate,omitempty"`
	// Former are the user's earlier certificates, which a node may still serve, the latest first.
	Former []formerCertificate `json:"former,omitempty"`
	// Hashed are keyed digests of the passwords with their hashes, to recognise both without running bcrypt.
	Hashed []string `json:"hashed,omitempty"`
}

type formerCertificate struct {
	Fingerprint string    `json:"fingerprint"`
	Until       time.Time `json:"until"`
}

func readState(node *corev1.Secret) nodeState {
	var state nodeState
	if json.Unmarshal([]byte(node.Annotations[annotationState]), &state) != nil {
		return nodeState{}
	}
	return state
}

// nodeFiles is the node Secret as it was, and as it is being built.
type nodeFiles struct {
	before, data       map[string][]byte
	stateBefore, state nodeState
}

func newNodeFiles(current *corev1.Secret) *nodeFiles {
	files := &nodeFiles{data: map[string][]byte{}}
	if current != nil {
		files.before, files.stateBefore = current.Data, readState(current)
	}
	return files
}

func (p *pass) saveNodeFiles(ctx context.Context, files *nodeFiles) error {
	files.state.Mounted = files.stateBefore.Mounted
	// Pods that start after the first write need no refresh.
	if seen := files.before != nil || p.es.Status.Version != ""; seen && !maps.EqualFunc(files.before, files.data, bytes.Equal) {
		files.state.Mounted = p.vault.digestOf("mounted", files.data)
	}
	state, err := json.Marshal(files.state)
	if err != nil {
		return err
	}
	return p.saveUnique(ctx, names.NodeSecret(p.es.Name), files.data, map[string]string{annotationState: string(state)}, p.wasSecured(), lostNodeFiles)
}

func (v vault) digestOf(purpose string, data map[string][]byte) string {
	parts := []string{purpose}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		parts = append(parts, key, string(data[key]))
	}
	return v.digest(parts...)
}
