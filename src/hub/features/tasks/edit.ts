import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { isClosed, isWaiting } from "../../../protocol/vocabulary.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { given, Id, Text, Title } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { loadTask, refuseCycle, type Task } from "../board/index.ts";
import { reviseTask, TaskResult, taskResult } from "../pipeline/index.ts";
import { Acceptance } from "./create.ts";
import { instruct } from "./steer.ts";

export const TextChange = z.strictObject({
  title: Title.optional(),
  body: Text.optional(),
  acceptance: Acceptance.optional(),
  parentId: Id.nullable().optional().describe("Null takes it from its parent."),
});
type TextChange = z.infer<typeof TextChange>;

export const editTask = action({
  name: "editTask",
  description:
    "Change an open task's text or parent. If it has started, its agent is told of a new story or criteria, as by an instruction.",
  input: {
    taskId: Id,
    revision: z.int().optional().describe("Refuses the edit if the task has changed since this one."),
    ...TextChange.shape,
  },
  output: TaskResult,
  destructive: true,
  async run(call, { taskId, revision, ...change }) {
    const task = await loadTask(call, taskId);
    requireRevision(task, revision ?? task.revision);
    await changeText(call, task, change);
    return taskResult(call, taskId);
  },
});

export function requireRevision({ id, revision }: Task, known: number): void {
  if (revision === known) return;
  throw new Refusal(
    "revision_conflict",
    `${id} is at revision ${revision}, not ${known}. Read it again with getTasks, and edit that.`,
    { details: { revision } },
  );
}

export function requireOpen({ id, facts: { step } }: Task): void {
  if (isClosed(step))
    throw new Refusal(
      "wrong_step",
      `${id} is ${step}, and a closed task stays as it is. File a new task instead.`,
    );
}

export async function requireChangeable(call: Call, task: Task, { parentId }: TextChange): Promise<void> {
  requireOpen(task);
  if (!parentId || parentId === task.parentId) return;
  const { step } = (await loadTask(call, parentId)).facts;
  if (isClosed(step))
    throw new Refusal(
      "not_allowed",
      `${parentId} is ${step}, and a closed task takes no children. Choose an open one.`,
    );
  await refuseCycle(call, parentId, task.id);
}

export async function changeText(call: ActionCall, task: Task, change: TextChange): Promise<void> {
  await requireChangeable(call, task, change);
  const { body, acceptance, ...columns } = given(change);
  const details = given({
    body,
    acceptance,
    provisionalTitle: columns.title === undefined ? undefined : false,
  });
  const { facts } = await reviseTask(call, task, { ...columns, details });

  const news = [
    body === undefined || body === task.details.body ? [] : [`The story is now:\n\n${body}`],
    acceptance === undefined || isDeepStrictEqual(acceptance, task.details.acceptance)
      ? []
      : [`The acceptance criteria are now:\n\n${acceptance.map((line) => `- ${line}`).join("\n")}`],
  ].flat();
  const hasBegun =
    facts.started || facts.authors.length > 0 || (facts.stage === "proposed" && !isWaiting(facts.step));
  if (news.length > 0 && hasBegun && !facts.brokenDown) await instruct(call, task.id, news.join("\n\n"));
}
