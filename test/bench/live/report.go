package main

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// figure is one measurement. A value that is not a number means that there was nothing to measure.
type figure struct {
	name  string
	value float64
}

// table holds the same figures for the release and for the checkout.
type table struct {
	title   string
	columns [2][]figure
}

func (t table) print(name string, took time.Duration) {
	fmt.Printf("\n%s: %s (took %s)\n", name, t.title, took.Round(time.Second))
	fmt.Printf("%-72s %10s %10s %9s\n", "", "release", "checkout", "ratio")
	for i, release := range t.columns[0] {
		checkout := t.columns[1][i].value
		fmt.Printf("%-72s %10s %10s %9s\n", release.name, format(release.value), format(checkout), format(checkout/release.value))
	}
}

// format keeps at least three digits.
func format(value float64) string {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return "-"
	case value >= 100:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}
