package esclient

import (
	"bytes"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// BenchmarkRouting decodes and translates the routing of 200,000 copies on 200 nodes.
func BenchmarkRouting(b *testing.B) {
	const copies, nodes, shardsPerIndex = 200_000, 200, 1
	text := bytes.NewBufferString(`{"nodes":{"none":{"name":"none"}`)
	for node := range nodes {
		fmt.Fprintf(text, `,"%022d":{"name":"data-%d"}`, node, node)
	}
	text.WriteString(`},"routing_table":{"indices":{`)
	for index := range copies / 2 / shardsPerIndex {
		fmt.Fprintf(text, `".ds-logs-application.access-default-2026.01.01-%06d":{"shards":{`, index*7919%copies)
		for shard := range shardsPerIndex {
			const entry = `{"state":"STARTED","primary":%t,"node":"%022d","relocating_node":null}`
			fmt.Fprintf(text, `"%d":[`+entry+`,`+entry+`],`, shard, true, (index+shard)%nodes, false, (index+shard+1)%nodes)
		}
		text.Truncate(text.Len() - 1)
		text.WriteString(`}},`)
	}
	text.Truncate(text.Len() - 1)
	text.WriteString(`}}}`)

	g := NewWithT(b)
	b.ReportAllocs()
	for b.Loop() {
		state := &routingState{}
		state.RoutingTable.Indices = newRoutingTable(copies)
		g.Expect(state.decode(bytes.NewReader(text.Bytes()))).To(Succeed())
		routing, err := state.routing(true)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(routing.Shards).To(HaveLen(copies))
	}
}
