package esstate

// Inactive describes the shard copies that keep health from being green. It is for wording only: no safety rests on it.
type Inactive struct {
	// Unassigned counts the copies that have no node, and Initializing those that are being filled.
	Unassigned, Initializing int
	// Why explains one unassigned copy, which is a primary if health is red. It may be a minute old. It is nil if
	// Elasticsearch did not say, and on a red cluster unless Routing was asked for.
	Why *Unplaced
}

// Unplaced is Elasticsearch's own account of a shard copy that has no node.
type Unplaced struct {
	Shard Shard
	// Obstacle is NoValidCopy, NoDataNode or the most telling of the deciders that said no. It is empty if the
	// copy only has to wait, as for its turn or for its node to return.
	Obstacle    string
	Explanation string
}

// The obstacles that are not deciders.
const (
	// NoValidCopy is for a primary whose data is on no member, or only stale or corrupt.
	NoValidCopy = "no_valid_shard_copy"
	// NoDataNode is for a copy that no node has even refused.
	NoDataNode = "no_data_node"
)

// UnledError says that some node answered and knows of no elected master, and that no node named one. Other
// masters did not answer and may have elected one, so it is not ErrNoMaster. It is for wording only, and never evidence.
type UnledError struct {
	// Node is one that answered.
	Node string
	// Cause is why the election could not be settled.
	Cause error
}

func (e *UnledError) Error() string { return e.Cause.Error() }

func (e *UnledError) Unwrap() error { return e.Cause }
