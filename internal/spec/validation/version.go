package validation

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

var (
	versionPath      = specPath.Child("version")
	distributionPath = specPath.Child("distribution")
	imageTag         = regexp.MustCompile(`^\w[-\w.]{0,63}$`)
)

func (c *check) versionAndImage() {
	version, err := esversion.Parse(c.spec.Version)
	switch {
	case c.spec.Version == "":
		c.require(versionPath, "give an Elasticsearch version, such as 8.19.21")
	case err != nil:
		c.refuse(versionPath, "%v", err)
	case !imageTag.MatchString(c.spec.Version):
		c.refuse(versionPath, "cannot be an image's tag: use at most 64 letters, digits, dots and dashes")
	case !version.Supported():
		c.refuse(versionPath, "%s is not supported: use a version from 6.8.0 to 9.x", version)
	default:
		c.version = version
	}

	switch c.spec.Distribution {
	case "", v1.DistributionDefault:
		if c.version.Major == 7 && c.version.Minor == 0 {
			c.refuse(versionPath, "the basic licence of 7.0 has no security, so the cluster would take requests from anyone: use 7.1 or later")
			c.version = esversion.Version{} // like any unsupported version, it is judged no further
		}
	case v1.DistributionOSS:
		if c.version.AtLeast(7, 11) {
			c.refuse(distributionPath, "OSS ended with 7.10: use an earlier version, or the Default distribution")
		}
	default:
		c.refuse(distributionPath, "must be Default or OSS")
	}

	path := specPath.Child("image")
	if strings.ContainsFunc(c.spec.Image, unicode.IsSpace) {
		c.refuse(path, "an image's name holds no spaces or line breaks: remove them")
	}
	image, _, _ := strings.Cut(c.spec.Image, "@")
	tagged := esversion.Of(image[strings.LastIndexByte(image, ':')+1:])
	switch {
	case !tagged.Supported() || c.version.IsZero() || tagged == c.version:
	case c.imageLeftBehind(tagged):
		c.refuse(path, "is still the image of %s, so the nodes would be recorded as %s without running it: change it with spec.version", tagged, c.version)
	default:
		c.warn(path, "the tag says %s but spec.version is %s, and the image must hold that version", tagged, c.version)
	}
}

// imageLeftBehind reports whether the spec's image is the one that nodes already run as another version.
func (c *check) imageLeftBehind(tagged esversion.Version) bool {
	ledger := c.es.Status.Orchestration
	return ledger != nil && slices.ContainsFunc(ledger.Sets, func(g v1.SetGrant) bool {
		return g.Template.Image == c.spec.Image && esversion.Of(g.Template.Version) == tagged
	})
}

// history judges the version and the distribution by what has run.
func (c *check) history() {
	lowest := esversion.Of(c.es.Status.Version)
	highest := lowest
	if ledger := c.es.Status.Orchestration; ledger != nil {
		if started := esversion.Of(ledger.HighestVersion); highest.Less(started) {
			highest = started
		}
		for i := range ledger.Sets {
			if granted := ledger.Sets[i].Template.Distribution; granted.Secured() != c.spec.Distribution.Secured() {
				c.refuse(distributionPath, "cannot be changed, because nodes with and without TLS cannot form one cluster: restore it, or create a new cluster")
			}
		}
	}
	if c.version.IsZero() || highest.IsZero() {
		return
	}
	if err := esversion.CheckUpgrade(highest, c.version); err != nil {
		c.refuse(versionPath, "%v", err)
	} else if !lowest.IsZero() && (esversion.Running{highest}).With(lowest).WouldBeThird(c.version) {
		// The status can be out of date, so a version that is already stored is left to the planner, which holds it too.
		c.refuseNew(versionPath, c.spec.Version, "the upgrade from %s to %s is under way, and at most two versions may run: keep %s until it is done", lowest, highest, highest)
	} else if c.version.Major != highest.Major || c.version.Minor != highest.Minor {
		// Elastic maintains several lines at once, so only within one line does a higher number mean a later date.
		c.warn(versionPath, "Elastic supports an upgrade only to a release with a later date: check in the release notes that %s came out after %s", c.version, highest)
	}
}
