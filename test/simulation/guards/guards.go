package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// This file says what counts as a guard. A guard is named package.Function or package.Receiver.Method.

// In these packages, every function that can return a hold is a guard, and without it nothing objects.
var guardPackages = []string{"check", "policy", "quorum"}

// notGuards return a hold, but only word the objection of their caller.
var notGuards = []string{"check.awaitsTurn", "check.leftByAnotherCluster"}

// predicates are the guards that answer yes or no, each with the answer that lets anything through.
var predicates = map[string]string{
	"check.Absent":                    "false",
	"check.CannotGoBack":              "false",
	"check.ClaimDisposable":           "true",
	"check.Dead":                      "true",
	"check.Down":                      "true",
	"check.MayHoldAPrimary":           "false",
	"check.NeverFormed":               "true",
	"check.PDBsInForce":               "true",
	"check.TemplateProven":            "true",
	"check.WouldDowngrade":            "false",
	"check.evictable":                 "true",
	"check.evictsUnready":             "true",
	"check.excludedFromAllocation":    "true",
	"model.Claim.MayHoldData":         "false",
	"model.Cluster.AcceptsDataLoss":   "true",
	"model.Cluster.DiscoveryInSync":   "true",
	"model.Cluster.InSync":            "true",
	"model.Cluster.NotExpectedToJoin": "true",
	"model.Cluster.Owns":              "true",
	"model.Node.NeverHadDisk":         "true",
	"model.Node.NextPodDropsShards":   "false",
	"quorum.FewMasters":               "true",
	"quorum.Masterless":               "true",
	"quorum.OutOfVoting":              "true",
	"quorum.reliesOnExclusion":        "false",
}

type guard struct{ name, pkg, file string }

func nameOf(pkg string, f *ast.FuncDecl) string {
	if f.Recv == nil {
		return pkg + "." + f.Name.Name
	}
	return pkg + "." + strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + f.Name.Name
}

// permissive is what a guard returns when it has no objection. It is empty for other functions.
func permissive(pkg string, f *ast.FuncDecl) string {
	name := nameOf(pkg, f)
	if !slices.Contains(guardPackages, pkg) || slices.Contains(notGuards, name) || !canReturnHold(f) {
		return predicates[name]
	}
	var zeros []string
	for _, result := range f.Type.Results.List {
		for range max(len(result.Names), 1) {
			zeros = append(zeros, "*new("+types.ExprString(result.Type)+")")
		}
	}
	return strings.Join(zeros, ", ")
}

// canReturnHold reports whether a function's last result is a hold or a list of holds, and is not always nil.
// It is always nil in a method that one quorum protocol has only because the other needs it.
func canReturnHold(f *ast.FuncDecl) (can bool) {
	if f.Type.Results.NumFields() == 0 {
		return false
	}
	last := f.Type.Results.List[len(f.Type.Results.List)-1]
	if strings.TrimLeft(types.ExprString(last.Type), "[]*") != "model.Hold" {
		return false
	}
	ast.Inspect(f.Body, func(node ast.Node) bool {
		if r, ok := node.(*ast.ReturnStmt); ok && (len(r.Results) == 0 || types.ExprString(r.Results[len(r.Results)-1]) != "nil") {
			can = true
		}
		_, inner := node.(*ast.FuncLit)
		return !inner
	})
	return can
}
