package simulation

import (
	"testing"

	. "github.com/onsi/gomega"
)

// pastFailures are histories that once broke a rule. Seeds keep their meaning only while the events, their
// weights and the model's use of chance stay as they are.
var pastFailures = map[string]string{
	"only nodes without claims have begun the upgrade":      "15055184405889031984,16,59431,1830575,3,0,7871303535,731,708905626,1554,13,20,3,492987,62,784741,115143207144,121,19614,1107,5291425189,515026534082555332",
	"a drain is stuck only on a bar that is being lifted":   "115640437,778,208,849",
	"a cluster goes two majors on before it forms":          "890790221,801,752,430,42,66",
	"a broken master waits for nodes without claims":        "650651560,604,165,420,436,177",
	"a missing class on a set that has its volumes":         "599089953,774,201,629,151",
	"unstamped claims are two majors behind":                "391950245,674,409,288,661,288,533,768",
	"a master leaves while its exclusion is being restored": "660524997,244,272,819,942,713,865,802,167,883,182,273,605,27,272,400,83,60,161,64,395,726,749",
	"upgraded claims come back as masters beside 6.8":       "198364947,592,352,30,945,353,466,82,951,684,979,346,948",
	"the master role is taken back during an upgrade":       "289568280,784,432,124,141,538,459",
	"the quorum is lost half-way from 6.8":                  "8229000108987908607,157,2,380,8,1,18446744073709551615,289,18446744073709551615,3292117,4,329,1,29994265,1777294190,7,3213748779381166,201,82229832,1913662,1090824,3373897412072664,8969,21423,18446744073709551615,5,46,0,59,762438",
	"a drain is stuck on zone awareness that is going off":  "1004745813,10,18446744073709551615,3199074459,6916913,7,9",
	"a drain is stuck on host awareness that is going off":  "12794159197151303999,28,34366,2,131996,4479,31,769405,0,18446744073709551615",
	"a set with a missing class is needed for a repair":     "5511018217339879614,311448,3,85583,170305,91,497105610527,101807136128714,864037,3548144,53333,2468267,1,839,12,221676,1365,3,1,8133931,0,314",
	"a drain waits for the upgrade of its targets":          "13861090107459762813,1761,2969433823,2,2",
	"another leave makes room for the new master":           "5296041367926256537,703,287,243151093500,28174051,256,1,307016,4,621452,25,1,1659785,4378980",
	"no other leave can make room for the new master":       "2588360322983133191,37839514324623,4,532,9129",
	"a stamp is ahead of its disk":                          "15698237324120817837,3129,0,0,233978601,112966591,370586,25555,424,21,905993,0,102301,18112239,5,42,6,26406942,14823334412,52494,7786600502,108,2,501841,15,44,1842065,8598313",
	"a stuck drain costs a replica that later comes back":   "349284786503681,3,4920573200083786,4687,29615867,49596333423,183",
	"a master that never ran holds up the way from 6.8":     "2662370649648922625,1,1986,14290,3,6899,3,18446744073709551615,20,5946801,1972641312216968,150629,489219258621814,1918407440333,2022052962,10,1986,4015,1,6,3,473087,0,40388,249343,77,10",
	"the status is lost while a master loses its role":      "17644294099475365887,283,58874,4,33921644966316,1082,8639586662295,115,488520901,65918492472,1,71,357978,0,2908329350,117949,0,7064921,427,0,108494731479450,2,4957,35817560160,10059,48581,59,6563784,9486451,2745,0,0,28452,18446744073709551615,15046487,0,3691042,39,7717044008939328,46,4004094,49099410,6140536,3433",
	"a template is two majors behind the spec":              "17074522790098371407,254150829513,88225465126,13,5,126427,36385489089955,1,14151,43722803146",
	"a node without a claim has the name of a kept one":     "19215065221693441,204,3663360,0,5449,108,1,94,635312",
	"only one set is corrected to a third version":          "11293163521,5276979,11340,979007,62298,85,333787284,9562,281,7,0",
	"two sets swap their roles":                             "4398979743756,480,1212347,637,906113",
	"a lagging StatefulSet makes a data node":               "16307970671378433,96,1,2,5837020,3",
	"the last copy is on a leaving node, a major behind":    "3170018568681029633,2,61,407300,1039,33455",
	"a node starts on the next major unseen":                "130534020604755975,43,4622,1862872686874",
	"only a master that never ran was given 7":              "79251709624384,0,6071106,837,8135,40598069198",
	"the one sound master is back between two reads":        "7290320644061908911,14813412,8526186984521772,1,18446744073709551615,2525,8",
	"a master is added on a version that was left behind":   "369439853776990,1,11265224418,242322411748,334457169,216218",
	"a leave is cancelled before the quorum falls":          "1665390708078411832,840,2,8,21076,0",
	"a master that never ran would be on the new list":      "15900108018021302488,1575,413121465101263914,783",
	"a master that never ran is on the first list":          "351849538655049,16,182,7965,1986",
	"an initial master is left behind on 6.8":               "5856666777540362254,2481,313,15799",
	"a revert leaves the masters on two protocols":          "70369786462211,6,3,615,165245,0,2662,804367055",
	"the cluster forms on 7 beside a master of 6.8":         "241892761534598,1201639209744,2585908,4925340801,16265",
	"the only room for a drain waits for that drain":        "15126390481637867521,2536,15360082778421686,7493727145,263211663,87645,2322821130833,1,1,7,55",
	"a primary starts on a node that is leaving":            "9956944260672760131,40,3,45,14,7,11197,536056632335",
	"the status is lost after a leave is committed":         "4401945116814,3121976178448317,1996,192281,11699214681003806",
	"the cluster forms on 7 after a revert to 6.8":          "8483841249378342,8937,149114,1",
	"a lost NodeSet would get a third version":              "29363034,1,0,128641092,3,319,18446744073709551615,8309035960330,11",
	"claims that never joined come back as masters":         "4500085538817,923075629,1,492019,18164,131,18446744073709551615",
	"claims that never ran would be on the new list":        "21990341607426,775655,120,1680378215,1",
	"the data role is given and taken back at once":         "96757027438642,164,7,4107351693,0,1,3808078161,10,436,3258731437",
	"the budget falls under a granted batch":                "63921434449150069,251168370238,7746,252",
	"a drain and an upgrade wait for each other":            "7862075801299505,650827051,11,400185949713",
}

func TestPastFailures(t *testing.T) {
	for name, seeds := range pastFailures {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			h, err := parseHistory(seeds)
			g.Expect(err).NotTo(HaveOccurred())
			trace, found := h.traced()
			g.Expect(found).To(BeNil(), trace)
		})
	}
}
