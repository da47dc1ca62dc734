package rig

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// InParallel calls do for every number below n, a few at a time, and returns the first error.
func InParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
