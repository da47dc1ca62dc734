package esstate

// Watermark is a level of disk use at which Elasticsearch protects a node. A higher value is a fuller disk.
type Watermark int

// The watermarks.
const (
	// BelowWatermarks is for a disk with room, and for any disk while the thresholds are switched off.
	BelowWatermarks Watermark = iota
	// LowWatermark keeps replicas and moving shards off the node.
	LowWatermark
	// HighWatermark also moves its shards away.
	HighWatermark
	// FloodStage also blocks writes to every index that has a shard on it.
	FloodStage
)

func (w Watermark) String() string {
	return [...]string{"no watermark", "the low watermark", "the high watermark", "the flood stage"}[w]
}

// Disk is the file system that holds a node's data, as that node reports it.
type Disk struct {
	// Total and Available are in bytes.
	Total, Available int64
	// Passed is the highest watermark that it is past, by the settings in force.
	Passed Watermark
}

// Used is the bytes that are not available to Elasticsearch.
func (d Disk) Used() int64 { return d.Total - d.Available }

// Percent is how full the disk is, rounded down.
func (d Disk) Percent() int64 { return d.Used() * 100 / max(d.Total, 1) }
