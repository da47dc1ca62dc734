package simulation

import (
	"slices"
	"strconv"
	"time"
)

// do makes one event happen. Its words are a verb and every choice that chance has made, so that a script
// can repeat it. An event whose pod, NodeSet or index is not there does nothing.
func (w *world) do(words ...string) {
	w.recording.event(words...)
	verb, args := words[0], words[1:]
	switch verb {
	case "nothing":
	case "apply":
		w.edit(func(s *spec) { *s = parseSpec(args) })
	case "awaitCluster":
		w.runUntil(func() bool { return w.es.master != nil && w.kube.object().clusterUUID != "" }, 10)
	case "wait":
		w.wait(must(time.ParseDuration(args[0])))
	case "loseMasters", "loseAllPods":
		w.losePods(verb == "loseAllPods")
	case "drainHosts":
		drainHosts(w)
	case "release":
		w.release()
	case "restartOperator":
		restartOperator(w)
		w.forgetProcess()
	case "loseStatus":
		loseStatus(w)
		w.queue, w.status.waits = queue{}, nil
	case "deleteAndReapply":
		w.status = status{}
		w.reapply(number(args[0]))
	case "restoreVolumes":
		w.status = status{}
		w.restoreVolumes()
	case "lose", "evict", "crash", "hold", "holdAndLose", "failProbe", "cutOff", "loseHost", "restartNode":
		if p := w.kube.pod(args[0]); p != nil {
			w.doToPod(verb, p)
		}
	case "replace", "withdrawReplacement":
		w.setReplacementRequested(w.kube.claim(args[0]), verb == "replace")
	case "scale", "editGrant", "deleteNodeSet":
		if n := named(w.kube.nodeSets.live(), args[0]); n != nil {
			w.doToNodeSet(verb, n, args[1:])
		}
	case "adminExcludes", "adminReadmits", "adminExcludesVoter", "createIndex", "closeIndex", "preferTiers", "fill", "rebalance", "snapshot", "restore":
		if w.es.hasMaster() {
			w.doToElasticsearch(verb, args)
		}
	default:
		panic("no event is called " + verb)
	}
}

func (w *world) doToPod(verb string, p *pod) {
	if verb == "hold" || verb == "holdAndLose" {
		w.hold(p.Name)
	}
	switch {
	case verb == "lose", verb == "holdAndLose":
		w.deletePod("FAULT", p, "is lost")
	case verb == "evict" && w.kube.evictable(p):
		w.deletePod("FAULT", p, "is evicted")
	case verb == "crash" && p.Running:
		w.crash(p)
	case verb == "loseHost":
		w.loseHostOf(p)
	case verb == "restartNode":
		w.setRestartRequested(p)
	case verb == "failProbe":
		w.kube.failingProbes = append(w.kube.failingProbes, p.Name)
		if p.ready() {
			w.setProbed(p, false)
		}
		w.happen("FAULT", "pods of", p.Name, "fail their readiness probe")
	case verb == "cutOff" && p.member() && !p.Roles.Master():
		w.es.cutOff = append(w.es.cutOff, p.Name)
		w.es.drop(p.process)
		w.happen("FAULT", p.Name, "is cut off from the master")
	}
}

func (w *world) doToNodeSet(verb string, n *nodeSet, args []string) {
	switch verb {
	case "scale":
		w.scale(n.set, int32(number(args[0])))
	case "editGrant":
		w.editGrant(n, int32(number(args[0])), int64(number(args[1])))
	case "deleteNodeSet":
		w.removeNodeSet(n)
	}
}

func (w *world) doToElasticsearch(verb string, args []string) {
	switch verb {
	case "adminExcludes":
		w.adminExclude(args[0], args[1] == "transient")
	case "adminReadmits":
		w.adminReadmits()
	case "adminExcludesVoter":
		if w.adminMayExcludeVoter() {
			w.adminExcludeVoter(args[0])
		}
	case "createIndex":
		w.es.createAsWritten(args)
	case "preferTiers":
		if tiers := list(args[1]); w.es.hasTiers() && w.es.preferredTier(tiers) != "" {
			w.es.preferTiers(args[0], tiers)
		}
	case "fill":
		w.es.fill(args[0], int64(number(args[1]))<<20)
	case "snapshot", "restore":
		w.es.beginSnapshot(verb == "restore", number(args[0]))
	case "closeIndex":
		shards := w.es.shardsOfIndex(args[0])
		if len(shards) > 0 && !slices.ContainsFunc(shards, func(s *shard) bool { return !s.green() }) && w.es.master.version.Zen1() {
			w.es.closeIndex(shards[0])
		}
	case "rebalance":
		if s := named(w.es.shards, args[0]); s != nil && number(args[1]) < len(s.copies) {
			w.es.rebalance(s, &s.copies[number(args[1])])
		}
	}
}

func number(word string) int { return must(strconv.Atoi(word)) }

// must is for the words of a script, in which a mistake is a mistake in a test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
