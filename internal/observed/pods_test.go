package observed

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func podFrom(g *WithT, text string) *corev1.Pod {
	pod := &corev1.Pod{}
	g.Expect(yaml.UnmarshalStrict([]byte(text), pod)).To(Succeed())
	pod.Name = "p"
	return pod
}

func TestAPodsProblemBecomesAReason(t *testing.T) {
	const full, unbound = "0/3 nodes", "pod has unbound immediate PersistentVolumeClaims"
	unschedulable := func(why, since string) string {
		return `status: {conditions: [{type: PodScheduled, status: "False", message: "` + why + `. preemption: no", lastTransitionTime: "2026-01-01T` + since + `Z"}]}`
	}
	crashed := func(restarts, state, lastStart string) string {
		return "status: {containerStatuses: [{name: c, restartCount: " + restarts + ", state: " + state + ", lastState: {terminated: " +
			`{exitCode: 137, reason: OOMKilled, message: hunter2, startedAt: "2026-01-01T` + lastStart + `Z", finishedAt: "2026-01-01T11:54:00Z"}}}]}`
	}
	const backsOff, killed = "{waiting: {reason: CrashLoopBackOff}}", "container c of pod p exited with code 137 (OOMKilled)"
	runs := func(since string) string { return `{running: {startedAt: "2026-01-01T` + since + `Z"}}` }
	for name, tc := range map[string]struct {
		pod, reason, message string
		stalls               bool
	}{
		"starting":                     {pod: "status: {phase: Pending}"},
		"waiting for its claim":        {pod: unschedulable(unbound, "11:59:58")},
		"a claim that stays unbound":   {unschedulable(unbound, "11:59:30"), v1.ReasonUnschedulable, "pod p cannot be scheduled: " + unbound, true},
		"unschedulable":                {unschedulable(full, "12:00:00"), v1.ReasonUnschedulable, "pod p cannot be scheduled: 0/3 nodes", false},
		"waiting for a new host":       {unschedulable(full, "11:50:01"), v1.ReasonUnschedulable, "pod p cannot be scheduled: 0/3 nodes", false},
		"unschedulable for long":       {unschedulable(full, "11:50:00"), v1.ReasonUnschedulable, "pod p cannot be scheduled: 0/3 nodes", true},
		"crashed once":                 {pod: "status: {containerStatuses: [{name: c, state: {terminated: {exitCode: 137}}}]}"},
		"running after one crash":      {pod: crashed("1", runs("11:59:00"), "11:53:00")},
		"crashed twice":                {crashed("1", backsOff, "11:53:00"), v1.ReasonContainerFailing, killed, false},
		"running between two crashes":  {crashed("2", runs("11:59:00"), "11:53:00"), v1.ReasonContainerFailing, killed, true},
		"running long after a crash":   {pod: crashed("2", runs("11:55:00"), "11:53:00")},
		"crashed after a long run":     {pod: crashed("2", runs("11:59:00"), "11:44:00")},
		"ready after an earlier crash": {pod: "status: {containerStatuses: [{ready: true, restartCount: 5, lastState: {terminated: {exitCode: 1}}}]}"},
		"terminating":                  {pod: `metadata: {deletionTimestamp: "2026-01-01T12:02:00Z"}`},
		"a misspelt setting": {
			"status: {containerStatuses: [{name: c, restartCount: 1, state: {terminated: {exitCode: 1, reason: Error, message: 'hunter2: unknown setting [a.b] please'}}}]}",
			v1.ReasonContainerFailing, "container c of pod p exited with code 1 (Error): unknown setting [a.b]", false,
		},
		"stuck terminating": {
			`metadata: {deletionTimestamp: "2026-01-01T11:58:00Z"}`, v1.ReasonContainerFailing, "pod p is still terminating after its grace period", true,
		},
		"no image": {
			"status: {initContainerStatuses: [{image: typo, state: {waiting: {reason: ImagePullBackOff}}}]}", v1.ReasonImagePullFailed, "pod p cannot pull the image typo", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			problem, _ := PodProblem(podFrom(g, tc.pod), nil, noon)
			if tc.reason == "" {
				g.Expect(problem).To(BeNil())
				return
			}
			g.Expect(problem).To(And(HaveField("Reason", tc.reason), HaveField("Message", tc.message), HaveField("Needs", map[bool]model.Need{true: model.Person}[tc.stalls])))
			g.Expect(problem.Remedy).NotTo(ContainSubstring("hunter2"))
		})
	}
}

// The controller sleeps until then, so a wrong time would leave a stuck pod unreported.
func TestProblemSaysWhenItWillReadDifferently(t *testing.T) {
	condition := func(status, since string) string {
		return `status: {phase: Pending, conditions: [{type: PodScheduled, status: "` + status + `", lastTransitionTime: "2026-01-01T` + since + `Z"}]}`
	}
	unbound := func(since string) string {
		return strings.Replace(condition("False", since), "type:", "message: unbound immediate PersistentVolumeClaims, type:", 1)
	}
	for text, want := range map[string]time.Duration{
		unbound("11:59:58"):                                     3 * time.Second,
		unbound("11:59:50"):                                     20 * time.Second,
		unbound("11:59:30"):                                     0,
		condition("False", "11:59:00"):                          9 * time.Minute,
		condition("False", "11:50:00"):                          0,
		condition("True", "11:59:00"):                           4 * time.Minute,
		condition("True", "11:55:00"):                           0,
		`metadata: {deletionTimestamp: "2026-01-01T12:02:00Z"}`: 3 * time.Minute,
		`status: {containerStatuses: [{restartCount: 2, state: {running: {startedAt: "2026-01-01T11:59:00Z"}}, lastState: {terminated: {exitCode: 1}}}]}`: 4 * time.Minute,

		"status: {phase: Running}": 0,
	} {
		g := NewWithT(t)
		pod := podFrom(g, text)
		before, recheckAfter := PodProblem(pod, nil, noon)
		g.Expect(recheckAfter).To(Equal(want), text)
		if recheckAfter > 0 {
			after, _ := PodProblem(pod, nil, noon.Add(recheckAfter))
			g.Expect(after).NotTo(Equal(before), text)
		}
	}
}

// A version counts as started, and so cannot be reverted, only if its container really ran.
func TestAContainerThatNeverBeganHasNotStarted(t *testing.T) {
	g := NewWithT(t)
	status := func(state string) *corev1.Pod {
		return podFrom(g, "status: {containerStatuses: [{name: elasticsearch, "+state+"}]}")
	}
	g.Expect(Pod(status("state: {terminated: {exitCode: 137, reason: ContainerStatusUnknown}}")).Started).To(BeFalse())
	g.Expect(Pod(status(`state: {terminated: {exitCode: 128, reason: StartError, startedAt: "1970-01-01T00:00:00Z"}}`)).Started).To(BeFalse())
	g.Expect(Pod(status("state: {waiting: {reason: ErrImagePull}}")).Started).To(BeFalse())
	g.Expect(Pod(status(`state: {waiting: {}}, lastState: {terminated: {exitCode: 1, startedAt: "2026-01-01T11:00:00Z"}}`))).
		To(And(HaveField("Started", true), HaveField("Running", false)))
}

func TestOnlyTheServersOwnContainerCountsAsRelaunched(t *testing.T) {
	g := NewWithT(t)
	for statuses, want := range map[string]bool{
		"{name: elasticsearch, restartCount: 2}":              true,
		"{name: elasticsearch, restartCount: 1}":              false,
		"{name: elasticsearch, restartCount: 2, ready: true}": false,
		"{name: elasticsearch}, {name: c, restartCount: 9}":   false,
	} {
		g.Expect(Pod(podFrom(g, "status: {containerStatuses: ["+statuses+"]}")).Relaunched).To(Equal(want), statuses)
	}
}

func TestAPodIsUnreadyOnlySinceItsServerStarted(t *testing.T) {
	g := NewWithT(t)
	pod := Pod(podFrom(g, `status: {
  conditions: [{type: Ready, status: "False", message: a gate is closed, lastTransitionTime: "2026-01-01T11:00:00Z"}],
  containerStatuses: [{name: elasticsearch, state: {running: {startedAt: "2026-01-01T12:00:00Z"}}}]}`))
	g.Expect(pod).To(And(HaveField("Ready", false), HaveField("NotReadyCause", "a gate is closed"), HaveField("NotReadySince", BeTemporally("==", noon))))
	g.Expect(Pod(podFrom(g, `status: {conditions: [{type: Ready, status: "True"}]}`)).Ready).To(BeTrue())
}

func TestAVolumeThatIsBeingProvisionedGetsAsLongAsANewHost(t *testing.T) {
	g := NewWithT(t)
	pod := podFrom(g, `status: {conditions: [{type: PodScheduled, status: "False", lastTransitionTime: "2026-01-01T11:55:00Z",
  message: pod has unbound immediate PersistentVolumeClaims}]}`)
	claim := &corev1.PersistentVolumeClaim{}
	claim.Annotations = map[string]string{annotationProvisioner: "example.com/driver"}
	problem, recheckAfter := PodProblem(pod, []*corev1.PersistentVolumeClaim{claim}, noon)
	g.Expect(problem.Needs).To(Equal(model.Time))
	g.Expect(recheckAfter).To(Equal(5 * time.Minute))
}
