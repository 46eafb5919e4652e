import type { UsageUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { parseJson } from "../../../protocol/http.ts";
import { NO_TOKENS, type Tokens } from "../../../protocol/outcome.ts";
import type { Progress } from "../runner.ts";
import type { Usage } from "./replies.ts";

/** What the hub keeps between turns. An agent tells the cost of its whole session, so that so far is kept too. */
const Saved = z.object({ sessionId: z.string(), costUsd: z.number() });

export const savedIn = (runnerSession: string | null): z.infer<typeof Saved> | undefined =>
  Saved.safeParse(parseJson(runnerSession ?? "")).data;

/** One turn's usage. Each method returns what to report. */
export interface Meter {
  /** Only for a session that can be resumed. */
  keep(sessionId: string): Progress;
  update(update: UsageUpdate): Progress;
  /** ACP has tokens only at the end of a turn. */
  end(usage: Usage): Progress;
}

export function openMeter(runnerSession: string | null): Meter {
  let before = savedIn(runnerSession)?.costUsd ?? 0;
  let total: number | undefined;
  let sessionId: string | undefined;

  const session = (): Progress =>
    sessionId === undefined ? {} : { runnerSession: JSON.stringify({ sessionId, costUsd: total ?? before }) };
  const usageOf = (tokens: Tokens): Progress => ({
    usage: { ...tokens, costUsd: total === undefined ? null : total - before },
  });

  return {
    keep(id) {
      sessionId = id;
      return session();
    },
    update({ used, size, cost }) {
      const context = size > 0 ? { contextPercent: (used / size) * 100 } : {};
      if (cost?.currency !== "USD" || cost.amount < 0) return context;
      // Some agents count afresh in each process.
      if (cost.amount < before) before = 0;
      total = cost.amount;
      return { ...context, ...usageOf(NO_TOKENS), ...session() };
    },
    end: (usage) => usageOf(tokensOf(usage)),
  };
}

/** Agents differ on whether cache reads are part of the input and thoughts part of the output. The total tells. */
function tokensOf({ totalTokens, inputTokens, outputTokens, ...parts }: Usage): Tokens {
  const cacheReadTokens = parts.cachedReadTokens ?? 0;
  const writes = parts.cachedWriteTokens ?? 0;
  const thoughts = parts.thoughtTokens ?? 0;
  const isCacheApart = totalTokens >= inputTokens + cacheReadTokens + writes + outputTokens;
  const input = isCacheApart ? inputTokens + writes : Math.max(0, inputTokens - cacheReadTokens);
  const areThoughtsApart = totalTokens >= input + cacheReadTokens + outputTokens + thoughts;
  return {
    inputTokens: input,
    outputTokens: outputTokens + (areThoughtsApart ? thoughts : 0),
    cacheReadTokens,
  };
}
