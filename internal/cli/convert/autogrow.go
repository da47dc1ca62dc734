package convert

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// defaultSize is that of a data claim whose set gives none.
var defaultSize = resource.MustParse("1Gi")

// growSet turns a policy's range for storage, which is that of each node, into a set's autoGrow.
func (c *conversion) growSet(path string, set object, roles v1.Roles, storage object) {
	name, claim := text(set, "name"), dataClaim(set)
	size, sized := quantity(child(claim, "spec", "resources", "requests")["storage"])
	if !sized {
		size = defaultSize
	}
	most, bounded := quantity(storage["max"])
	ownVolume := named(child(set, "podTemplate", "spec"), "volumes", v1.DataVolume) != nil
	switch {
	case !bounded:
		c.note(Dropped, path, "its max is not a size such as 500Gi: give the set %s autoGrow yourself", name)
	case !roles.HoldsShards():
		c.note(Dropped, path, "the set %s holds no data of its own, so its volumes do not grow by themselves: set their size in its volumeClaimTemplates", name)
	case claim == nil && (ownVolume || set["volumeClaimTemplates"] != nil):
		c.note(Dropped, path, "the set %s has no claim named %s, and only that one can grow by itself", name, v1.DataVolume)
	case most.Cmp(size) <= 0:
		c.note(Dropped, path, "the volumes of the set %s have %s already, which leaves no room to grow up to its max", name, &size)
	default:
		set["autoGrow"] = object{"maxSize": most.String()}
		c.note(Rewritten, path, "the set %s now has autoGrow up to %s, which needs a storage class that can expand volumes", name, &most)
		// ECK never leaves a volume below the minimum, whatever the manifest says.
		if least, ok := quantity(storage["min"]); ok && least.Cmp(size) > 0 && least.Cmp(most) <= 0 {
			requestStorage(set, least)
			c.note(Rewritten, path+".min", "the data claim of the set %s now asks for %s", name, &least)
		}
	}
}

// dataClaim finds the template of a set's data claim, or returns nil.
func dataClaim(set object) object {
	for _, claim := range objects(set, "volumeClaimTemplates") {
		if text(child(claim, "metadata"), "name") == v1.DataVolume {
			return claim
		}
	}
	return nil
}

func requestStorage(set object, size resource.Quantity) {
	if dataClaim(set) == nil {
		push(set, "volumeClaimTemplates", object{"metadata": object{"name": v1.DataVolume}, "spec": object{"accessModes": []any{"ReadWriteOnce"}}})
	}
	ensure(dataClaim(set), "spec", "resources", "requests")["storage"] = size.String()
}

// quantity reads a positive size, which YAML may give as text or as a number.
func quantity(value any) (resource.Quantity, bool) {
	size, err := resource.ParseQuantity(fmt.Sprint(value))
	return size, err == nil && size.Sign() > 0
}
