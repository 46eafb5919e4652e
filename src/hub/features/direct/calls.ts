import { z } from "zod";
import { ToolInput } from "../../../protocol/direct.ts";
import type { Outcome } from "../../../protocol/outcome.ts";
import { Id } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { findAssignments } from "../assignments/index.ts";
import { hasCheckout, loadTask } from "../board/index.ts";
import { callOff } from "../runs/index.ts";
import { admitOwner, IdempotencyKey, projectOf, TaskId } from "./own-task.ts";
import { borrow } from "./readiness.ts";
import { awaitToolCall, loadToolCall, recordOf, ToolCallResult, waitSeconds } from "./records.ts";
import { endToolCall, queueToolCall, recordToolCall, requireUnmasked } from "./run.ts";
import { fileSubagent } from "./subagents.ts";
import { LAUNCH_SUBAGENT, LaunchInput, toolboxOf } from "./toolbox.ts";

const CANCEL_WAIT_SECONDS = 20;

export const reeveCallTool = action({
  name: "reeve_call_tool",
  description:
    "Run one tool from reeve_list_tools in a task's checkout. If the call has not ended when this returns, follow it with reeve_get_tool_call. The first call makes the checkout.",
  scopes: ["tools:execute", "tasks:write"],
  input: {
    taskId: TaskId,
    tool: z.string().min(1).max(200),
    input: ToolInput.describe("As the tool's inputSchema has it."),
    idempotencyKey: IdempotencyKey,
    waitSeconds: waitSeconds(20),
  },
  output: ToolCallResult,
  destructive: true,
  async admit(call, args) {
    await admitOwner(call, args);
    requireUnmasked("input", args.input);
  },
  async run(call, { taskId, tool, input }) {
    const before = await loadTask(call, taskId);
    const deed = await (await toolboxOf(call, await projectOf(call, before))).deedFor(tool, input);
    const task = await borrow(call, before);
    const child =
      tool === LAUNCH_SUBAGENT ? await fileSubagent(call, task, LaunchInput.parse(input)) : undefined;
    const stored = await recordToolCall(call, task, { tool, input, childTaskId: child?.id });
    if (child && !hasCheckout(task.facts)) await endToolCall(call, stored.id, NOTHING_TO_SAVE, false);
    else await queueToolCall(call, task, stored, deed);
    return { toolCall: recordOf(await loadToolCall(call, stored.id)) };
  },
  wait: async (call, { waitSeconds }, { toolCall }) => ({
    toolCall: recordOf(await awaitToolCall(call, toolCall.id, waitSeconds)),
  }),
});

const NOTHING_TO_SAVE: Outcome = {
  result: "called",
  end: "succeeded",
  output: "",
  files: [],
  moreFiles: 0,
  work: null,
};

export const reeveCancelToolCall = action({
  name: "reeve_cancel_tool_call",
  description: "Stop a tool call. What it has done so far stays. One that has ended is left as it is.",
  scopes: ["tools:execute"],
  input: { taskId: TaskId, toolCallId: Id },
  output: ToolCallResult,
  destructive: true,
  idempotent: true,
  admit: admitOwner,
  async run(call, { taskId, toolCallId }) {
    const stored = await loadToolCall(call, toolCallId, taskId);
    const assignment = (await findAssignments(call, { taskId })).find(
      ({ order }) => order.kind === "call" && order.toolCallId === toolCallId,
    );
    if (assignment) await callOff(call, assignment);
    return { toolCall: recordOf(stored) };
  },
  wait: async (call, { toolCallId }) => ({
    toolCall: recordOf(await awaitToolCall(call, toolCallId, CANCEL_WAIT_SECONDS)),
  }),
});
