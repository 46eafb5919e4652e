import type { TurnEnd } from "../../../protocol/outcome.ts";
import { spendingCapEndIn } from "../../../protocol/providers.ts";
import { notLoggedIn } from "../runner.ts";
import { CLAUDE_CODE } from "./cli.ts";
import type { Result } from "./messages.ts";

/** What was learnt on the way to a result. */
export interface Signs {
  /** The kind of the last API error. */
  error: string | null;
  /** When the limit that refused the account is lifted. */
  resetAt: number | null;
}

/** Errors that last until a person acts. Claude Code's own words say how. */
const LASTING_ERRORS = [
  "oauth_org_not_allowed",
  "org_disabled_credential",
  "account_on_hold",
  "verification_required",
  "cloud_credential_error",
  "model_not_found",
];

/** The refusals to start that another try may get past. */
const PASSING_AT_START = [
  "org_verify_failed",
  "org_config_required_unavailable",
  "remote_settings_required_unavailable",
  "session_held_by_background",
  "cwd_unavailable",
];

const AS_ROOT =
  "Claude Code will not work in the mode `full` as root outside a sandbox; mend the sandbox (see `reeve doctor`), run Reeve as another user, or give the agent the mode `edit`.";

export function endOf(result: Result, { error, resetAt }: Signs): TurnEnd {
  if (result.subtype === "error_max_budget_usd") return { how: "over_budget" };
  if (!result.is_error && result.subtype === "success") return { how: "completed", reply: result.result };
  const message = result.result || result.errors.join("\n") || `Claude Code ended with ${result.subtype}.`;
  if (result.startup_failure_reason) return endAtStart(result.startup_failure_reason, message);
  const status = result.api_error_status;
  const capEnd = spendingCapEndIn(message);
  if (error === "rate_limit" || status === 429 || capEnd) {
    return { how: "limited", message, resetAt: capEnd ?? resetAt };
  }
  if (error === "overloaded" || status === 529) return { how: "limited", message, resetAt: null };
  if (LASTING_ERRORS.some((lasting) => lasting === error || lasting === result.api_error)) {
    return { how: "unavailable", message: `Claude Code cannot go on. It said: ${message}` };
  }
  if (error === "authentication_failed" || status === 401) {
    return { how: "unavailable", message: `${notLoggedIn(CLAUDE_CODE)} It said: ${message}` };
  }
  if (error === "billing_error" || status === 402) {
    return {
      how: "unavailable",
      message: `Claude Code's account cannot pay; add credit. It said: ${message}`,
    };
  }
  return { how: "failed", message };
}

function endAtStart(reason: string, message: string): TurnEnd {
  if (reason.startsWith("resume")) return { how: "session_lost" };
  if (reason === "bypass_root") return { how: "unavailable", message: AS_ROOT };
  const how = PASSING_AT_START.includes(reason) ? "failed" : "unavailable";
  return { how, message: `Claude Code would not start: ${message}` };
}

/** For an exit with no result. */
export function endAfterExit(lastWords: string): TurnEnd {
  if (/unknown option/.test(lastWords)) {
    return {
      how: "unavailable",
      message: `This Claude Code is too old for Reeve (${lastWords}); run \`claude update\`.`,
    };
  }
  if (/root\/sudo/.test(lastWords)) return { how: "unavailable", message: AS_ROOT };
  return { how: "failed", message: `Claude Code exited before it finished: ${lastWords}` };
}
