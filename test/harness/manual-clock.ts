import type { Clock } from "../../src/hub/gate/clock.ts";

export interface ManualClock extends Clock {
  /** Jumps ahead, and fires the timers that were passed. */
  advance(ms: number): void;
  /** When the next timer is due. */
  nextTimer(): number | undefined;
}

/** Monday, 10:00 UTC. */
export const START = Date.UTC(2030, 0, 7, 10);

export function manualClock(start = START): ManualClock {
  let now = start;
  const timers = new Set<{ time: number; callback(): void }>();
  const fire = () => {
    for (const timer of [...timers].filter(({ time }) => time <= now)) {
      if (timers.delete(timer)) timer.callback();
    }
  };
  return {
    now: () => now,
    rest: async () => {},
    at(time, callback) {
      const timer = { time, callback };
      timers.add(timer);
      if (time <= now) queueMicrotask(fire);
      return () => timers.delete(timer);
    },
    advance(ms) {
      now += ms;
      fire();
    },
    nextTimer: () => (timers.size > 0 ? Math.min(...[...timers].map(({ time }) => time)) : undefined),
  };
}
