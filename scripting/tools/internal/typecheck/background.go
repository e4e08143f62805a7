package typecheck

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/filbert/filbert/storage/diag"
)

// Background checks a project on request, on a goroutine of its own.
type Background struct {
	requests chan struct{}
	stop     context.CancelFunc
	done     sync.WaitGroup
	latest   atomic.Pointer[diag.List]
}

// Start makes a first check of dir. warn gets each type error as a warning, once
// for as long as the error lasts, and a note when the last one has gone.
func Start(dir string, warn func(diag.List)) *Background {
	ctx, stop := context.WithCancel(context.Background())
	b := &Background{requests: make(chan struct{}, 1), stop: stop}
	b.Request()
	b.done.Go(func() { b.serve(ctx, dir, warn) })
	return b
}

// Request asks for another check, and never waits.
func (b *Background) Request() {
	select {
	case b.requests <- struct{}{}:
	default:
	}
}

// Latest gives every warning of the last check, told before or not.
func (b *Background) Latest() diag.List {
	if latest := b.latest.Load(); latest != nil {
		return *latest
	}
	return nil
}

// Close ends a check in progress. warn is not called after it returns.
func (b *Background) Close() {
	b.stop()
	b.done.Wait()
}

func (b *Background) serve(ctx context.Context, dir string, warn func(diag.List)) {
	var told map[string]bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.requests:
		}
		compiler := Find(dir) // each time, since it may be installed during play
		if compiler == nil {
			continue
		}
		problems, err := compiler.Check(ctx)
		if ctx.Err() != nil || len(b.requests) > 0 {
			continue // the result is about code that has been replaced
		}
		var news diag.List
		problems = append(problems, diag.From(err)...)
		news, told = untold(problems, told)
		b.latest.Store(&problems)
		if len(news) > 0 {
			warn(news)
		}
	}
}

// untold knows an error by its text and not its line, which any edit above it would change.
func untold(problems diag.List, told map[string]bool) (news diag.List, present map[string]bool) {
	present = map[string]bool{}
	for _, problem := range problems {
		key := problem.File + "\x00" + problem.Source + "\x00" + problem.Message
		present[key] = true
		problem.Severity = diag.Warning
		if !told[key] {
			news = append(news, problem)
		}
	}
	if len(problems) == 0 && len(told) > 0 {
		news = diag.List{{Severity: diag.Info, Message: "The type errors are gone."}}
	}
	return news, present
}
