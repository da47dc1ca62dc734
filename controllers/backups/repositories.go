package backups

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// keepRepositories makes the registrations match the spec. One repository's failure affects no other.
func (p *pass) keepRepositories(ctx context.Context) error {
	unusable, err := attached.UnusableClaims(ctx, p.Live, p.es)
	if err != nil {
		return err
	}
	var registered map[string]esstate.Repository
	if p.unreachable == nil {
		registered, p.unreachable = p.session.Repositories(ctx)
	}
	p.note(p.unreachable)

	// What is no longer wanted goes first, because a renamed repository writes to the same place.
	statuses := p.unregisterOthers(ctx, registered)
	for i := range p.es.Spec.Snapshots.Repositories {
		spec := &p.es.Spec.Snapshots.Repositories[i]
		status, earlier := v1.RepositoryStatus{Name: spec.Name}, p.status.Repository(spec.Name)
		current, exists := registered[spec.Name]
		verified := earlier != nil && earlier.Verified == backup.Fingerprint(spec)
		var err error
		switch wait, noClaim := unusable[spec.ClaimName]; {
		case noClaim:
			err = &attached.WaitError{Wait: wait}
		case verified && (p.unreachable != nil || (exists && backup.Same(current, backup.Registration(spec)))):
		case p.unreachable != nil:
			err = p.unreachable
		default:
			err = p.register(ctx, spec, registered)
		}
		if status.Wait = p.repositoryWait(spec.Name, err); err == nil {
			status.Verified = backup.Fingerprint(spec)
		}
		statuses = append(statuses, status)
	}
	p.status.Repositories = statuses
	return nil
}

// unregisterOthers unregisters the operator's repositories that the spec no longer has. It returns those that remain.
func (p *pass) unregisterOthers(ctx context.Context, registered map[string]esstate.Repository) (remaining []v1.RepositoryStatus) {
	wanted := func(name string) bool { return p.es.Spec.Snapshots.Repository(name) != nil }
	if p.unreachable != nil {
		return slices.DeleteFunc(slices.Clone(p.status.Repositories), func(r v1.RepositoryStatus) bool { return wanted(r.Name) })
	}
	for _, name := range slices.Sorted(maps.Keys(registered)) {
		if wanted(name) || !backup.Managed(registered[name]) {
			continue
		}
		err := p.awaitUnused(ctx, name)
		if err == nil {
			err = p.session.UnregisterRepository(ctx, name)
		}
		if err != nil {
			remaining = append(remaining, v1.RepositoryStatus{Name: name, Wait: p.repositoryWait(name, err)})
		}
	}
	return remaining
}

// register writes a registration if it differs, and has the nodes verify it.
func (p *pass) register(ctx context.Context, spec *v1.Repository, registered map[string]esstate.Repository) error {
	if nodes := backup.NodesWithoutClaim(p.es, spec.ClaimName); spec.ClaimName != "" && len(nodes) > 0 {
		return attached.Wait(v1.ReasonAwaitingNodes, "the repository %q waits for %s to be restarted with the claim %s", spec.Name, clip.List(nodes), spec.ClaimName)
	}
	wanted := backup.Registration(spec)
	if current, exists := registered[spec.Name]; !exists || !backup.Same(current, wanted) {
		if exists && !backup.Managed(current) {
			return attached.Wait(v1.ReasonNameTaken, "someone else has registered a repository %q, with other settings", spec.Name).
				Stall("Give this one another name, or unregister the other with DELETE /_snapshot/%s, which deletes no data", spec.Name)
		}
		if err := p.checkPlugin(ctx, spec); err != nil {
			return err
		}
		if err := p.awaitUnused(ctx, spec.Name); err != nil {
			return err
		}
		if err := p.session.PutRepository(ctx, spec.Name, wanted); err != nil {
			return err
		}
	}
	return p.session.VerifyRepository(ctx, spec.Name)
}

func (p *pass) checkPlugin(ctx context.Context, spec *v1.Repository) error {
	plugin := backup.Plugin(spec.Type, esversion.Of(p.es.Status.Version))
	if plugin == "" {
		return nil
	}
	nodes, err := p.session.NodesWithoutPlugin(ctx, plugin)
	if len(nodes) == 0 {
		return err
	}
	return attached.Wait(v1.ReasonRepositoryFailed, "the repository %q needs the plugin %s, which %s lacks", spec.Name, plugin, clip.List(nodes)).
		Stall("Use an image that has it, or give every set an init container that runs \"bin/elasticsearch-plugin install --batch %s\"", plugin)
}

// awaitUnused comes before any change of a registration, which Elasticsearch would refuse or leave unanswered.
func (p *pass) awaitUnused(ctx context.Context, repository string) error {
	running, err := p.session.Running(ctx)
	if i := slices.IndexFunc(running, func(s esstate.Snapshot) bool { return s.Repository == repository }); i >= 0 {
		return attached.Wait(v1.ReasonSnapshotInProgress, "the change of the repository %q waits for %s", repository, running[i])
	}
	return err
}

// repositoryWait notes an error, and returns it as the repository's wait.
func (p *pass) repositoryWait(name string, err error) *v1.Wait {
	if err == nil {
		return nil
	}
	if refusal, ok := esclient.AsRefusal(err); ok {
		err = attached.Wait(v1.ReasonRepositoryFailed, "the repository %q has failed: %s", name, refusal.Reason).
			Stall("Correct its settings, its credentials or its storage. The operator tries %q again", name)
	}
	p.note(err)
	wait := attached.WaitOf(err)
	wait.Message = clip.To(maxMessage, wait.Message)
	return &wait
}

// usable reports whether this pass has found a repository to be as the spec wants it.
func (p *pass) usable(repository string) bool {
	return p.unreachable == nil && p.status.Repository(repository).Verified != ""
}

// indexPlace finds the clusters that write to one place.
const indexPlace = "snapshotPlace"

func writePlaces(obj client.Object) (places []string) {
	es := obj.(*v1.Elasticsearch)
	if len(es.Spec.Snapshots.Repositories) == 0 || len(validation.Snapshots(es)) > 0 {
		return nil
	}
	for i := range es.Spec.Snapshots.Repositories {
		if place := backup.WritePlace(es, &es.Spec.Snapshots.Repositories[i]); place != "" {
			places = append(places, place)
		}
	}
	return places
}

// noteSharedPlaces only warns, because two services can have buckets of one name.
func (p *pass) noteSharedPlaces(ctx context.Context) error {
	for i := range p.es.Spec.Snapshots.Repositories {
		spec := &p.es.Spec.Snapshots.Repositories[i]
		var writers v1.ElasticsearchList
		if err := p.Client.List(ctx, &writers, client.MatchingFields{indexPlace: backup.WritePlace(p.es, spec)}, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
		var others []string
		for _, writer := range writers.Items {
			if writer.UID != p.es.UID {
				others = append(others, fmt.Sprintf("%s/%s", writer.Namespace, writer.Name))
			}
		}
		if slices.Sort(others); len(others) > 0 {
			p.note(attached.Wait(v1.ReasonRepositoryShared, "%s also writes to the location of the repository %q, and two writers would corrupt it", clip.List(others), spec.Name).
				Stall("Give each cluster a location or base_path of its own, or set readOnly on all but one"))
		}
	}
	return nil
}
