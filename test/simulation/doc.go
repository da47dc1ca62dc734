// Package simulation runs the operator's real decisions, orchestrate.Pass and nodeset.Decide, against a
// model of Kubernetes and Elasticsearch.
//
// The model is the truth. The operator sees it through caches that lag and calls that fail, and a monitor
// that shares no code with the planner judges every write by it. An eviction can always fall between an
// observation and the write that follows, so what the operator does to a node is judged by the truth at
// the moment of its fresh observation, and what happens to data by the truth at the moment it happens.
//
// The files fall into five groups:
//
//   - kube*.go is the API server, the caches, the StatefulSet controller and the kubelets;
//   - es*.go is Elasticsearch: its processes, elections, allocation and API;
//   - operator*.go, queue.go and status.go connect both controllers to them;
//   - rules.go names what must hold: monitor*.go checks the safety rules, and converge.go and alarms.go the
//     liveness rules, for which remedies*.go is an administrator who does what the stalls say;
//   - spec*.go, edits.go, admin.go, faults.go and history.go are what users and bad luck do, and script*.go
//     writes that down and plays it again.
//
// Nothing on the path of a history that passes writes a trace or reads a real clock, and all chance comes
// from the history's seeds. A history that fails is run again to write its trace.
package simulation
