package simulation

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// client reaches Elasticsearch through the pods that a pass has seen running.
type client pass

// Elasticsearch returns the client of this pass.
func (p *pass) Elasticsearch() esstate.API { return (*client)(p) }

// reach finds the elected master.
func (c *client) reach() error {
	answered, silent := "", false
	hasMaster := c.es.hasMaster()
	for _, seen := range c.seen.pods {
		if !seen.Running || !seen.Roles.Master() {
			continue
		}
		switch now := c.kube.pod(seen.Name); {
		case now == nil || now.UID != seen.UID || !now.process.answers():
			silent = true
		case hasMaster && now.process == c.es.master:
			return nil
		default:
			answered = seen.Name
		}
	}
	switch {
	case answered == "" || hasMaster:
		return errNoAnswer
	case silent:
		return &esstate.UnledError{Node: answered, Cause: errNoAnswer}
	}
	return esstate.ErrNoMaster
}

func (c *client) Observe(_ context.Context, query esstate.Query) (*esstate.Cluster, error) {
	if c.seen.fresh {
		c.meanwhile()
	}
	err := c.reach()
	if c.seen.fresh {
		c.monitor.observed(c.seen.pods, c.seen.ready, c.seen.claims, (*pass)(c).wanted(c.seen.nodeSets))
	}
	if err != nil {
		return nil, err
	}
	fault := c.fault()
	// Every other failure is that of the routing table alone, which is the one answer that can be too long.
	if fault && c.es.unreachable == nil && query.Routing && c.serial%2 == 0 {
		c.note("operator", "is not told where the shards are")
		query.Routing, c.monitor.truth.membersSeen = false, true
		cluster := c.es.observe(query)
		cluster.RoutingFailure = errNoAnswer
		return cluster, nil
	}
	if fault || c.es.unreachable != nil {
		c.note("operator", "gets no answer from Elasticsearch")
		return nil, cmp.Or(c.es.unreachable, errNoAnswer)
	}
	c.monitor.truth.answered, c.monitor.truth.membersSeen = true, true
	return c.es.observe(query), nil
}

func (c *client) call(step model.Step, effect func() error) error {
	return (*pass)(c).write(func() error {
		if err := c.reach(); err != nil {
			return err
		}
		c.noteStep(step)
		return effect()
	})
}

func (c *client) PutSettings(_ context.Context, change esstate.SettingsChange) error {
	return c.call(model.PutSettings{Change: change}, func() error {
		excluded, aware, minimum := c.es.excluded, c.es.aware(), c.es.number(settingMinimum)
		if err := c.es.putSettings(change); err != nil {
			return err
		}
		c.monitor.settingsChanged(excluded, aware)
		if minimum > 1 && c.es.number(settingMinimum) == 1 {
			c.monitor.minimumLowered(c.object.ledger)
		}
		return nil
	})
}

func (c *client) ExcludeVoters(_ context.Context, names, ids []string) error {
	return c.call(model.ExcludeVoters{Names: names, IDs: ids}, func() error {
		c.monitor.votingCall()
		return c.es.excludeVoters(names, ids)
	})
}

func (c *client) ClearVotingExclusions(context.Context) error {
	return c.call(model.ClearVotingExclusions{}, func() error {
		c.monitor.votingCall()
		c.monitor.votingExclusionsCleared(slices.Clone(c.es.votingExclusions))
		return c.es.clearVotingExclusions()
	})
}

func (c *client) Flush(context.Context) error {
	return c.call(model.Flush{}, func() error { return nil })
}
