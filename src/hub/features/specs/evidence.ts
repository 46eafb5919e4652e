import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { REVIEW_STATES } from "../../../protocol/vocabulary.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { actorOf, agentOf, withAbility } from "../../gate/caller.ts";
import { Id, Reason } from "../../gate/fields.ts";
import { newId } from "../../gate/ids.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { findTasks, loadTask } from "../board/index.ts";
import { advance, refreshBatchApproval } from "../pipeline/index.ts";
import {
  EvidenceRecord,
  evidenceOf,
  evidenceQuery,
  findEvidence,
  findRequirements,
  Identifier,
  loadRequirement,
  numberIn,
} from "../requirements/index.ts";
import { loadTurn } from "../runs/index.ts";

export const IN_PROJECT = {
  offeredTo: withAbility("project"),
  notOffered: "Specifications belong to a project, and this conversation is about none.",
};

const MAX_EVIDENCE_PER_TURN = 200;

const Verdict = z.enum(["accepted", "rejected"]);
const EvidenceResult = z.object({ evidence_id: z.string(), evidence: EvidenceRecord });

export const recordEvidence = action({
  name: "record_evidence",
  description: "Claim that a requirement is met. Someone else decides on it.",
  ...IN_PROJECT,
  input: {
    identifier: Identifier,
    summary: Reason.describe("What you ran or saw."),
    locator: z.string().max(1000).optional().describe("Where to check it."),
  },
  output: EvidenceResult,
  async run(call, { identifier, summary, locator }) {
    const { taskId, turnId, ...agent } = agentOf(call);
    const { projectId, number, wording } = await loadRequirement(call, String(agent.projectId), identifier);
    if ((await findEvidence(call, { turnId })).length >= MAX_EVIDENCE_PER_TURN)
      throw new Refusal(
        "budget_exhausted",
        `You have made ${MAX_EVIDENCE_PER_TURN} claims in this turn, which is the limit.`,
      );
    const head = taskId === null ? undefined : (await loadTask(call, taskId)).facts.work?.head;
    const id = newId("evidence");
    await call.sql
      .insertInto("evidence")
      .values({
        id,
        workspaceId: call.workspace.id,
        projectId,
        number,
        wording,
        taskId,
        turnId,
        commit: (await loadTurn(call, turnId)).commit ?? head,
        author: JSON.stringify(actorOf(call.caller)),
        state: "awaiting",
        createdAt: call.now,
        locator,
        summary,
      })
      .execute();
    return afterChange(call, id);
  },
});

export const listEvidence = read({
  name: "list_evidence",
  description: "The project's evidence.",
  ...IN_PROJECT,
  input: { identifier: Identifier.optional(), review_state: z.enum(REVIEW_STATES).optional(), ...PageInput },
  output: PageOf(EvidenceRecord),
  run(call, args) {
    const number = args.identifier === undefined ? undefined : numberIn(args.identifier);
    const query = evidenceQuery(call, {
      projectId: String(agentOf(call).projectId),
      number,
      state: args.review_state,
    });
    return pageOf(call, { tool: "list_evidence", args }, query, evidenceOf);
  },
});

export const decideEvidenceAsAgent = action({
  name: "decide_evidence",
  description: "Accept or reject another's evidence, once you have checked it yourself.",
  offeredTo: withAbility("decide_evidence"),
  notOffered: "Only an agent with mayDecideEvidence, or a person, decides on evidence.",
  input: { evidence_id: Id, decision: Verdict, reason: Reason },
  output: EvidenceResult,
  destructive: true,
  run: (call, { evidence_id, decision, reason }) => decide(call, evidence_id, decision, reason),
});

export const decideEvidence = action({
  name: "decideEvidence",
  description: "Accept or reject a piece of evidence. You can overrule an earlier decision.",
  input: { evidenceId: Id, decision: Verdict, reason: Reason.optional() },
  output: EvidenceResult,
  destructive: true,
  idempotent: true,
  run: (call, { evidenceId, decision, reason }) => decide(call, evidenceId, decision, reason ?? null),
});

export const scanEvidence = read({
  name: "scanEvidence",
  description: "Evidence, with who produced and who decided each.",
  input: {
    documentId: Id.optional(),
    taskId: Id.optional(),
    reviewState: z.enum(REVIEW_STATES).optional(),
    ...PageInput,
  },
  output: PageOf(EvidenceRecord),
  async run(call, args) {
    const { documentId, taskId, reviewState: state } = args;
    const requirements = documentId === undefined ? undefined : await findRequirements(call, { documentId });
    const of = requirements && {
      projectId: requirements[0]?.projectId,
      number: requirements.map(({ number }) => number),
    };
    return pageOf(
      call,
      { tool: "scanEvidence", args },
      evidenceQuery(call, { ...of, taskId, state }),
      evidenceOf,
    );
  },
});

async function decide(
  call: ActionCall,
  id: string,
  state: z.infer<typeof Verdict>,
  reason: string | null,
): Promise<z.infer<typeof EvidenceResult>> {
  const { caller } = call;
  const { produced_by, decided_by, stale, identifier, review_state } = await loadEvidence(call, id);
  if (produced_by.id === caller.id)
    throw new Refusal("not_allowed", "Nobody decides on their own evidence. Another agent or a person will.");
  if (decided_by && caller.kind !== "person")
    throw new Refusal(
      "not_allowed",
      `${decided_by.name} has already ${review_state} it, and only a person can overrule that.`,
    );
  if (stale && state === "accepted")
    throw new Refusal(
      "not_allowed",
      `It is stale: ${identifier} has been reworded since. It needs new evidence.`,
    );
  await call.sql
    .updateTable("evidence")
    .set({ state, reason, decidedBy: JSON.stringify(actorOf(caller)), decidedAt: call.now })
    .where("id", "=", id)
    .execute();
  return afterChange(call, id);
}

async function loadEvidence(call: Call, id: string): Promise<EvidenceRecord> {
  const [evidence] = await findEvidence(call, { id });
  if (!evidence) throw new Refusal("not_found", `There is no evidence ${id}.`);
  return evidence;
}

async function afterChange(call: ActionCall, id: string): Promise<z.infer<typeof EvidenceResult>> {
  const evidence = await loadEvidence(call, id);
  await call.emit(evidence.taskId, { type: "recorded", what: "evidence", id });
  await reconsiderCoverage(call, evidence.projectId, [evidence.identifier]);
  return { evidence_id: id, evidence };
}

/** Tasks that are ready to merge show the new coverage, and land if that was all they lacked. */
export async function reconsiderCoverage(
  call: ActionCall,
  projectId: string,
  identifiers: readonly string[],
): Promise<void> {
  for (const task of await findTasks(call, { step: ["pr_ready"], projectId })) {
    if (!task.details.requirements.some((each) => identifiers.includes(each))) continue;
    if (task.facts.stage === "batched") await refreshBatchApproval(call, task);
    else await advance(call, task.id, { type: "changed" });
  }
}
