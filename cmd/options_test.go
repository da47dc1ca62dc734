package main

import (
	"flag"
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func parsed(args ...string) (options, error) {
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var o options
	err := o.parse(flags, args)
	return o, err
}

func TestNothingListensOutsideACluster(t *testing.T) {
	g := NewWithT(t)
	o, err := parsed("--webhooks=false")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]string{o.metricsAddress, o.probeAddress, o.pprofAddress}).To(HaveEach(off))
	g.Expect(o.leaderElect).To(BeFalse())
	g.Expect(o.nodeLabels).To(BeNil(), "nil allows every label")
	g.Expect(o.openShift).To(BeNil())
}

func TestFlagsAsPeopleTypeThem(t *testing.T) {
	g := NewWithT(t)
	o, err := parsed("--namespaces", "a, b,", "--namespaces=c", "--node-labels=", "--openshift", "--refuse-external-ips")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(o.namespaces).To(Equal([]string{"a", "b", "c"}))
	g.Expect(o.nodeLabels).To(Equal([]string{}), "empty allows no label")
	g.Expect(o.rules().RefuseExternalIPs).To(BeTrue())
	g.Expect(o.openShift).To(HaveValue(BeTrue()))
}

func TestBadFlagsAreNamed(t *testing.T) {
	for want, args := range map[string][]string{
		"--flag=value":            {"--webhooks", "false"},
		"needs the webhooks":      {"--refuse-external-ips", "--webhooks=false"},
		"--workers":               {"--workers=0"},
		"--elasticsearch-timeout": {"--elasticsearch-timeout=10ms"},
		`"Team_A"`:                {"--namespaces=Team_A"},
		"glob pattern":            {"--node-labels=zone["},
		"true, false or auto":     {"--openshift=maybe"},
		"webhook-bind-address":    {"--webhook-bind-address=9443"},
	} {
		_, err := parsed(args...)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}
