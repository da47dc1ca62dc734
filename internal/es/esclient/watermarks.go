package esclient

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

const diskSettings = "cluster.routing.allocation.disk."

// watermark is the free space below which a disk is past one level.
type watermark struct {
	level esstate.Watermark
	// share is the part of the disk that must stay free, and bytes caps that. An absolute watermark has only bytes.
	share, bytes float64
	absolute     bool
}

// watermarks are those in force, the fullest last.
type watermarks []watermark

func (marks watermarks) passed(disk esstate.Disk) (level esstate.Watermark) {
	for _, mark := range marks {
		needed := mark.bytes
		if !mark.absolute {
			needed = min(needed, math.Round(mark.share*float64(disk.Total)))
		}
		if float64(disk.Available) < needed {
			level = mark.level
		}
	}
	return level
}

// defaultWatermarks are Elasticsearch's own. The headroom applies from 8.5, and only while the watermark is not set.
var defaultWatermarks = []struct {
	level                esstate.Watermark
	name, used, headroom string
}{
	{esstate.LowWatermark, "low", "85%", "200gb"},
	{esstate.HighWatermark, "high", "90%", "150gb"},
	{esstate.FloodStage, "flood_stage", "95%", "100gb"},
}

// parseWatermarks reads the settings that were made, in a file or through the API, as a master of this version does.
func parseWatermarks(settings map[string]string, version esversion.Version, dataNodes int) (marks watermarks, err error) {
	if settings[diskSettings+"threshold_enabled"] == "false" {
		return nil, nil
	}
	// Before 8.0, a sole data node gets shards however full it is. Its indices are still blocked at the flood stage.
	onlyFloodStage := dataNodes == 1 && !version.AtLeast(8, 0) && settings[diskSettings+"watermark.enable_for_single_data_node"] != "true"
	for _, standard := range defaultWatermarks {
		if onlyFloodStage && standard.level != esstate.FloodStage {
			continue
		}
		key := diskSettings + "watermark." + standard.name
		headroom := settings[key+".max_headroom"]
		if headroom == "" && settings[key] == "" && version.AtLeast(8, 5) {
			headroom = standard.headroom
		}
		mark, err := parseWatermark(cmp.Or(settings[key], standard.used), cmp.Or(headroom, "-1"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		mark.level = standard.level
		marks = append(marks, mark)
	}
	return marks, nil
}

// parseWatermark reads a percentage or a ratio, which mean used space, or a size, which means free space.
func parseWatermark(value, headroom string) (watermark, error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(value), "%")
	used, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil {
		bytes, err := parseBytes(value)
		return watermark{bytes: bytes, absolute: true}, err
	}
	if isPercent {
		used /= 100
	}
	most, err := parseBytes(headroom)
	if most < 0 {
		most = math.Inf(1)
	}
	return watermark{share: 1 - used, bytes: most}, err
}

// parseBytes reads a size such as 500mb, 1.5G or -1. Its units are powers of 1024.
func parseBytes(value string) (float64, error) {
	number, unit := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value)), "b"), 1.0
	if i := strings.IndexAny(number, "kmgtp"); i >= 0 && i == len(number)-1 {
		number, unit = number[:i], math.Pow(1024, float64(1+strings.IndexByte("kmgtp", number[i])))
	}
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return count * unit, err
}
