package render

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// The keys of the discovery ConfigMap. They are environment variables, which the kubelet reads afresh
// at every start of a container: a mounted file could still hold a bootstrap list that was withdrawn.
const (
	envInitialMasters = "SHARDWRIGHT_INITIAL_MASTERS"
	envMinimumMasters = "SHARDWRIGHT_MINIMUM_MASTERS"
	envSoleMaster     = "SHARDWRIGHT_SOLE_MASTER"
)

// Discovery is the ConfigMap that tells starting nodes how to elect a master.
func Discovery(es *v1.Elasticsearch, d v1.Discovery) *corev1.ConfigMap {
	// Elasticsearch drops a setting whose placeholder is empty, and refuses to start if it is undefined.
	// So a withdrawn list is no list, and no 6.8 master starts without a minimum.
	data := map[string]string{envInitialMasters: strings.Join(d.InitialMasters, ",")}
	if d.MinimumMasters != 0 {
		data[envMinimumMasters] = strconv.Itoa(int(d.MinimumMasters))
	}
	if d.SoleMaster != "" {
		data[envSoleMaster] = d.SoleMaster
		data[ownMinimum(d.SoleMaster)] = "1"
	}
	return &corev1.ConfigMap{ObjectMeta: clusterMeta(es, names.Discovery(es.Name)), Data: data}
}

// ReadDiscovery is the inverse of Discovery.
func ReadDiscovery(configMap *corev1.ConfigMap) v1.Discovery {
	var d v1.Discovery
	if masters := configMap.Data[envInitialMasters]; masters != "" {
		d.InitialMasters = strings.Split(masters, ",")
	}
	if minimum, err := strconv.ParseInt(configMap.Data[envMinimumMasters], 10, 32); err == nil {
		d.MinimumMasters = int32(minimum)
	}
	d.SoleMaster = configMap.Data[envSoleMaster]
	return d
}

// ownMinimum names the variable that overrides the minimum for one pod. prepare.sh derives the same name.
func ownMinimum(pod string) string {
	return envMinimumMasters + "_" + strings.NewReplacer("-", "_", ".", "_").Replace(pod)
}
