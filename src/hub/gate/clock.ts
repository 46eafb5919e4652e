import { setTimeout as sleep } from "node:timers/promises";

export interface Clock {
  now(): number;
  /** Calls back once, at or after `time`. Returns the way to call it off. */
  at(time: number, callback: () => void): () => void;
  /** Lets a moment pass. Nothing may depend on how long it takes. */
  rest(ms: number): Promise<void>;
}

/** Timers stand still while a laptop sleeps, so a long wait looks at the wall clock now and then. */
const LONGEST_TIMER_MS = 60_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  rest: sleep,
  at(time, callback) {
    let timer: NodeJS.Timeout;
    const arm = (): void => {
      const left = Math.max(0, Math.min(time - Date.now(), LONGEST_TIMER_MS));
      timer = setTimeout(() => (Date.now() >= time ? callback() : arm()), left);
    };
    arm();
    return () => clearTimeout(timer);
  },
};
