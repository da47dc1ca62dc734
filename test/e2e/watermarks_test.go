//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const diskSettings = "cluster.routing.allocation.disk."

// TestWatermarks moves the watermarks past disks that stay as they are, and holds the operator's reading of
// them to what each version of Elasticsearch then does.
func TestWatermarks(t *testing.T) {
	t.Parallel()
	for _, version := range []string{harness.Version6, harness.Version7, harness.Version8} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dataOnly := harness.Config{"node.roles": []string{"data"}}
			if version == harness.Version6 {
				dataOnly = harness.Config{"node.master": false}
			}
			spec := harness.Spec(version, harness.Set("mixed", 1, nil), harness.Set("data", 1, dataOnly))
			// No disk has this much free, but the thresholds begin switched off.
			spec.Config = harness.Config{
				diskSettings + "threshold_enabled": false, "cluster.info.update.interval": "10s",
				diskSettings + "watermark.low": "3pb", diskSettings + "watermark.high": "2pb", diskSettings + "watermark.flood_stage": "1pb",
			}.Raw()
			harness.NewCluster(t, "watermarks-"+version[:1]).Run("each watermark is reported", spec, reportsWatermarks)
		})
	}
}

func setWatermarks(s *harness.Scenario, low, high, floodStage string) {
	s.T.Helper()
	s.Call(http.MethodPut, "/_cluster/settings", fmt.Sprintf(
		`{"persistent": {"%[1]slow": %[2]q, "%[1]shigh": %[3]q, "%[1]sflood_stage": %[4]q}}`, diskSettings+"watermark.", low, high, floodStage), nil)
}

func reportsWatermarks(s *harness.Scenario) {
	write := func() error {
		return s.REST.Do(s.T.Context(), http.MethodPut, "/"+harness.Docs+"/_doc/probe", `{}`, nil)
	}
	both := s.Nodes("data", 0)[0] + ", " + s.Nodes("mixed", 0)[0] + " are past "
	awaitCondition(s, v1.ConditionDisksHealthy, v1.ReasonReady, "no disk")

	s.AllowStall(v1.ReasonDiskFull)
	s.Call(http.MethodPut, "/_cluster/settings", `{"persistent": {"`+diskSettings+`threshold_enabled": true}}`, nil)
	s.AwaitNotReady()
	stall := s.AwaitStall(v1.ReasonDiskFull)
	byHand := s.Get().Spec.Version == harness.Version6
	s.Expect(stall.Message).To(HavePrefix(both + "the flood stage"))
	s.Expect(stall.Remedy).To(ContainSubstring("autoGrow"))
	s.Expect(strings.Contains(stall.Remedy, "by hand")).To(Equal(byHand))
	expectWarning(s, v1.ReasonDiskFull, both+"the flood stage")
	s.Eventually(write).Should(MatchError(ContainSubstring("cluster_block_exception")))

	setWatermarks(s, "0.0001%", "0.0002%", "100%")
	awaitCondition(s, v1.ConditionReady, v1.ReasonDiskFull, "still refuse writes: "+harness.Docs+". "+both+"the high watermark")
	s.Expect(write()).To(MatchError(ContainSubstring("cluster_block_exception")))

	setWatermarks(s, "0.000001", "1.0", "1.0")
	if byHand {
		awaitCondition(s, v1.ConditionReady, v1.ReasonDiskFull, "the block has to be lifted by hand")
		s.Consistently(write, 15*time.Second).ShouldNot(Succeed())
		s.Call(http.MethodPut, "/_all/_settings", `{"index.blocks.read_only_allow_delete": null}`, nil)
	}
	awaitCondition(s, v1.ConditionDisksHealthy, v1.ReasonDiskLowWatermark, both+"the low watermark")
	s.AwaitReady()
	s.Expect(write()).To(Succeed())

	// Past the low watermark, a new index gets its primary and no replica.
	s.Call(http.MethodPut, "/"+harness.Docs+"-new", `{"settings": {"number_of_shards": 1, "number_of_replicas": 1}}`, nil)
	s.Expect(awaitCondition(s, v1.ConditionShardsAssigned, v1.ReasonHealthYellow, "above the low watermark")).To(ContainSubstring("grow their volumes"))
	expectSteadyStatus(s, 35*time.Second)

	setWatermarks(s, "1b", "1b", "1b")
	awaitCondition(s, v1.ConditionDisksHealthy, v1.ReasonReady, "no disk")
	s.AwaitGreen()
	s.Call(http.MethodPut, "/_cluster/settings", `{"persistent": {"`+diskSettings+`*": null}}`, nil)
}
