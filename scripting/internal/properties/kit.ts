import { Time } from "filbert";

type Listener = (value: number) => void;

export const PRICES: Record<string, number> = { bow: 7, axe: 12 };
export const effects: Listener[] = [];

// A few games make closures in nested loops. These limits keep them quick, and within what a step may log.
const MOST_NOTES = 2000;
const MOST_LISTENERS = 8;

const noted = { step: 0, count: 0 };
export function note(label: string, value: number): void {
  if (noted.step !== Time.step) Object.assign(noted, { step: Time.step, count: 0 });
  if (noted.count++ < MOST_NOTES) console.log(`${label}: ${value}`);
}

export function runAll(listeners: Listener[], value: number): void {
  for (const listener of listeners.slice(0, MOST_LISTENERS)) listener(value);
}

function makeBus() {
  const listeners: Listener[] = [];
  return {
    on: (listener: Listener) => listeners.push(listener),
    emit: (value: number) => runAll(listeners, value),
  };
}
export const bus = makeBus();

function makeTimers() {
  let pending: { step: number; action: () => void }[] = [];
  return {
    delay: (steps: number, action: () => void) => pending.push({ step: Time.step + steps, action }),
    runDelayed: () => {
      const due = pending.filter((timer) => timer.step <= Time.step);
      pending = pending.filter((timer) => timer.step > Time.step);
      for (const timer of due) timer.action();
    },
  };
}
export const { delay, runDelayed } = makeTimers();

export function* countTo(last: number): Generator<number> {
  for (let count = 1; count <= last; count++) yield count;
}

let rolls = 0;
export function roll(): number {
  return ++rolls;
}
