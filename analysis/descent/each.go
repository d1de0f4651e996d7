package descent

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// sumnet's surfaces compute sixteen points at a time, so a batch is best a multiple of that.
	lanes = 16

	// liveJobs is how many jobs take turns on one core. Jobs ask for different orders of derivative, and a
	// batch has only one order, so it takes several times sixteen jobs to keep the batches full. With many
	// more, they would push each other's matrices out of the processor's cache.
	liveJobs = 4 * lanes

	// Jobs that share a core advance together, so that the first may end long after the start. Progress is therefore
	// counted in parts of a job, and is reported at this interval whether or not a job has ended.
	partsPerJob    = 20
	reportInterval = 100 * time.Millisecond
)

// A Probe is one job's access to the surface. See [Each].
type Probe struct {
	surface sumnet.Surface
	dim     int

	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	order  sumnet.Order
	points []*sumnet.Point

	workspace *workspace

	parts    int           // how much of the present job is done
	allParts *atomic.Int64 // the same for all the jobs together
}

// reached notes that the job's search has used the given share of its steps or its budget. That earns at most
// half of the job's parts, since a job may have more to do than search, as a census classifies the end.
func (p *Probe) reached(share float64) { p.count(int(min(share, 1) * partsPerJob / 2)) }

func (p *Probe) count(parts int) {
	if parts > p.parts {
		p.allParts.Add(int64(parts - p.parts))
		p.parts = parts
	}
}

// When a batch fails or is cancelled, its jobs are ended by a panic with an abandoned value, which [Each] recovers.
// That spares every search from checking for an error after each evaluation.
type abandoned struct{}

// Evaluate computes the given order at the points, in one batch with the requests
// of other jobs. If the work is cancelled or the surface returns an error, Evaluate
// does not return: the job ends there, and [Each] reports why.
func (p *Probe) Evaluate(order sumnet.Order, points ...*sumnet.Point) {
	if order < sumnet.Value || order > sumnet.Jacobian {
		panic(fmt.Sprintf("there is no order %d", order))
	}
	p.order, p.points = order, append(p.points[:0], points...)
	if len(points) > 0 && !p.yield(struct{}{}) {
		panic(abandoned{})
	}
}

// Each runs job(0), …, job(n−1) on all cores, and returns the first error.
//
// A job is written as if it had the surface to itself. It is really a coroutine: it
// pauses in [Probe.Evaluate] until dozens of others have asked too, and one call
// serves them all. A job that ends makes room for the next, so batches stay full.
// Jobs run concurrently, so each should write only to its own slot of a result.
//
// A surface with more than [sumnet.MaxParams] parameters is refused.
func Each(ctx context.Context, s sumnet.Surface, n int, job func(i int, p *Probe) error) error {
	if s == nil {
		return errors.New("there is no surface")
	}
	dim := len(s.Params())
	if dim < 1 || dim > sumnet.MaxParams {
		return fmt.Errorf("a surface must have from 1 to %d parameters, not %d", sumnet.MaxParams, dim)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var started, parts atomic.Int64
	work := func(p *Probe) {
		defer func() {
			if r := recover(); r != nil && r != (abandoned{}) {
				fail(fmt.Errorf("a search failed: %v", r))
			}
		}()
		for p.allParts = &parts; ctx.Err() == nil; p.parts = 0 {
			i := int(started.Add(1)) - 1
			if i >= n {
				return
			}
			if err := job(i, p); err != nil {
				fail(err)
			}
			p.count(partsPerJob)
		}
	}
	cores := min(runtime.GOMAXPROCS(0), n)
	var wg sync.WaitGroup
	for range cores {
		live := min((n+cores-1)/cores, liveJobs)
		wg.Go(func() {
			if err := serve(ctx, s, dim, live, work); err != nil {
				fail(err)
			}
		})
	}
	over := make(chan struct{})
	go func() { wg.Wait(); close(over) }()
	for tick := time.Tick(reportInterval); ; {
		select {
		case <-tick:
			progress.Report(ctx, min(int(parts.Load()), n*partsPerJob-1), n*partsPerJob)
		case <-over:
			if ctx.Err() == nil && n > 0 {
				progress.Report(ctx, n*partsPerJob, n*partsPerJob)
			}
			return context.Cause(ctx)
		}
	}
}

// serve runs the given number of coroutines on one core. Their requests wait in one queue for each order,
// and the longest queue is always evaluated next.
func serve(ctx context.Context, s sumnet.Surface, dim, live int, work func(*Probe)) error {
	var queues [sumnet.Jacobian + 1][]*Probe
	advance := func(p *Probe) {
		if _, waiting := p.resume(); waiting {
			queues[p.order] = append(queues[p.order], p)
		}
	}
	for range live {
		p := &Probe{surface: s, dim: dim}
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			p.yield = yield
			work(p)
		})
		defer stop()
		p.resume = resume
		advance(p)
	}
	var points []*sumnet.Point
	var served []*Probe
	for ctx.Err() == nil {
		if runtime.GOARCH == "wasm" {
			runtime.Gosched() // Nothing interrupts a goroutine in a browser, so progress would never get its turn.
		}
		order := sumnet.Value
		for o := range queues {
			if len(queues[o]) > len(queues[order]) {
				order = sumnet.Order(o)
			}
		}
		if len(queues[order]) == 0 {
			break
		}
		// The last few jobs wait for the next turn rather than leave most lanes empty.
		count := len(queues[order])
		if count > lanes {
			count -= count % lanes
		}
		points, served = points[:0], append(served[:0], queues[order][:count]...)
		queues[order] = slices.Delete(queues[order], 0, count)
		for _, p := range served {
			points = append(points, p.points...)
		}
		if err := s.Evaluate(points, order); err != nil {
			return err
		}
		if err := checkFilled(points[0], order, dim); err != nil {
			return err
		}
		for _, p := range served {
			advance(p)
		}
	}
	return nil
}

// checkFilled catches a surface of the caller's own that does not supply the derivatives which the order asks for.
func checkFilled(p *sumnet.Point, order sumnet.Order, dim int) error {
	wantsHessian := order == sumnet.Hessian || order == sumnet.GaussNewton
	if order != sumnet.Value && len(p.Gradient) != dim || wantsHessian && len(p.Hessian) != dim*dim {
		return fmt.Errorf("the surface's Evaluate left %d entries in the Gradient and %d in the Hessian, for %d "+
			"parameters; sumnet.NewSurface computes them for you", len(p.Gradient), len(p.Hessian), dim)
	}
	return nil
}
