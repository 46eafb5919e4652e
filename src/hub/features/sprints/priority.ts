import { z } from "zod";
import { isWaiting, PRIORITIES, type Priority } from "../../../protocol/vocabulary.ts";
import type { Call } from "../../gate/call.ts";
import { Id } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { firstWorkingStep, loadTask } from "../board/index.ts";
import { moveInOrder, reviseTask, TaskResult, taskResult } from "../pipeline/index.ts";
import { requireOpen } from "../tasks/index.ts";

/** Only a person gives P0. */
export function priorityFrom({ caller }: Call, asked: Priority): { priority: Priority; warnings: string[] } {
  if (asked !== "P0" || caller.kind === "person") return { priority: asked, warnings: [] };
  return {
    priority: "P1",
    warnings: [
      "Only a person gives P0, so it is stored as P1. Report the stored priority, and not the one you asked for.",
    ],
  };
}

export const setTaskPriority = action({
  name: "setTaskPriority",
  description: "Set an open task's priority. Only a person gives P0, which starts a waiting task at once.",
  grants: ["setTaskPriority"],
  input: { taskId: Id, priority: z.enum(PRIORITIES) },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, args) {
    const before = await loadTask(call, args.taskId);
    requireOpen(before);
    const { priority, warnings } = priorityFrom(call, args.priority);
    const task = await reviseTask(call, before, { priority });
    if (priority === "P0" && isWaiting(task.facts.step))
      await moveInOrder(call, task, firstWorkingStep(task.facts), { cause: "priority" });
    call.ledTo({ taskId: task.id });
    return taskResult(call, task.id, warnings);
  },
});
