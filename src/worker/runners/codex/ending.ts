import type { TurnEnd } from "../../../protocol/outcome.ts";
import { notLoggedIn } from "../runner.ts";
import type { Allowance } from "../usage.ts";
import { CODEX } from "./cli.ts";
import type { TurnError } from "./messages.ts";

/** Codex files an empty balance, and a plan that lacks it, under usage limits. No wait mends either. */
const UNPAID = /^(Quota exceeded|To use Codex with your ChatGPT plan)/;

export function endOf(
  { message, codexErrorInfo: info }: TurnError,
  allowance: Allowance | undefined,
): TurnEnd {
  const kind = typeof info === "string" ? info : "";
  const status = typeof info === "string" ? undefined : Object.values(info ?? {})[0]?.httpStatusCode;
  if (UNPAID.test(message) || status === 402) {
    return {
      how: "unavailable",
      message: `Codex's account cannot pay; see to its plan or credit. It said: ${message}`,
    };
  }
  if (kind === "serverOverloaded") return { how: "limited", message, resetAt: null };
  if (kind === "usageLimitExceeded" || kind === "rateLimitExceeded" || status === 429) {
    // The reset of a window that still has room says nothing about this refusal.
    return {
      how: "limited",
      message,
      resetAt: allowance && allowance.usedPercent >= 100 ? allowance.resetAt : null,
    };
  }
  if (kind === "unauthorized" || status === 401) {
    return { how: "unavailable", message: `${notLoggedIn(CODEX)} It said: ${message}` };
  }
  if (kind.endsWith("SpendLimitExceeded")) {
    return {
      how: "unavailable",
      message: `Codex's account has reached its spending limit; raise it. It said: ${message}`,
    };
  }
  // With a ChatGPT login, a model that the plan lacks is told in words alone.
  if (kind === "modelNotFound" || message.includes("model is not supported when using Codex")) {
    return {
      how: "unavailable",
      message: `Codex cannot use this model; give the agent another. It said: ${message}`,
    };
  }
  if (message.startsWith("Missing environment variable")) {
    return { how: "unavailable", message: `${message} Set it for Reeve's worker, or in the agent's env.` };
  }
  return { how: "failed", message };
}
