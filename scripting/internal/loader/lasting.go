package loader

// KeepRuntime makes the runtime outlast the loading of a saved game, for a gameplay test that runs in it.
// The game's code starts over within it. lasts picks the files whose variables keep their values.
func (l *Loader) KeepRuntime(lasts func(path string) bool) { l.lasts = lasts }

func (l *Loader) startOver() {
	l.World.Report(l.runtime.StartOver(l.lasts, func() {
		for root := range l.loaded {
			_, err := l.loadLastGood(l.runtime, root)
			l.World.Report(err)
		}
	}))
}
