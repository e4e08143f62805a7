// Every sound is synthesised, so there are no files to load. A file with no script in it reloads like any other.

import { Audio, Random, type Script } from "filbert";

async function melody(player: Script, semitones: number[], beat: number): Promise<void> {
  for (const semitone of semitones) {
    Audio.tone(440 * 2 ** (semitone / 12), beat * 2, { wave: "triangle", volume: 0.5 });
    await player.wait(beat);
  }
}

export const sounds = {
  jump: (): unknown => Audio.tone(280, 0.14, { to: 520, volume: 0.3 }),
  toss: (): unknown => Audio.tone(700, 0.08, { wave: "triangle", to: 300, volume: 0.3 }),
  empty: (): unknown => Audio.tone(140, 0.04, { wave: "square", volume: 0.1 }),
  pickup: (): unknown => Audio.tone(Random.range(840, 920), 0.15, { to: 1500, volume: 0.3 }),
  stomp: (combo: number): unknown => Audio.tone(260 + 90 * combo, 0.2, { wave: "square", to: 900, volume: 0.2 }),
  crack: (): unknown => Audio.tone(900, 0.12, { wave: "noise", volume: 0.3 }),
  hiss: (): unknown => Audio.tone(110, 0.3, { wave: "sawtooth", to: 190, volume: 0.08 }),
  hurt: (): unknown => Audio.tone(330, 0.35, { wave: "sawtooth", to: 70, volume: 0.35 }),
  rumble: (): unknown => Audio.tone(70, 1.6, { wave: "sawtooth", to: 45, volume: 0.35 }),
  horn: (player: Script): Promise<void> => melody(player, [-9, -2], 0.18),
  victory: (player: Script): Promise<void> => melody(player, [3, 7, 10, 15, 10, 15, 19], 0.12),
  defeat: (player: Script): Promise<void> => melody(player, [-2, -3, -4, -9], 0.25),
};
