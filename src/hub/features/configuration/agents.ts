import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import type { ActionCall } from "../../gate/call.ts";
import { given, Id } from "../../gate/fields.ts";
import { newId } from "../../gate/ids.ts";
import { action, read } from "../../gate/operation.ts";
import {
  AGENT_DEFAULTS,
  type Agent,
  AgentConfig,
  AgentEnv,
  AgentRecord,
  changeAgent,
  loadRoster,
  requireAgent,
  saveAgent,
} from "../agents/index.ts";
import { loadTask } from "../board/index.ts";
import { stopOverspending } from "../dispatch/index.ts";
import { findHolds } from "../holds/index.ts";
import { retry } from "../inbox/index.ts";
import { reconsider } from "../pipeline/index.ts";
import { renameAgentInRules } from "../routing/index.ts";
import { changeSettings } from "../workspaces/index.ts";

const AgentResult = z.object({ agent: AgentRecord });
const optional = { ...AgentConfig.partial().shape, env: AgentEnv.optional() };

/** Tasks that lacked a builder start, and those that lacked a reviewer are reviewed. */
const staffWaitingTasks = (call: ActionCall): Promise<void> =>
  reconsider(call, { stage: ["unstaffed", "asking"] });

/** The agent could not start, and the change at hand may be the mend. */
export async function retryHeldBy(call: ActionCall, agent: Agent): Promise<void> {
  for (const { taskId } of await findHolds(call, { kind: "agent", subject: agent.id })) {
    await retry(call, await loadTask(call, String(taskId)));
  }
}

async function followRename(call: ActionCall, from: string, to: string): Promise<void> {
  if (call.workspace.settings.checkpointAgent === from) await changeSettings(call, { checkpointAgent: to });
  await renameAgentInRules(call, from, to);
}

export const createAgent = action({
  name: "createAgent",
  description: "Add an agent to the roster.",
  input: { ...optional, ...AgentConfig.pick({ name: true, runner: true, seats: true }).shape },
  output: AgentResult,
  secretArguments: ["env"],
  async run(call, { name, runner, seats, env, ...rest }) {
    const draft = {
      id: newId("agent"),
      name,
      runner,
      seats,
      ...AGENT_DEFAULTS,
      ...given(rest),
      envNames: [],
      createdAt: call.now,
    };
    const agent = await saveAgent(call, draft, env);
    await staffWaitingTasks(call);
    return { agent };
  },
});

export const updateAgent = action({
  name: "updateAgent",
  description:
    "Change the agent with this `agentId`, or else with this `name`. It holds from the agent's next turn.",
  input: { agentId: Id.optional(), ...optional },
  output: AgentResult,
  secretArguments: ["env"],
  destructive: true,
  idempotent: true,
  async run(call, { agentId, env, ...changes }) {
    const which = agentId ?? changes.name;
    if (which === undefined) throw invalid("agentId", 'Say which agent, with "agentId" or "name".');
    const before = requireAgent(await loadRoster(call), which);
    const agent = await changeAgent(call, before, given(changes), env);
    if (agent.name !== before.name) await followRename(call, before.name, agent.name);
    await retryHeldBy(call, agent);
    await staffWaitingTasks(call);
    await stopOverspending(call);
    return { agent };
  },
});

export const listAgents = read({
  name: "listAgents",
  description: "The roster, oldest first.",
  input: {},
  output: z.object({ agents: z.array(AgentRecord) }),
  run: async (call) => ({ agents: await loadRoster(call) }),
});
