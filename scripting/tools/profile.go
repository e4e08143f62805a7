package tools

import (
	"bytes"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage"
)

type profileFlags struct {
	Profile bool   `help:"Print the time and calls of each script and hook, and the hot functions that stayed interpreted, to standard error."`
	Pprof   string `placeholder:"FILE" help:"Write a sampled profile with TypeScript positions, for go tool pprof."`
}

// startProfile begins what the flags ask for. finish reports it.
func (f *profileFlags) startProfile(t *terminal, world *scripting.World) (finish func() error, err error) {
	world.Behaviors().SetProfiling(f.Profile)
	table := func() error {
		if f.Profile {
			t.note(profileTable(world.Behaviors().Profile(), max(world.Time().Step, 1)))
			for _, note := range world.Interpreted() {
				t.note(strings.TrimSuffix(note.Render(), "\n"))
			}
		}
		return nil
	}
	if f.Pprof == "" {
		return table, nil
	}
	stop, err := scripting.StartSampling()
	return func() error {
		var samples bytes.Buffer
		if err := stop(&samples); err != nil {
			return err
		}
		if err := storage.WriteFile(f.Pprof, samples.Bytes()); err != nil {
			return err
		}
		return table()
	}, err
}

func profileTable(rows []engine.ProfileRow, steps int64) string {
	var total time.Duration
	for _, row := range rows {
		total += row.Time
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	// A strings.Builder cannot fail.
	_, _ = fmt.Fprintln(columns, "script\thook\tcalls\ttotal ms\tµs a call\tms a step\tshare")
	for _, row := range rows {
		milliseconds := row.Time.Seconds() * 1e3
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%d\t%.2f\t%.2f\t%.3f\t%.0f%%\n", row.Script, row.Hook, row.Calls,
			milliseconds, milliseconds*1e3/float64(row.Calls), milliseconds/float64(steps), 100*float64(row.Time)/float64(max(total, 1)))
	}
	_ = columns.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}
