import { randomUUID } from "node:crypto";
import type {
  PermissionOptionKind,
  RequestPermissionOutcome,
  RequestPermissionRequest,
} from "@agentclientprotocol/sdk/unstable";
import type { TurnEnd } from "../../../protocol/outcome.ts";
import { WHO_DECIDES } from "../../../protocol/permission.ts";
import { shorten } from "../../../protocol/text.ts";
import type { Listener, Turn } from "../runner.ts";
import { type Call, changesThings, isRelayed, needOf, onlyRead, toolUseOf } from "./calls.ts";
import type { OpenCall, Transcriber } from "./transcriber.ts";

export const CANCELLED: RequestPermissionOutcome = { outcome: "cancelled" };

function needsYes(call: Call, { agent, confinement, servers }: Turn): boolean {
  if (isRelayed(call, servers)) return false;
  const need = needOf(call, confinement.cwd);
  return need !== null && WHO_DECIDES[agent.permissionMode][need] !== null;
}

export async function decide(
  { toolCall, options }: RequestPermissionRequest,
  turn: Turn,
  transcriber: Transcriber,
  listener: Listener,
): Promise<RequestPermissionOutcome> {
  function choose(...kinds: PermissionOptionKind[]): RequestPermissionOutcome {
    const [option] = kinds.flatMap((kind) => options.filter((each) => each.kind === kind));
    return option ? { outcome: "selected", optionId: option.optionId } : CANCELLED;
  }
  // After a lasting yes the agent would stop asking, also about what the mode leaves to a person.
  const yes =
    turn.agent.permissionMode === "full" ? choose("allow_once", "allow_always") : choose("allow_once");
  const call = transcriber.asked(toolCall);
  if (!needsYes(call, turn)) return yes;

  const use = toolUseOf(call);
  await transcriber.passedOn();
  // The hub knows a pending use by its id and its name.
  const { behavior, message } = await listener.approve(
    use.name === call.shownAs ? use : { ...use, id: randomUUID() },
  );
  if (behavior === "allow") return yes;
  transcriber.notice(`Denied ${use.name}. ${message ?? ""}`.trim());
  return choose("reject_once");
}

/** Nothing can make an ACP agent ask. One that is seen not to must not go on as if the mode held. */
export function breachBy(call: OpenCall, turn: Turn): TurnEnd | undefined {
  const { name, permissionMode: mode } = turn.agent;
  if (mode === "full" || call.wasAsked || !changesThings(call) || !needsYes(call, turn)) return undefined;
  if (onlyRead(call)) return undefined;
  const what = shorten(call.title ?? toolUseOf(call).name, 200);
  return {
    how: "unavailable",
    message: `The agent ${name} did "${what}" without asking, so the mode ${mode} cannot hold for it; set it to ask in its own settings, or give it the mode full.`,
  };
}
