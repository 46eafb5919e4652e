import { setTimeout as pause } from "node:timers/promises";
import { ModelFailure } from "../models/failure.ts";
import { type ModelReply, type ModelRequest, requestReply } from "../models/reply.ts";
import type { Agent } from "./agent.ts";
import { estimateTokens } from "./context.ts";

/** The pauses between tries where the provider names none, and the longest that it may name. */
const BRIEFLY = { pausesMs: [500, 2000, 8000], mostMs: 30_000 };
/** Most rate limits count by the minute, so these pauses add up to more than one. */
const AT_LENGTH = { pausesMs: [1000, 4000, 15_000, 45_000, 60_000], mostMs: 5 * 60_000 };

/** A request that rides out passing trouble, and is paid for. */
export async function request(agent: Agent, asked: Omit<ModelRequest, "signal">): Promise<ModelReply> {
  const { model, effort, signal } = agent;
  for (let attempt = 0; ; attempt++) {
    try {
      const reply = await requestReply(model, { ...asked, effort, signal });
      // Budgets have to hold on a server that counts nothing, too.
      const guess = {
        inputTokens: estimateTokens(asked),
        outputTokens: estimateTokens(reply.message),
        cacheReadTokens: 0,
      };
      agent.spend(Object.values(reply.tokens).some(Boolean) ? reply.tokens : guess);
      return reply;
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const waitMs = waitAfter(error, attempt, agent.waitsOutLimits);
      if (waitMs === undefined) throw error;
      const when = waitMs < 1000 ? "" : ` in ${Math.round(waitMs / 1000)} s`;
      await agent.record({ type: "notice", text: `${error.message} Trying again${when}.` });
      await pause(waitMs, undefined, { signal });
    }
  }
}

function waitAfter(
  { kind, retryAt }: ModelFailure,
  attempt: number,
  waitsOutLimits: boolean,
): number | undefined {
  if (kind !== "passing" && kind !== "overloaded" && kind !== "limited") return undefined;
  const { pausesMs, mostMs } = kind !== "passing" && waitsOutLimits ? AT_LENGTH : BRIEFLY;
  const usual = pausesMs[attempt];
  if (usual === undefined) return undefined;
  if (retryAt !== null) {
    const asked = Math.max(retryAt - Date.now(), 0);
    return asked <= mostMs ? asked : undefined;
  }
  // A limit with no stated end is the hub's to wait out, once for all agents on the account.
  return kind !== "limited" || waitsOutLimits ? usual * (0.5 + Math.random() / 2) : undefined;
}
