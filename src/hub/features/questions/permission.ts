import { z } from "zod";
import { MASK } from "../../../protocol/mask.ts";
import { ALLOWED, denied, Permission, type ToolUse, usesReviewModel } from "../../../protocol/permission.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { agentOf } from "../../gate/caller.ts";
import { Id } from "../../gate/fields.ts";
import { fingerprintOf } from "../../gate/ids.ts";
import { action } from "../../gate/operation.ts";
import { findApprovals, openApproval, untilClosed, withdrawApprovals } from "../approvals/index.ts";
import { rememberedAt } from "../remembered/index.ts";
import { isToolUsePending, movesTask } from "../runs/index.ts";
import { reviewOnce, summaryOf } from "./review.ts";

const UNANSWERED = "Nobody answered in time, so this is denied. Go on without it, or say what you need.";
const NOT_PENDING = "No such tool use is waiting for permission.";
const NO_REVIEW_MODEL = "No review model is set.";
const MASKED = "A secret in the call is masked, so the review model cannot see all of it.";

const Asked = z.object({
  tool_name: Id,
  input: z.record(z.string(), z.unknown()),
  tool_use_id: z.string().min(1),
});

const toolUseOf = ({ tool_use_id: id, tool_name: name, input }: z.infer<typeof Asked>): ToolUse => ({
  id,
  name,
  input,
});

/** The input is part of it, so that a yes to one input is no yes to another. */
const topicOf = (call: Call, use: ToolUse): string => `tool:${agentOf(call).turnId}:${fingerprintOf(use)}`;

const isPending = (call: Call, { id, name }: ToolUse): Promise<boolean> =>
  isToolUsePending(call, { turnId: agentOf(call).turnId, id, name });

/** Anything can hide behind a mask, so only a person decides on such a use, and only for once. */
const isMasked = ({ input }: ToolUse): boolean => JSON.stringify(input).includes(MASK);

/** The shell's parser would weigh on every start. */
const loadRules = (): Promise<typeof import("../../../workbench/remembered.ts")> =>
  import("../../../workbench/remembered.ts");

export const approveToolCall = action({
  name: "approve_tool_call",
  description: "For the runner, not for you.",
  offeredTo: (caller) =>
    caller.kind === "agent" && (caller.permissionMode !== "full" || caller.asksInFull === true),
  input: Asked.shape,
  output: Permission,
  async run(call, asked) {
    const use = toolUseOf(asked);
    const agent = agentOf(call);
    if (!(await isPending(call, use))) return denied(NOT_PENDING);
    if ((await findApprovals(call, { topic: topicOf(call, use) })).length > 0) return denied(UNANSWERED);
    const { isRemembered } = await loadRules();
    if (!isMasked(use) && isRemembered(use, await rememberedAt(call, agent))) return ALLOWED;

    if (!usesReviewModel(agent.permissionMode)) await askPerson(call, use);
    else if (call.workspace.settings.reviewModel === null) await askPerson(call, use, NO_REVIEW_MODEL);
    else if (isMasked(use)) await askPerson(call, use, MASKED);
    return denied(UNANSWERED);
  },
  async wait(call, asked, soFar) {
    if (soFar.message !== UNANSWERED) return soFar;
    const use = toolUseOf(asked);
    const topic = topicOf(call, use);
    let approvalId = (await findApprovals(call, { topic }))[0]?.id;
    if (approvalId === undefined) {
      const { verdict, reason } = await reviewOnce(call, topic, use);
      if (verdict === "allow") return ALLOWED;
      if (verdict === "deny") return denied(`The review model denied this: ${reason}`);
      approvalId = await call.write(async (inside) => {
        const [open] = await findApprovals(inside, { topic });
        return open?.id ?? ((await isPending(inside, use)) ? askPerson(inside, use, reason) : undefined);
      });
    }
    const id = approvalId;
    if (id === undefined) return denied(NOT_PENDING);
    const { answer } = await untilClosed(call, id);
    if (answer?.decision === "allow") return ALLOWED;
    if (answer)
      return denied(answer.note || `${answer.by} denied this. Find another way, or say why you need it.`);
    if (!call.signal.aborted) await call.write((inside) => withdrawApprovals(inside, { id }));
    return soFar;
  },
});

/** Returns the approval's id. `doubt` is why the review model has not decided. */
async function askPerson(call: ActionCall, use: ToolUse, doubt?: string): Promise<string> {
  const { id, runId, taskId, projectId, phase, name: agent } = agentOf(call);
  const { rulesOf } = await loadRules();
  const approvalId = await openApproval(call, {
    topic: topicOf(call, use),
    taskId: movesTask(phase) ? taskId : null,
    projectId,
    case: "tool",
    title: `${agent} wants to use ${summaryOf(use)}`,
    payload: {
      kind: "tool",
      agent,
      tool: use.name,
      input: use.input,
      doubt,
      remembers: isMasked(use)
        ? undefined
        : { rules: rulesOf(use), scopes: projectId === null ? ["conversation"] : ["conversation", "always"] },
    },
    opener: { id, runId },
  });
  call.ledTo({ approvalId });
  return approvalId;
}
