import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { Refusal } from "../../../protocol/errors.ts";
import { CATEGORY_GRANTS } from "../../../protocol/grants.ts";
import { action } from "../../gate/operation.ts";
import {
  type Approval,
  ApprovalRecord,
  findApprovals,
  holdsCategory,
  loadApproval,
  recordAnswer,
} from "../approvals/index.ts";
import { admitMoveAnyway, TaskRecord, taskResult } from "../pipeline/index.ts";
import { carryOutDecision, keepOrderOf } from "./decisions.ts";
import { inWords, type Response, ResponseInput, requireComplete } from "./response.ts";

export const respondToApproval = action({
  name: "respondToApproval",
  description: "Decide an open approval. Send the fingerprint of what you looked at, from getApproval.",
  grants: CATEGORY_GRANTS,
  input: ResponseInput,
  output: z.object({ approval: ApprovalRecord, task: TaskRecord.optional(), warnings: z.array(z.string()) }),
  async admit(call, response) {
    if (call.caller.kind === "person") return;
    await admitMoveAnyway(call, response);
    const [approval] = await findApprovals(call, { id: response.approvalId });
    if (!approval || holdsCategory(call.caller, approval)) return;
    const { category, payload } = approval;
    const isProposal = payload.kind === "change" && payload.pass === null;
    const grant = CATEGORY_GRANTS.find((each) => each === `approvals.${category}`);
    throw new Refusal(
      "not_granted",
      grant && !isProposal
        ? `Answering this needs the grant ${grant}. Ask a person to add it.`
        : `Only a person decides a ${category} approval${isProposal ? " that no board pass opened" : ""}.`,
    );
  },
  destructive: true,
  async run(call, response) {
    const approval = await loadApproval(call, response.approvalId);
    requireAnswerable(approval, response, call.caller.id);
    requireComplete(approval, response);
    const { decision, note = "", answers, remember } = response;
    await keepOrderOf(call, approval, response);
    const words = inWords(approval, response);
    await recordAnswer(call, approval, { decision, by: call.caller.name, note, answers, remember }, words);
    const warnings = await carryOutDecision(call, approval, response, words);

    const { id: approvalId, taskId } = approval;
    call.ledTo({ approvalId, ...(taskId !== null && { taskId }) });
    const task = taskId === null ? undefined : (await taskResult(call, taskId)).task;
    return { approval: await loadApproval(call, approvalId), task, warnings };
  },
});

function requireAnswerable(approval: Approval, { fingerprint, decision }: Response, callerId: string): void {
  const { id, answer, state, decisions } = approval;
  if (answer)
    throw new Refusal("not_allowed", `${answer.by} has already answered ${id}, with "${answer.decision}".`);
  if (approval.openedBy === callerId)
    throw new Refusal("not_allowed", "Nobody answers an approval that they opened.");
  if (state === "withdrawn") {
    throw new Refusal(
      "stale_fingerprint",
      `${id} was withdrawn, since the task has moved on. scanApprovals shows what is open now.`,
    );
  }
  if (fingerprint !== approval.fingerprint) {
    throw new Refusal(
      "stale_fingerprint",
      `${id} is not as you saw it. Read it again with getApproval, and decide on that.`,
    );
  }
  if (!decisions.includes(decision)) {
    throw invalid(
      "decision",
      `"decision" must be one of ${decisions.join(", ")} for this approval, not "${decision}".`,
    );
  }
}
