import type { StopReason } from "@agentclientprotocol/sdk/unstable";
import { presetOf } from "../../../protocol/acp-presets.ts";
import type { AgentSpec } from "../../../protocol/assignment.ts";
import { messageOf, Problem } from "../../../protocol/errors.ts";
import { isRecord } from "../../../protocol/http.ts";
import type { TurnEnd } from "../../../protocol/outcome.ts";
import { shorten } from "../../../protocol/text.ts";

const AUTH_REQUIRED = -32000;
const MAX_MESSAGE_CHARS = 2000;

/** ACP has no error for a limit. Agents pass on the provider's status as the code, or its words. */
const LIMITED =
  /\b429\b|(rate|usage)[ _-]?limit|too many requests|resource_exhausted|quota (is )?(exceeded|exhausted)/i;

const CUT_SHORT: Record<Exclude<StopReason, "end_turn">, string> = {
  max_tokens: "The agent stopped at its model's limit on tokens.",
  max_turn_requests: "The agent stopped at its own limit on requests in a turn.",
  refusal: "The agent's model refused to go on.",
  cancelled: "The agent cancelled its turn.",
};

export function endAt(reason: string, reply: string): TurnEnd {
  if (reason === "end_turn") return { how: "completed", reply };
  const known = Object.entries(CUT_SHORT).find(([each]) => each === reason)?.[1];
  return { how: "failed", message: known ?? shorten(`The agent stopped: ${reason}`, MAX_MESSAGE_CHARS) };
}

export function endOf(error: unknown, { name, command }: AgentSpec): TurnEnd {
  if (error instanceof Problem) return { how: "unavailable", message: error.message };
  const { code, data } = isRecord(error) ? error : {};
  // The cause is often only in the data, under a message such as "Internal error".
  const said = shorten(`${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ""}`, MAX_MESSAGE_CHARS);
  if (code === 429 || LIMITED.test(said)) return { how: "limited", message: said, resetAt: resetIn(said) };
  if (code !== AUTH_REQUIRED && code !== 401) return { how: "failed", message: said };
  const login = presetOf(command)?.login;
  const fix = login ? `on the worker's machine, ${login}` : "put its key in the agent's env";
  return {
    how: "unavailable",
    message: `The agent ${name} is not logged in, or its login was refused; ${fix}. It said: ${said}`,
  };
}

function resetIn(words: string): number | null {
  const time = Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)/.exec(words)?.[0] ?? "");
  if (time > Date.now()) return time;
  const seconds = /(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?s/i.exec(words)?.[1];
  return seconds ? Date.now() + Math.ceil(Number(seconds) * 1000) : null;
}
