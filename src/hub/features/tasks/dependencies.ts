import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { CLEARING_STEPS, GATES, isClosed } from "../../../protocol/vocabulary.ts";
import type { ActionCall } from "../../gate/call.ts";
import { Id } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import {
  type Dependency,
  deleteDependency,
  findTasks,
  loadTask,
  saveDependency,
  type Task,
} from "../board/index.ts";
import { advance, TaskResult, taskResult } from "../pipeline/index.ts";

export const addDependency = action({
  name: "addDependency",
  description: "Make a task wait for another. It goes on by itself when that one gets there.",
  input: {
    taskId: Id,
    dependsOn: Id,
    gates: z.enum(GATES).default("build").describe("What waits."),
    clearsAt: z.enum(CLEARING_STEPS).default("done").describe("The step that the other task must reach."),
  },
  output: TaskResult,
  idempotent: true,
  async run(call, { taskId, dependsOn, ...terms }) {
    await makeWait(call, await loadTask(call, taskId), await loadTask(call, dependsOn), terms);
    return taskResult(call, taskId);
  },
});

/** The work of a task that was broken down is its children's, so they wait too. */
export async function makeWait(
  call: ActionCall,
  task: Task,
  upstream: Task,
  terms: Pick<Dependency, "gates" | "clearsAt">,
): Promise<void> {
  const { id, facts } = task;
  if (isClosed(facts.step))
    throw new Refusal("wrong_step", `${id} is ${facts.step}, so it has nothing to wait for.`);
  await saveDependency(call, task, upstream, terms);
  await advance(call, id, { type: "changed" });
  for (const child of await heirsOf(call, task)) {
    if (child.id !== upstream.id) await makeWait(call, child, upstream, terms);
  }
}

async function stopWaiting(call: ActionCall, task: Task, upstreamId: string): Promise<void> {
  await deleteDependency(call, task.id, upstreamId);
  await advance(call, task.id, { type: "changed" });
  for (const child of await heirsOf(call, task)) await stopWaiting(call, child, upstreamId);
}

const heirsOf = async (call: ActionCall, { id, facts }: Task): Promise<Task[]> =>
  facts.brokenDown
    ? (await findTasks(call, { parentId: id })).filter(({ closedAt }) => closedAt === null)
    : [];

export const removeDependency = action({
  name: "removeDependency",
  description: "Let a task go on without waiting for another.",
  input: { taskId: Id, dependsOn: Id },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId, dependsOn }) {
    await loadTask(call, dependsOn);
    await stopWaiting(call, await loadTask(call, taskId), dependsOn);
    return taskResult(call, taskId);
  },
});
