package envtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// StoredVersions counts the Elasticsearch objects in etcd by the apiVersion of their raw values.
func (e *Environment) StoredVersions() (map[string]int, error) {
	return StoredVersions(e.Server.ControlPlane.Etcd.URL.String())
}

// StoredVersions is Environment.StoredVersions for the etcd at a URL.
func StoredVersions(etcd string) (map[string]int, error) {
	const prefix = "/registry/shardwright.io/elasticsearches"
	query, err := json.Marshal(map[string][]byte{"key": []byte(prefix + "/"), "range_end": []byte(prefix + "0")}) // 0 follows / in ASCII.
	if err != nil {
		return nil, err
	}
	response, err := http.Post(etcd+"/v3/kv/range", "application/json", bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("etcd answered %s", response.Status)
	}
	var answer struct{ KVs []struct{ Value []byte } }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, kv := range answer.KVs {
		var stored metav1.TypeMeta
		if err := json.Unmarshal(kv.Value, &stored); err != nil {
			return nil, err
		}
		counts[stored.APIVersion]++
	}
	return counts, nil
}
