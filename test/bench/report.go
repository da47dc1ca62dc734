package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
)

type result struct {
	APIVersion  string         `json:"apiVersion"`
	Clusters    int            `json:"clusters"`
	WallSeconds float64        `json:"wallSeconds"`
	CPUSeconds  float64        `json:"cpuSeconds"`
	PeakMB      float64        `json:"peakMB"`
	IdleMB      float64        `json:"idleMB"`
	Writes      map[string]int `json:"writes"`
}

var figures = []struct {
	name     string
	decimals int
	of       func(result) float64
}{
	{"wall time (s)", 1, func(r result) float64 { return r.WallSeconds }},
	{"CPU time (s)", 2, func(r result) float64 { return r.CPUSeconds }},
	{"peak memory (MB)", 1, func(r result) float64 { return r.PeakMB }},
	{"idle memory (MB)", 1, func(r result) float64 { return r.IdleMB }},
	{"API writes", 0, func(r result) float64 {
		total := 0
		for _, count := range r.Writes {
			total += count
		}
		return float64(total)
	}},
}

func report(measured result, baselinePath, jsonPath string) error {
	printResult(measured)
	if jsonPath != "" {
		encoded, err := json.MarshalIndent(measured, "", "  ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(jsonPath, encoded, 0o644); err != nil {
			return err
		}
	}
	if baselinePath == "" {
		return nil
	}
	encoded, err := os.ReadFile(baselinePath)
	if err != nil {
		return err
	}
	var baseline result
	if err := json.Unmarshal(encoded, &baseline); err != nil {
		return fmt.Errorf("%s: %w", baselinePath, err)
	}
	printComparison(measured, baseline)
	return nil
}

func printResult(r result) {
	fmt.Printf("\n%s, %d clusters\n", r.APIVersion, r.Clusters)
	for _, f := range figures {
		fmt.Printf("%-36s %10.*f\n", f.name, f.decimals, f.of(r))
	}
	for _, request := range slices.Sorted(maps.Keys(r.Writes)) {
		fmt.Printf("  %-34s %10d\n", request, r.Writes[request])
	}
}

func printComparison(r, baseline result) {
	fmt.Printf("\nCompared with %s, %d clusters\n", baseline.APIVersion, baseline.Clusters)
	fmt.Printf("%-18s %10s %10s %8s\n", "", "measured", "baseline", "ratio")
	for _, f := range figures {
		fmt.Printf("%-18s %10.*f %10.*f %8.3f\n", f.name, f.decimals, f.of(r), f.decimals, f.of(baseline), f.of(r)/f.of(baseline))
	}
}
