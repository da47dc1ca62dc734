//go:build e2e

// Package e2e tests the operator, running as a pod in the cluster of KUBECONFIG, against real servers.
//
// Each test is a chain of scenarios on one long-lived cluster, because starting JVMs is what takes the
// time. Chains run in parallel, as many as -parallel allows. Any scenario also runs without those before it:
//
//	make e2e E2E_RUN='TestResize/a_set_is_renamed'
//
// With E2E_KEEP=1, a chain that fails or runs only in part keeps its namespace, and the next such run
// resumes on that cluster.
package e2e
