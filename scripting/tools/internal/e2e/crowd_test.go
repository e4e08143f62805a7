package e2e

import (
	"fmt"
	"strings"
	"testing"
)

const walker = `import { Script, Time } from "filbert";
export class Walker extends Script {
  onUpdate(dt) { this.transform.translate(0, Time.step % 60 < 30 ? dt : -dt, 0); }
}`

// timeFrames gives the median milliseconds that the page's code takes to read a
// frame and to draw a picture, and the bytes in a frame.
const timeFrames = `async () => {
	const { send } = WebSocket.prototype, request = requestAnimationFrame;
	const socket = await new Promise(resolve => {
		WebSocket.prototype.send = function (data) { resolve(this); send.call(this, data); };
	});
	const { onmessage } = socket, reads = [], draws = [], sizes = [];
	const timed = (list, work) => { const began = performance.now(); work(); list.push(performance.now() - began); };
	window.requestAnimationFrame = work => request(now => timed(draws, () => work(now)));
	await new Promise(resolve => {
		socket.onmessage = event => {
			if (typeof event.data === "string") return onmessage(event);
			timed(reads, () => onmessage(event));
			if (sizes.push(event.data.byteLength) >= 40 && draws.length >= 7) resolve();
		};
	});
	Object.assign(socket, { onmessage });
	window.requestAnimationFrame = request;
	WebSocket.prototype.send = send;
	return [reads, draws, sizes].map(list => list.sort((a, b) => a - b)[list.length >> 1]);
}`

// BenchmarkCrowd measures the page's own code with 10,000 moving entities. What the GPU does is left out.
func BenchmarkCrowd(b *testing.B) {
	entities := []string{`{"id": "camera", "transform": {"position": [0, 0, 120]}, "components": {"camera": {}}}`}
	for i := range 10_000 {
		entities = append(entities, fmt.Sprintf(`{"id": "e%d", "transform": {"position": [%d, %d, 0]},
			"components": {"mesh": {"size": [0.5, 0.5, 0.5]}}, "scripts": [{"type": "Walker"}]}`, i, i%100-50, i/100-50))
	}
	page, files := newTab(b), project{b, b.TempDir()}
	files.write("walker.ts", walker)
	files.write(scene, `{"entities": [`+strings.Join(entities, ",")+`]}`)
	page.visit(files.play().url)
	page.await("#entity-count", "10,001")
	var medians []float64
	for b.Loop() {
		medians = call[[]float64](page, timeFrames)
	}
	b.ReportMetric(0, "ns/op")
	for i, unit := range []string{"ms/read", "ms/draw", "bytes/frame"} {
		b.ReportMetric(medians[i], unit)
	}
}
