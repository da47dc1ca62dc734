package esclient

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// Memory keeps the answers that change slowly from one client of a cluster to the next, so that a cluster at
// rest is asked little. The zero value is ready to use. It is not for concurrent use.
type Memory struct {
	view         rememberedView
	disks        rememberedDisks
	fileSettings rememberedSettings
	explanation  rememberedExplanation
}

// Remember makes the client keep those answers in memory, and use the ones that are there.
func (c *Client) Remember(memory *Memory) *Client {
	c.memory = memory
	return c
}

// incarnation tells a node from the one that had its name before a restart or a replacement.
type incarnation struct {
	id  string
	pod types.UID
}

func incarnationOf(m esstate.Member) incarnation { return incarnation{m.ID, m.PodUID} }

type rememberedDisks struct {
	at     time.Time
	byNode map[incarnation]nodeDisk
}

// rememberedSettings is the disk settings in one node's elasticsearch.yml, which change only with its pod.
type rememberedSettings struct {
	of     incarnation
	values map[string]string
}
