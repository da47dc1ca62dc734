package render

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func podOf(t *testing.T, set *v1.NodeSet) corev1.PodTemplateSpec {
	t.Helper()
	pod, err := PodTemplate(set.Spec.Cluster, set.Spec.Set, set.Spec.Grant, Platform{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return pod
}

func podWith(t *testing.T, version, podTemplate string) corev1.PodTemplateSpec {
	t.Helper()
	return podOf(t, nodeSet(t, `
version: `+version+`
allocationAwareness: {attributes: [{name: zone, valueFrom: {nodeLabel: {key: zone}}}]}
nodeSets: [{name: all, count: 3, podTemplate: `+podTemplate+`}]`, desired.Inputs{}))
}

func named(name string) OmegaMatcher { return HaveField("Name", name) }

func TestUsersProbeVolumeAndVariableReplaceOursWhole(t *testing.T) {
	g := NewWithT(t)
	spec := podWith(t, "8.19.21", `{spec: {
  volumes: [{name: elasticsearch-logs, persistentVolumeClaim: {claimName: logs}}],
  containers: [{name: elasticsearch,
    readinessProbe: {exec: {command: ["true"]}},
    envFrom: [{secretRef: {name: mine}}],
    ports: [{name: rest, containerPort: 9200}],
    volumeMounts: [{name: scratch, mountPath: /tmp/}],
    env: [{name: NODE_NAME, value: mine}, {name: TAG, value: $(POD_NAME)}]}]}}`).Spec
	server := spec.Containers[0]

	g.Expect(*server.ReadinessProbe).To(Equal(corev1.Probe{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}}))
	g.Expect(spec.Volumes).NotTo(ContainElement(And(named(volumeLogs), HaveField("EmptyDir", Not(BeNil())))))
	g.Expect(server.Env).To(HaveExactElements(
		named("POD_IP"), named("POD_NAME"), named("NAMESPACE"), Equal(corev1.EnvVar{Name: "NODE_NAME", Value: "mine"}), named("TAG")))
	g.Expect(server.EnvFrom).To(HaveExactElements(HaveField("SecretRef.Name", "mine"), HaveField("ConfigMapRef.Name", "logs-es-discovery")))
	g.Expect(server.Ports).To(ConsistOf(named("rest"), named(transportPortName)))
	g.Expect(server.VolumeMounts).NotTo(ContainElement(named(volumeTmp)))
}

func TestProbeWithOnlyTimingsKeepsOurCheck(t *testing.T) {
	probe := podWith(t, "8.19.21", `{spec: {containers: [{name: elasticsearch, readinessProbe: {periodSeconds: 30}}]}}`).Spec.Containers[0].ReadinessProbe
	NewWithT(t).Expect(probe).To(And(HaveField("PeriodSeconds", int32(30)), HaveField("TCPSocket.Port.IntVal", int32(9200))))
}

func TestOurLabelsAndAnnotationsWin(t *testing.T) {
	g := NewWithT(t)
	pod := podWith(t, "8.19.21", `{metadata: {labels: {team: a, shardwright.io/role-master: "no"}, annotations: {shardwright.io/scheme: ftp}}}`)
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("team", "a"), HaveKeyWithValue("shardwright.io/role-master", "true")))
	g.Expect(pod.Annotations).To(HaveKeyWithValue(v1.AnnotationScheme, "https"))
}

func TestMemoryAndHeap(t *testing.T) {
	for _, c := range []struct{ version, resources, request, limit, heap string }{
		{"6.8.23", `{}`, "2Gi", "2Gi", "1024m"},
		{"7.10.2", `{limits: {memory: 3Gi}}`, "0", "3Gi", "1536m"},
		{"7.10.2", `{limits: {memory: 128Gi}}`, "0", "128Gi", "31744m"},
		{"7.11.0", `{requests: {cpu: 1}}`, "2Gi", "2Gi", ""},
		{"8.19.21", `{requests: {memory: 8Gi}}`, "8Gi", "0", "4096m"},
	} {
		t.Run(c.version+c.resources, func(t *testing.T) {
			g := NewWithT(t)
			spec := podWith(t, c.version, `{spec: {containers: [{name: elasticsearch, resources: `+c.resources+`}]}}`).Spec
			resources := spec.Containers[0].Resources
			g.Expect(resources.Requests.Memory().String()).To(Equal(c.request))
			g.Expect(resources.Limits.Memory().String()).To(Equal(c.limit))
			heap := ""
			for _, v := range spec.InitContainers[0].Env {
				if v.Name == "SHARDWRIGHT_HEAP" {
					heap = v.Value
				}
			}
			g.Expect(heap).To(Equal(c.heap))
		})
	}
}

func TestUsersInitContainers(t *testing.T) {
	g := NewWithT(t)
	spec := podWith(t, "8.19.21", `{spec: {
  containers: [{name: elasticsearch, image: mine, env: [{name: TOKEN, value: secret}]}],
  initContainers: [
    {name: plugins},
    {name: sysctl, image: busybox, command: [sysctl, -w, vm.max_map_count=262144], securityContext: {privileged: true}},
    {name: shipper, image: shipper, restartPolicy: Always}]}}`).Spec
	g.Expect(spec.InitContainers).To(HaveExactElements(named(PrepareContainer), named("plugins"), named("sysctl"), named("shipper")))
	server, ours, plugins, sysctl, shipper := spec.Containers[0], spec.InitContainers[0], spec.InitContainers[1], spec.InitContainers[2], spec.InitContainers[3]

	g.Expect(ours.Image).To(Equal("mine"))
	g.Expect(ours.Env).NotTo(ContainElement(named("SHARDWRIGHT_MAP_COUNT_FILE")), "the limit is raised after ours has run")
	g.Expect(plugins).To(And(HaveField("Image", "mine"), HaveField("VolumeMounts", server.VolumeMounts), HaveField("Env", server.Env),
		HaveField("EnvFrom", server.EnvFrom), HaveField("SecurityContext", server.SecurityContext), HaveField("Resources", server.Resources)))
	g.Expect(sysctl.Env).To(HaveExactElements(named("POD_IP"), named("POD_NAME"), named("NODE_NAME"), named("NAMESPACE")), "none of the user's")
	g.Expect(sysctl.EnvFrom).To(ConsistOf(HaveField("ConfigMapRef.Name", "logs-es-discovery")))
	g.Expect(*sysctl.SecurityContext).To(Equal(corev1.SecurityContext{Privileged: new(true), RunAsUser: new(int64(0)), RunAsNonRoot: new(false)}))
	g.Expect(shipper.Resources).To(BeZero())
}

func TestInitContainerInheritsJavaOptionsButNotTheCollector(t *testing.T) {
	g := NewWithT(t)
	const options = "-XX:+UseG1GC -Dhttps.proxyHost=proxy -XX:+UseGCOverheadLimit"
	spec := podWith(t, "7.17.29", `{spec: {initContainers: [{name: plugins}],
  containers: [{name: elasticsearch, env: [{name: ES_JAVA_OPTS, value: "`+options+`"}]}]}}`).Spec
	g.Expect(spec.Containers[0].Env).To(ContainElement(corev1.EnvVar{Name: "ES_JAVA_OPTS", Value: options}))
	g.Expect(spec.InitContainers[1].Env).To(ContainElement(corev1.EnvVar{Name: "ES_JAVA_OPTS", Value: " -Dhttps.proxyHost=proxy -XX:+UseGCOverheadLimit"}))
}

func TestNoVariableOfOursOverridesAnInitContainersEnvFrom(t *testing.T) {
	g := NewWithT(t)
	own := podWith(t, "8.19.21", `{spec: {initContainers: [{name: a, image: other, envFrom: [{configMapRef: {name: mine}}]}]}}`).Spec.InitContainers[1]
	g.Expect(own.Env).To(BeEmpty())
	g.Expect(own.EnvFrom).To(HaveExactElements(HaveField("ConfigMapRef.Name", "logs-es-discovery"), HaveField("ConfigMapRef.Name", "mine")))
}

func TestInitContainerOfARootPodKeepsItsCapabilities(t *testing.T) {
	spec := podWith(t, "7.17.29", `{spec: {securityContext: {runAsUser: 0}, initContainers: [{name: chown, image: busybox}]}}`).Spec
	NewWithT(t).Expect(spec.InitContainers[1].SecurityContext.Capabilities).To(BeNil())
}

func TestContainersMountTheDirectoriesThatThePodsUserOwns(t *testing.T) {
	g := NewWithT(t)
	spec := podWith(t, "7.17.29", `{spec: {initContainers: [{name: plugins}], containers: [{name: sidecar, image: other, volumeMounts: [
  {name: shardwright-config, mountPath: /all},
  {name: shardwright-config, mountPath: /one, subPath: jvm.options},
  {name: shardwright-plugins, mountPath: /some, subPathExpr: $(PLUGIN)},
  {name: elasticsearch-logs, mountPath: /logs}]}]}}`).Spec
	for _, c := range []corev1.Container{spec.Containers[0], spec.InitContainers[1]} {
		g.Expect(c.VolumeMounts).To(ContainElements(
			corev1.VolumeMount{Name: volumeConfig, MountPath: home + "/config", SubPath: "content"},
			corev1.VolumeMount{Name: volumePlugins, MountPath: home + "/plugins", SubPath: "content"}))
	}
	g.Expect(spec.Containers[1].VolumeMounts).To(HaveExactElements(HaveField("SubPath", "content"), HaveField("SubPath", "content/jvm.options"),
		And(HaveField("SubPathExpr", "content/$(PLUGIN)"), HaveField("SubPath", "")), HaveField("SubPath", "")))
	g.Expect(spec.InitContainers[0].VolumeMounts).To(HaveEach(HaveField("SubPath", "")), "the kubelet would make the directory, as root")
}

func TestAutoscalerMayDiscardOnlyScratchVolumes(t *testing.T) {
	const ours = "shardwright-config,shardwright-plugins,elasticsearch-logs,tmp-volume"
	withVolume := func(volume string) string { return `{spec: {volumes: [` + volume + `]}}` }
	for template, want := range map[string]string{
		`{}`:                                     ours,
		withVolume(`{name: mine, emptyDir: {}}`): ours,
		withVolume(`{name: elasticsearch-logs, hostPath: {path: /logs}}`):               "shardwright-config,shardwright-plugins,tmp-volume",
		withVolume(`{name: elasticsearch-data, persistentVolumeClaim: {claimName: a}}`): ours,
		withVolume(`{name: elasticsearch-data}`):                                        "",
		withVolume(`{name: elasticsearch-data, emptyDir: {}}`):                          "",
		withVolume(`{name: elasticsearch-data, emptyDir: {medium: Memory}}`):            "",
		withVolume(`{name: elasticsearch-data, ephemeral: {}}`):                         "",
		`{metadata: {annotations: {` + annotationEvictableVolumes + `: mine}}}`:         "mine," + ours,
	} {
		NewWithT(t).Expect(podWith(t, "8.19.21", template).Annotations[annotationEvictableVolumes]).To(Equal(want), template)
	}
}

func TestOnOpenShiftAPodGetsOurUserWhereNothingAssignsOne(t *testing.T) {
	for _, c := range []struct {
		namespace, spec string
		user, group     *int64
	}{
		{"search", `{}`, nil, nil},
		{"search", `{initContainers: [{name: a, securityContext: {privileged: false}}]}`, nil, nil},
		{"default", `{}`, new(imageUser), new(imageUser)},
		{"search", `{initContainers: [{name: a, securityContext: {privileged: true}}]}`, new(imageUser), nil},
		{"search", `{containers: [{name: a, securityContext: {runAsUser: 0}}]}`, new(imageUser), nil},
		{"search", `{securityContext: {runAsUser: 0}}`, new(int64(0)), nil},
	} {
		g := NewWithT(t)
		set := nodeSet(t, `{version: 7.17.29, nodeSets: [{name: all, count: 1, podTemplate: {spec: `+c.spec+`}}]}`, desired.Inputs{})
		pod, err := PodTemplate("logs", "all", set.Spec.Grant, Platform{OpenShift: true, Namespace: c.namespace})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(pod.Spec.SecurityContext).To(And(HaveField("RunAsUser", c.user), HaveField("FSGroup", c.group)), "%s in %s", c.spec, c.namespace)
	}
}

func TestSpreadingYieldsToTheUsers(t *testing.T) {
	for template, want := range map[string]struct{ hosts, zones bool }{
		`{}`:                     {true, true},
		`{spec: {affinity: {}}}`: {false, true},
		`{spec: {affinity: {podAntiAffinity: {}}}}`: {false, true},
		`{spec: {affinity: {nodeAffinity: {}}}}`:    {true, true},
		`{spec: {topologySpreadConstraints: []}}`:   {true, false},
		`{spec: {topologySpreadConstraints: [{topologyKey: rack, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}}`: {true, false},
	} {
		t.Run(template, func(t *testing.T) {
			g := NewWithT(t)
			spec := podWith(t, "8.19.21", template).Spec
			anti := spec.Affinity.PodAntiAffinity
			g.Expect(anti != nil && len(anti.PreferredDuringSchedulingIgnoredDuringExecution) > 0).To(Equal(want.hosts))
			overZones := ContainElement(And(HaveField("TopologyKey", "zone"), HaveField("LabelSelector.MatchLabels", masterLabels("logs"))))
			g.Expect(overZones.Match(spec.TopologySpreadConstraints)).To(Equal(want.zones))
		})
	}
}

func TestOneMasterPerHostIsRequiredOfMastersAlone(t *testing.T) {
	const own = `{spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}}}`
	for name, tc := range map[string]struct {
		set  string
		want []corev1.PodAffinityTerm
	}{
		"a master":             {"podTemplate: {}", []corev1.PodAffinityTerm{hostsOf(masterLabels("logs"))}},
		"an empty affinity":    {"podTemplate: {spec: {affinity: {}}}", []corev1.PodAffinityTerm{hostsOf(masterLabels("logs"))}},
		"the user's own terms": {"podTemplate: " + own, []corev1.PodAffinityTerm{{TopologyKey: "rack"}, hostsOf(masterLabels("logs"))}},
		"a data node":          {"config: {node.roles: [data]}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			pod := podOf(t, nodeSet(t, "{version: 8.19.21, oneMasterPerHost: true, nodeSets: [{name: all, count: 3, "+tc.set+"}, {name: m, count: 3}]}", desired.Inputs{}))
			NewWithT(t).Expect(pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution).To(Equal(tc.want))
		})
	}
}

func TestUnreadableGrantIsAnError(t *testing.T) {
	for field, template := range map[string]v1.NodeTemplate{
		"version":     {Version: "8"},
		"config":      {Version: "8.19.21", Config: "["},
		"podTemplate": {Version: "8.19.21", PodTemplate: `{"spec": 1}`},
	} {
		_, err := PodTemplate("logs", "all", v1.Grant{Template: template}, Platform{})
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("the " + field + " of node set all")))
	}
}
