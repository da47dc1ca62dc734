//go:build e2e

package harness

import corev1 "k8s.io/api/core/v1"

const signalJava = `for p in /proc/[0-9]*; do if [[ $(<$p/comm) == java ]]; then kill "-$0" "${p##*/}" && sent=yes; fi; done; [[ $sent ]]`

// SignalJVM sends a signal, such as STOP or CONT, to the Java processes of a node. Its container goes on running.
func (s *Scenario) SignalJVM(node, signal string) {
	s.T.Helper()
	Kubectl(s.T, "exec", "--namespace", s.Namespace, node, "--container", "elasticsearch", "--", "bash", "-c", signalJava, signal)
}

// KillJVM ends a pod's server in a second, so that its container restarts. Settle does not count that as a crash.
func (s *Scenario) KillJVM(pod *corev1.Pod) {
	s.T.Helper()
	s.kills[pod.UID]++
	// The delay lets kubectl return before the container ends.
	Kubectl(s.T, "exec", "--namespace", s.Namespace, pod.Name, "--container", "elasticsearch", "--", "bash", "-c", "(sleep 1; "+signalJava+") &>/dev/null &", "KILL")
}
