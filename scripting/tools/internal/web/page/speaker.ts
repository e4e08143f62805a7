import { address } from "./connection";
import type { Sound, Tone } from "./protocol";

interface Voice {
  sound: Sound;
  source?: AudioBufferSourceNode;
  gain?: GainNode;
}

const mostVoices = 48;
const mostTones = 128;
const longestTone = 30;

const waves: Record<string, (phase: number) => number> = {
  sine: (phase) => Math.sin(phase * 2 * Math.PI),
  square: (phase) => (phase < 0.5 ? 0.6 : -0.6),
  sawtooth: (phase) => 1.4 * phase - 0.7,
  triangle: (phase) => 4 * Math.abs(phase - 0.5) - 1,
  noise: () => Math.random() * 2 - 1,
};

/** Plays the game's sounds through Web Audio. */
export class Speaker {
  private output?: GainNode;
  private muted = false;
  private paused = false;
  /** Whether the browser has let the sound start. */
  private allowed = false;
  private readonly voices = new Map<number, Voice>();
  private readonly buffers = new Map<string, Promise<AudioBuffer | undefined>>();

  constructor(private readonly complain: (message: string) => void) {
    // Browsers allow sound only after the user has done something.
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => this.wake(), { capture: true });
  }

  hear(sound: Sound): void {
    const voice = this.voices.get(sound.id);
    if (sound.action === "silence") this.silence();
    else if (sound.action === "stop") this.stop(sound.id);
    else if (sound.action === "play") this.play(sound);
    else if (voice) {
      voice.sound = { ...voice.sound, volume: sound.volume, pitch: sound.pitch, loop: sound.loop };
      tune(voice);
    }
  }

  silence(): void {
    for (const id of this.voices.keys()) this.stop(id);
  }

  /** Drops decoded sounds, whose files may have been edited. */
  forget(): void {
    this.buffers.clear();
  }

  setMuted(muted: boolean): void {
    this.muted = muted;
    this.setLevel();
  }

  /** Stops the sounds' clock, so that each carries on from where it was. */
  setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.setRunning();
  }

  private setRunning(): void {
    const context = this.output?.context as AudioContext | undefined;
    void (this.paused ? context?.suspend() : context?.resume());
  }

  private setLevel(): void {
    if (this.output) this.output.gain.value = this.muted ? 0 : 0.6;
  }

  private wake(): void {
    if (!this.output) {
      const context = new AudioContext();
      context.onstatechange = () => {
        this.allowed ||= context.state === "running";
      };
      this.output = new GainNode(context);
      this.output.connect(new DynamicsCompressorNode(context)).connect(context.destination);
      this.setLevel();
      for (const voice of this.voices.values()) void this.start(voice, this.output);
    }
    this.setRunning();
  }

  private play(sound: Sound): void {
    this.stop(sound.id);
    // One that cannot start now would come late, along with all the others.
    if (!sound.loop && (!this.allowed || this.paused || this.voices.size >= mostVoices)) return;
    const voice: Voice = { sound };
    this.voices.set(sound.id, voice);
    if (this.output) void this.start(voice, this.output);
  }

  private async start(voice: Voice, output: GainNode): Promise<void> {
    const { id } = voice.sound;
    const buffer = await this.load(voice.sound, output.context);
    if (this.voices.get(id) !== voice) return;
    if (!buffer) return this.stop(id);
    voice.source = new AudioBufferSourceNode(output.context, { buffer });
    voice.gain = new GainNode(output.context);
    voice.source.connect(voice.gain).connect(output);
    voice.source.onended = () => this.voices.get(id) === voice && this.voices.delete(id);
    tune(voice);
    voice.source.start();
  }

  private stop(id: number): void {
    this.voices.get(id)?.source?.stop();
    this.voices.delete(id);
  }

  private load({ asset = "", tone, loop = false }: Sound, context: BaseAudioContext): Promise<AudioBuffer | undefined> {
    const key = tone ? JSON.stringify([tone, loop]) : asset;
    let buffer = this.buffers.get(key);
    if (!buffer) {
      if (this.buffers.size >= mostTones) this.forget();
      buffer = tone ? Promise.resolve(synthesise(tone, loop, context)) : this.fetch(asset, context);
      this.buffers.set(key, buffer);
    }
    return buffer;
  }

  private async fetch(path: string, context: BaseAudioContext): Promise<AudioBuffer | undefined> {
    try {
      const response = await fetch(address("/asset", { path }));
      if (!response.ok) throw new Error((await response.text()).trim());
      return await context.decodeAudioData(await response.arrayBuffer());
    } catch (error) {
      this.complain(`cannot play ${path}: ${(error as Error).message}`);
      return undefined;
    }
  }
}

function tune({ sound, source, gain }: Voice): void {
  if (!source || !gain) return;
  source.playbackRate.value = sound.pitch;
  source.loop = sound.loop ?? false;
  gain.gain.value = sound.volume;
}

function synthesise(tone: Tone, loop: boolean, context: BaseAudioContext): AudioBuffer {
  const rate = context.sampleRate;
  const buffer = context.createBuffer(1, Math.max(1, Math.min(tone.seconds, longestTone) * rate), rate);
  const samples = buffer.getChannelData(0);
  const wave = waves[tone.wave] ?? waves.sine;
  const first = Math.max(tone.frequency, 1);
  const ratio = (tone.endFrequency > 0 ? tone.endFrequency : first) / first;
  // Noise takes a new value eight times a cycle, which gives it a pitch.
  const cycles = tone.wave === "noise" ? 8 : 1;
  for (let i = 0, phase = 0, value = 0; i < samples.length; i++) {
    const progress = i / samples.length;
    phase += (cycles * first * ratio ** progress) / rate;
    if (cycles === 1 || phase >= 1) value = wave(phase % 1);
    phase %= 1;
    const edges = Math.min(1, Math.min(i, samples.length - i) / (rate * 0.004)); // no click at either end
    samples[i] = value * edges * (loop ? 1 : (1 - progress) ** 1.5);
  }
  return buffer;
}
