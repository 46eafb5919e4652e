import type { ClientContext } from "@agentclientprotocol/sdk/unstable";
import { messageOf, Problem } from "../../../protocol/errors.ts";
import { VERSION } from "../../../protocol/version.ts";
import type { Turn } from "../runner.ts";
import { endOf } from "./ending.ts";
import { savedIn } from "./meter.ts";
import { serversOf } from "./reeve-tools.ts";
import { ask, choiceOf, type Offer } from "./replies.ts";

const PROTOCOL_VERSION = 1;

export interface Session extends Offer {
  sessionId: string;
  canResume: boolean;
  /** The agent has been sending the session's history. */
  isReplayed: boolean;
}

/** Starts or resumes the agent's session, with the hub's tools. Null if the saved one would not resume. */
export async function openSession(peer: ClientContext, turn: Turn): Promise<Session | null> {
  // It is offered no files and no terminal: they would be the worker's, outside the sandbox.
  const { protocolVersion, agentCapabilities: can } = await ask(peer, "initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: "reeve", title: "Reeve", version: VERSION },
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION) {
    throw new Problem(
      `The agent ${turn.agent.name} speaks version ${protocolVersion} of ACP, and Reeve version ${PROTOCOL_VERSION}; install a release of it that speaks that.`,
    );
  }
  const place = { cwd: turn.confinement.cwd, mcpServers: serversOf(turn, can) };
  const method = can.sessionCapabilities?.resume ? "session/resume" : can.loadSession && "session/load";
  if (turn.spec.runnerSession === null)
    return {
      ...(await ask(peer, "session/new", place)),
      canResume: Boolean(method),
      isReplayed: false,
    };

  const sessionId = savedIn(turn.spec.runnerSession)?.sessionId;
  if (!method || sessionId === undefined) return null;
  try {
    const resumed = await ask(peer, method, { ...place, sessionId });
    return { ...resumed, sessionId, canResume: true, isReplayed: method === "session/load" };
  } catch (error) {
    // A login or a limit is no reason to give up the session.
    const { how } = endOf(error, turn.agent);
    if (how === "limited") throw error;
    // With only a key, Gemini CLI starts sessions but says that it is logged out when asked to load one.
    if (how === "unavailable") await ask(peer, "session/new", place).catch(() => Promise.reject(error));
    return null;
  }
}

/** Gives the session the agent's model and effort. Throws a `Problem` if it will not have them. */
export async function configure(peer: ClientContext, session: Session, { agent }: Turn): Promise<void> {
  const { sessionId } = session;
  let options = session.configOptions;
  const wishes = [
    ["model", "model"],
    ["effort", "thought_level"],
  ] as const;
  for (const [field, category] of wishes) {
    const value = agent[field];
    if (value === null) continue;
    const refuse = (cause: string): Problem =>
      new Problem(
        `The agent ${agent.name} cannot be given the ${field} ${value} (${cause}); correct it, or clear it and choose one in the agent's command.`,
      );
    const configId = choiceOf(options, category)?.id;
    if (configId === undefined) throw refuse("it offers no such choice over ACP");
    // The efforts on offer may depend on the model.
    ({ configOptions: options } = await ask(peer, "session/set_config_option", {
      sessionId,
      configId,
      value,
    }).catch((error: unknown) => Promise.reject(refuse(messageOf(error)))));
  }
}
