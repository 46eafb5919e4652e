import { z } from "zod";
import { AgentSpec, CheckoutSpec, ProjectSpec } from "../../../protocol/assignment.ts";
import type { Call } from "../../gate/call.ts";
import { Id, Text } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { waitFor } from "../../gate/waiting.ts";
import { findAgent, loadRoster } from "../agents/index.ts";
import { findAssignments } from "../assignments/index.ts";
import { loadTask } from "../board/index.ts";
import { findConversation } from "../conversations/index.ts";
import { advance, checkoutOf, TaskResult, taskResult } from "../pipeline/index.ts";
import { loadProject, projectSpec } from "../projects/index.ts";
import { requireUnarchived } from "./steer.ts";

const STOP_WAIT_SECONDS = 50;

const isInUse = async (call: Call, taskId: string): Promise<boolean> =>
  (await findAssignments(call, { taskId, kind: "turn" })).length > 0;

export const takeOverTask = action({
  name: "takeOverTask",
  description:
    "Stop a task's agent, so that you can work in its checkout by hand. Waits until the agent is gone.",
  input: { taskId: Id },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId }) {
    requireUnarchived(await loadTask(call, taskId));
    await advance(call, taskId, { type: "takenOver" });
    return taskResult(call, taskId);
  },
  async wait(call, { taskId }) {
    const free = async (): Promise<true | undefined> =>
      (!(await isInUse(call, taskId)) && (await loadTask(call, taskId)).facts.deferred === null) || undefined;
    await waitFor(call, { topic: call.workspace.id, seconds: STOP_WAIT_SECONDS }, free);
    return taskResult(call, taskId);
  },
});

export const handBackTask = action({
  name: "handBackTask",
  description: "Give a task that you took over back to its builder.",
  input: { taskId: Id, note: Text.default("") },
  output: TaskResult,
  async run(call, { taskId, note }) {
    await advance(call, taskId, { type: "handedBack", note });
    return taskResult(call, taskId);
  },
});

export const getCheckout = read({
  name: "getCheckout",
  description:
    "What it takes to find a task's checkout on its worker's machine, and its builder's session there.",
  input: { taskId: Id },
  output: z.object({
    workspaceId: z.string(),
    project: ProjectSpec,
    checkout: CheckoutSpec,
    yours: z.boolean().describe("It is taken over, and no agent is in it."),
    builder: z
      .object({
        agent: AgentSpec.omit({ env: true, permissionMode: true }),
        conversationId: z.string(),
        runnerSession: z.string().nullable(),
      })
      .nullable(),
  }),
  async run(call, { taskId }) {
    const task = await loadTask(call, taskId);
    const agent = findAgent(await loadRoster(call), task.facts.assignee);
    const conversation = agent && (await findConversation(call, taskId, agent.id));
    const builder = agent &&
      conversation && {
        agent: {
          name: agent.name,
          runner: agent.runner,
          command: agent.command,
          model: agent.model,
          effort: agent.effort,
        },
        conversationId: conversation.id,
        runnerSession: conversation.runnerSession,
      };
    return {
      workspaceId: call.workspace.id,
      project: projectSpec(await loadProject(call, task.projectId)),
      checkout: checkoutOf(task),
      yours: task.facts.stage === "manual" && !(await isInUse(call, taskId)),
      builder: builder ?? null,
    };
  },
});
