package vm

import (
	"testing"
	"time"

	"github.com/dop251/goja"
)

// BenchmarkGuards gives each built-in's cost with its guard, as a multiple of its cost without.
func BenchmarkGuards(b *testing.B) {
	for name, body := range map[string]string{
		"indexOf": `a.indexOf(7)`, "forOf": `for (const x of a);`, "map": `a.map((x) => x)`, "join": `a.join()`,
		"spread": `[...a]`, "destructure": `const [x, y] = a`, "from": `Array.from(a)`, "slice": `a.slice(1)`, "apply": `Math.max.apply(null, a)`,
		"charCodeAt": `"abc".charCodeAt(1)`, "typedArray": `new Float32Array(4)`, "stringify": `JSON.stringify({ a, b: "c" })`,
	} {
		b.Run(name, func(b *testing.B) {
			machine := New(Limits{Budget: time.Minute, HeapBytes: 2 << 30, CallDepth: 2000})
			defer machine.Close()
			program := goja.MustCompile("", `(() => { const a = [0, 1, 2, 3, 4, 5, 6, 7]; for (let i = 0; i < 1000; i++) { `+body+` } })()`, true)
			runtimes, took := [2]*goja.Runtime{goja.New(), machine.VM}, [2]time.Duration{}
			for b.Loop() {
				for i, runtime := range runtimes {
					began := time.Now()
					if _, err := runtime.RunProgram(program); err != nil {
						b.Fatal(err)
					}
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "guarded/plain")
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New(Limits{Budget: time.Minute, HeapBytes: 2 << 30, CallDepth: 2000}).Close()
	}
}
