package desired

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func withStrategy(fields string) string { return withSet("") + ", updateStrategy: {" + fields + "}" }

func TestCanaryAndWindowsRestartNothing(t *testing.T) {
	g := NewWithT(t)
	c := resolve(t, object(t, withStrategy(`canary: {soak: 10m, approval: Manual}, windows: [{start: "0 2 * * SAT", duration: 4h, timeZone: Europe/Paris}]`)), Inputs{})
	g.Expect(c.Canary).To(Equal(Canary{Soak: 10 * time.Minute, Manual: true}))
	friday := time.Date(2026, time.January, 2, 12, 0, 0, 0, time.UTC)
	g.Expect(c.Windows.NextOpening(friday)).To(Equal(friday.Add(13 * time.Hour)))
	g.Expect(c.Sets).To(Equal(resolve(t, object(t, withSet("")), Inputs{}).Sets))
}

func TestAnInvalidEditEndsNoWait(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Granted(object(t, "version: nonsense, updateStrategy: {canary: {soak: 2d}}")).Canary).To(Equal(Canary{Soak: 48 * time.Hour}))

	for _, canary := range []string{"{soak: soon}", "{approval: manual}"} {
		es := object(t, withStrategy("canary: "+canary))
		g.Expect(Granted(es).Canary.Manual).To(BeTrue(), canary)
		_, err := Resolve(es, Inputs{})
		g.Expect(err).To(MatchError(ContainSubstring("spec.updateStrategy.canary.")), canary)
	}
}

func TestAWindowThatCannotBeReadIsLeftOut(t *testing.T) {
	for _, window := range []string{"{}", "{start: '@daily'}", "{start: '@daily', duration: 1h, timeZone: Mars}"} {
		g, es := NewWithT(t), object(t, withStrategy("windows: [{start: '@daily', duration: 1h}, "+window+"]"))
		g.Expect(Granted(es).Windows).To(HaveLen(1), window)
		_, err := Resolve(es, Inputs{})
		g.Expect(err).To(MatchError(ContainSubstring("spec.updateStrategy.windows[1].")), window)
	}
}
