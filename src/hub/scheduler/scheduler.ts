import { setImmediate } from "node:timers/promises";
import { ANYTHING } from "../db/changes.ts";
import { autopilotOf, nextAutopilotMove } from "../features/autopilot/index.ts";
import { earliest } from "../features/dispatch/index.ts";
import type { ErrandKind } from "../features/errands/index.ts";
import { isWorkspaceId } from "../features/workspaces/index.ts";
import { type Call, openCall, type Services } from "../gate/call.ts";
import { SCHEDULER } from "../gate/caller.ts";
import type { Gate } from "../gate/gate.ts";
import { CHORES, performIfDue } from "./chores.ts";
import { openCourier } from "./courier.ts";

const RETRY_MS = 5000;
/** Between rounds, so that a burst of commits shares one look at what is due. */
const REST_MS = 5;

export interface Scheduler {
  /** Resolves when all that is due by now has been done. */
  settled(): Promise<void>;
  /** The same, and no errand is under way. */
  rested(): Promise<void>;
  stop(): Promise<void>;
}

/** Wakes when a workspace commits, or when something of its falls due. Otherwise it does nothing at all. */
export function startScheduler(
  services: Services,
  gate: Gate,
  errandKinds: readonly ErrandKind[],
): Scheduler {
  const { db, clock, log } = services;
  const stopping = new AbortController();
  const changed = new Set<string>();
  const timers = new Map<string, { at: number; cancel(): void }>();
  const courier = openCourier(services, errandKinds, wake);
  let working: Promise<void> | undefined;

  function wake(topic: string): void {
    if (stopping.signal.aborted || (topic !== ANYTHING && !isWorkspaceId(topic))) return;
    changed.add(topic);
    working ??= work();
  }

  async function work(): Promise<void> {
    // Lets the replies of the commit go out first.
    await setImmediate();
    while (changed.size > 0) {
      for (const topic of [...changed]) {
        changed.delete(topic);
        if (stopping.signal.aborted) continue;
        const dueAt = await (topic === ANYTHING ? wakeAll() : tick(topic)).catch(retryLater);
        wakeAt(topic, dueAt);
      }
      await clock.rest(REST_MS);
    }
    working = undefined;
  }

  async function wakeAll(): Promise<undefined> {
    for (const { id } of await db.reader.selectFrom("workspaces").select("id").execute()) changed.add(id);
  }

  /** Does what is due, each in its own commit, which wakes it again. Returns when the next thing is. */
  async function tick(workspaceId: string): Promise<number | undefined> {
    const call = await openCall(services, SCHEDULER, workspaceId, stopping.signal);
    const times: (number | undefined)[] = [];
    // One chore that breaks must not keep the others from being done.
    for (const chore of CHORES) times.push(await performIfDue(call, chore).catch(retryLater));
    return earliest([...times, await courier.dispatch(call).catch(retryLater), await flyAutopilot(call)]);
  }

  /** Autopilot is a session like any other, and so acts through the gate. Its commit wakes the scheduler again. */
  async function flyAutopilot(call: Call): Promise<number | undefined> {
    const move = await nextAutopilotMove(call);
    if ("dueAt" in move) return move.dueAt;
    const { operation, error } = await gate.call({ caller: autopilotOf(call) }, move);
    return operation ? undefined : retryLater(error);
  }

  function retryLater(error: unknown): number {
    log[db.outage(error) ? "warn" : "error"](
      { err: error },
      "The scheduler could not do its work, and will try again",
    );
    return clock.now() + RETRY_MS;
  }

  function wakeAt(topic: string, at: number | undefined): void {
    if (timers.get(topic)?.at === at) return;
    timers.get(topic)?.cancel();
    timers.delete(topic);
    if (at === undefined) return;
    const fire = (): void => {
      timers.delete(topic);
      wake(topic);
    };
    timers.set(topic, { at, cancel: clock.at(at, fire) });
  }

  const unsubscribe = db.changes.subscribe(wake);
  wake(ANYTHING);

  return {
    async settled() {
      while (working) await working;
    },
    async rested() {
      while (working || courier.isOut()) await Promise.all([working, courier.back()]);
    },
    async stop() {
      stopping.abort();
      unsubscribe();
      await working;
      await courier.stop();
      for (const { cancel } of timers.values()) cancel();
    },
  };
}
