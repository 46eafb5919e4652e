import type { Listener, Progress } from "../runners/runner.ts";
import { askApproval } from "./approval.ts";
import type { AgentPlace } from "./place.ts";

/** Passes on to the hub what a runner tells of its turn. */
export interface Reporter extends Listener {
  /** Whether the agent has a reason to be silent: it waits for a tool, a person, or the hub to catch up. */
  isWaiting(): boolean;
  onHeard(listener: () => void): void;
  /** Settles when all has been reported. */
  close(): Promise<void>;
}

export function openReporter(place: AgentPlace): Reporter {
  const { spec, hub, lease, transcript } = place;
  const closed = new AbortController();
  const pendingTools = new Map<string, string>();
  /** The pending tools that the agent waits for. Those that it talks on over run in the background. */
  const awaited = new Set<string>();
  let heard = (): void => {};
  let heldUp = 0;
  let unsent: Progress | undefined;
  let reported = Promise.resolve();

  /** In order, and never failing: a worker that lost its lease is told to stop by other means. */
  function report(call: () => Promise<unknown>): Promise<void> {
    reported = reported.then(async () => void (await call().catch(() => {})));
    return reported;
  }

  const tell = (id: string, name: string, pending: boolean): Promise<void> =>
    report(() => hub.call("reportToolUse", { ...lease, id, name, pending }));

  /** In `full` a question is rare, so the hub hears of a tool use only when there is one. */
  const tellsAll = spec.agent.permissionMode !== "full";

  async function toolUse(id: string, name: string, pending: boolean): Promise<void> {
    if (pending) {
      pendingTools.set(id, name);
      awaited.add(id);
    } else {
      pendingTools.delete(id);
      awaited.delete(id);
    }
    if (tellsAll) await tell(id, name, pending);
  }

  async function endToolUse(id: string): Promise<void> {
    const name = pendingTools.get(id);
    if (name !== undefined) await toolUse(id, name, false);
  }

  return {
    heard: () => heard(),
    onHeard(listener) {
      heard = listener;
    },
    async event(event) {
      heldUp++;
      if (event.type === "text") awaited.clear();
      if (event.type === "tool_call") await toolUse(event.id, event.name, true);
      if (event.type === "tool_result") await endToolUse(event.id);
      await transcript.add(event);
      heldUp--;
    },
    progress(progress) {
      // These are totals, so what piles up behind a slow call goes as one.
      const isQueued = unsent !== undefined;
      unsent = { ...unsent, ...progress };
      if (isQueued) return;
      void report(() => {
        const input = { ...lease, ...unsent };
        unsent = undefined;
        return hub.call("reportProgress", input);
      });
    },
    async approve(use) {
      const isKnown = pendingTools.has(use.id);
      if (!isKnown) await toolUse(use.id, use.name, true);
      if (!tellsAll) await tell(use.id, use.name, true);
      const permission = await askApproval(hub.url, spec.token, use, closed.signal);
      if (!tellsAll) await tell(use.id, use.name, false);
      if (!isKnown) await endToolUse(use.id);
      return permission;
    },
    isWaiting: () => heldUp > 0 || awaited.size > 0 || place.waitsForPerson(),
    async close() {
      closed.abort();
      await Promise.all([...pendingTools.keys()].map(endToolUse));
      await reported;
    },
  };
}
