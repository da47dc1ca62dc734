package simulation

import (
	"testing"

	. "github.com/onsi/gomega"
)

// pastFailures are histories that once broke a rule. Seeds keep their meaning only while the events, their
// weights and the model's use of chance stay as they are.
var pastFailures = map[string]string{
	"only nodes without claims have begun the upgrade": "15055184405889031984,16,59431,1830575,3,0,7871303535,731,708905626,1554,13,20,3,492987,62,784741,115143207144,121,19614,1107,5291425189,515026534082555332",
}

func TestPastFailures(t *testing.T) {
	for name, seeds := range pastFailures {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			h, err := parseHistory(seeds)
			g.Expect(err).NotTo(HaveOccurred())
			trace, found := h.traced()
			g.Expect(found).To(BeNil(), trace)
		})
	}
}
