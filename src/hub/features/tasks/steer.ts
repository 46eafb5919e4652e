import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { isClosed, STEPS } from "../../../protocol/vocabulary.ts";
import type { ActionCall, OpenCall } from "../../gate/call.ts";
import { Id, Message } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { waitFor } from "../../gate/waiting.ts";
import { withdrawApprovals } from "../approvals/index.ts";
import { loadTask, markArchived, type Task } from "../board/index.ts";
import { type Entry, findConversation } from "../conversations/index.ts";
import { tell } from "../dispatch/index.ts";
import { endSubscriptions } from "../links/index.ts";
import {
  advance,
  Fix,
  freeCheckout,
  MoveAnyway,
  moveInOrder,
  placeInProject,
  TaskResult,
  taskResult,
} from "../pipeline/index.ts";
import { cutOffRun, isOpen, loadRun, pipelineTaskOf } from "../runs/index.ts";

const LANDING_WAIT_SECONDS = 10;

export const moveTask = action({
  name: "moveTask",
  description:
    "Move a task to a waiting step, planning or build, or simulate the merge of one that is ready. No move skips review or checks.",
  input: {
    taskId: Id,
    step: z.enum(STEPS),
    projectId: Id.optional().describe("For a task that has no project yet."),
    overridePipelineOrder: MoveAnyway,
    fix: Fix,
  },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId, step, projectId, ...choice }) {
    let task = await loadTask(call, taskId);
    if (projectId !== undefined && projectId !== task.projectId) {
      if (task.projectId !== null) {
        throw new Refusal(
          "not_allowed",
          `${taskId} already has a project, and cannot change it. File a new task there.`,
        );
      }
      task = await placeInProject(call, task, projectId);
    }
    await moveInOrder(call, task, step, { cause: "moved", ...choice });
    return taskResult(call, taskId);
  },
});

export const sendInstruction = action({
  name: "sendInstruction",
  description:
    "Tell a task's builder, planner or groomer something. A task that is past build goes back there, and a finished solo task reopens.",
  input: { taskId: Id, text: Message },
  output: TaskResult,
  async run(call, { taskId, text }) {
    requireUnarchived(await loadTask(call, taskId));
    await instruct(call, taskId, text);
    return taskResult(call, taskId);
  },
});

export async function instruct(call: ActionCall, taskId: string, text: string): Promise<void> {
  const event = await call.emit(taskId, { type: "instruction", text });
  const task = await advance(call, taskId, { type: "instructed" });
  await tellTask(call, task, { kind: "instruction", from: call.caller.name, text, event });
}

/** Tells the agents that have the task something that is on its timeline. */
export async function tellTask(call: ActionCall, { id, facts }: Task, entry: Entry): Promise<void> {
  const writer = { intake: facts.groomer, planning: facts.planner }[String(facts.step)];
  for (const agentId of new Set([writer, facts.assignee])) {
    // With no conversation yet, it is in the first prompt, which draws on the timeline.
    const conversation = agentId && (await findConversation(call, id, agentId));
    if (conversation) await tell(call, conversation.id, entry);
  }
}

export const cancelTask = action({
  name: "cancelTask",
  description: "Stop a task for good. Its work so far is kept on its branch.",
  input: { taskId: Id },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId }) {
    await advance(call, taskId, { type: "cancelled" });
    return taskResult(call, taskId);
  },
  wait: (call, { taskId }) => onceLandingIsKnown(call, taskId),
});

export const archiveTask = action({
  name: "archiveTask",
  description:
    "Put a task away and free its checkout, cancelling it if it is open. Unmerged commits are kept.",
  input: { taskId: Id },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId }) {
    const before = await loadTask(call, taskId);
    const task = isClosed(before.facts.step) ? before : await advance(call, taskId, { type: "cancelled" });
    if (!isClosed(task.facts.step))
      throw new Refusal("busy", `${taskId} is being landed. Cancel it, and archive it once it is closed.`);
    if (task.archivedAt === null) await archive(call, task);
    return taskResult(call, taskId);
  },
});

export const stopRun = action({
  name: "stopRun",
  description:
    "End a run and its agent. Its task, if it has one, then waits in the inbox or for an instruction.",
  input: { runId: Id },
  output: TaskResult.partial({ task: true }),
  destructive: true,
  async run(call, { runId }) {
    const run = await loadRun(call, runId);
    if (!isOpen(run))
      throw new Refusal("wrong_step", `The run ${runId} is already over. scanRuns shows the live ones.`);
    const message = `${call.caller.name} stopped the run.`;
    const taskId = pipelineTaskOf(run);
    if (taskId === null) {
      await cutOffRun(call, run, "stopped", message);
      await withdrawApprovals(call, { runId, category: "question" });
      return { warnings: [] };
    }
    await advance(call, taskId, { type: "failed", case: "stopped", message });
    return taskResult(call, taskId);
  },
});

export async function archive(call: ActionCall, task: Task): Promise<void> {
  // Every other closed task has given up its checkout already.
  if (task.facts.flow === "solo" && task.facts.step === "done") await freeCheckout(call, task);
  await endSubscriptions(call, task.id);
  await markArchived(call, task);
}

export function requireUnarchived({ id, archivedAt }: Task): void {
  if (archivedAt !== null)
    throw new Refusal("wrong_step", `${id} is archived, and its checkout is gone. File a new task.`);
}

async function onceLandingIsKnown(call: OpenCall, taskId: string): Promise<z.infer<typeof TaskResult>> {
  const known = async (): Promise<true | undefined> =>
    (await loadTask(call, taskId)).facts.deferred === null || undefined;
  await waitFor(call, { topic: call.workspace.id, seconds: LANDING_WAIT_SECONDS }, known);
  const task = await loadTask(call, taskId);
  const warnings: Partial<Record<Task["facts"]["step"], string[]>> = {
    done: [`${taskId} had already landed.`],
    ci_simulation: [
      `${taskId} may have landed already. It is cancelled as soon as Reeve knows that it has not.`,
    ],
  };
  return taskResult(call, task, warnings[task.facts.step]);
}
