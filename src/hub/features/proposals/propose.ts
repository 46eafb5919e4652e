import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { firstLine } from "../../../protocol/text.ts";
import { BOARD_PASSES } from "../../../protocol/vocabulary.ts";
import type { ActionCall } from "../../gate/call.ts";
import { actorOf } from "../../gate/caller.ts";
import { Id, Reason, Text, Title } from "../../gate/fields.ts";
import { fingerprintOf } from "../../gate/ids.ts";
import { action } from "../../gate/operation.ts";
import {
  findApprovals,
  loadApproval,
  openApproval,
  type ProposedChange,
  withdrawApprovals,
} from "../approvals/index.ts";
import { loadTask } from "../board/index.ts";
import { replacedBy, TaskResult, taskResult } from "../pipeline/index.ts";
import { loadRun } from "../runs/index.ts";
import { FUTURE_STEPS } from "../sprints/index.ts";
import { TextChange } from "../tasks/index.ts";
import { requireApplicable } from "./apply.ts";
import { askForAssessment } from "./assessment.ts";

const MAX_OPEN_PER_TASK = 10;
const MAX_PER_RUN = 50;

const Proposal = TaskResult.extend({ approvalId: z.string() });

export const proposeTaskChange = action({
  name: "proposeTaskChange",
  description:
    "Propose a new title, body, acceptance criteria or parent for a task. Nothing changes until it is approved.",
  grants: ["proposeTaskChange"],
  input: {
    taskId: Id,
    reason: Reason,
    change: TextChange.refine(
      (change) => Object.keys(change).length > 0,
      "an object with at least one of title, body, acceptance, parentId",
    ),
  },
  output: Proposal,
  run: propose,
});

export const proposeBoardChange = action({
  name: "proposeBoardChange",
  description:
    "Propose one change to the place of a task that has not started. Nothing changes until it is approved.",
  grants: ["proposeBoardChange"],
  input: {
    taskId: Id,
    reason: Reason,
    change: z
      .strictObject({
        step: z.enum(["intake", ...FUTURE_STEPS]),
        priority: z.enum(["P1", "P2", "P3"]),
        splitInto: z
          .array(z.strictObject({ title: Title, body: Text }))
          .min(2)
          .max(10)
          .describe("Its children."),
        mergeInto: Id.describe("The task that takes its story and its dependencies."),
        cancel: z.literal(true),
      })
      .partial()
      .refine(
        (change) => Object.keys(change).length === 1,
        "an object with exactly one of step, priority, splitInto, mergeInto, cancel",
      ),
  },
  output: Proposal,
  run: propose,
});

export const withdrawProposal = action({
  name: "withdrawProposal",
  description: "Take back a change that you proposed, since you cannot decide it yourself.",
  input: { approvalId: Id },
  output: z.object({ withdrawn: z.literal(true) }),
  destructive: true,
  idempotent: true,
  async run(call, { approvalId: id }) {
    const { openedBy, answer } = await loadApproval(call, id);
    if (openedBy !== call.caller.id || answer)
      throw new Refusal(
        "not_allowed",
        `${id} is no open proposal of yours. respondToApproval decides the others.`,
      );
    await withdrawApprovals(call, { id });
    return { withdrawn: true as const };
  },
});

async function propose(
  call: ActionCall,
  { taskId, reason, change }: { taskId: string; reason: string; change: ProposedChange },
): Promise<z.infer<typeof Proposal>> {
  const task = await loadTask(call, taskId);
  await requireApplicable(call, task, change);
  const proposer = actorOf(call.caller);
  const run = proposer.runId === undefined ? undefined : await loadRun(call, proposer.runId);
  const pass = BOARD_PASSES.find((each) => run?.phase === "pass" && each === run.trigger) ?? null;

  const topic = `change:${taskId}:${pass ? "pass" : proposer.id}:${fingerprintOf(change)}`;
  const [twin] = await findApprovals(call, { topic, state: "open" });
  const approvalId = twin?.id ?? (await open());
  call.ledTo({ taskId, approvalId });
  const warnings = twin ? [`This very change is already waiting for a decision, as ${approvalId}.`] : [];
  return { ...(await taskResult(call, task, warnings)), approvalId };

  async function open(): Promise<string> {
    await requireRoom(call, taskId, run?.id);
    const before = replacedBy(task, change);
    const payload = { kind: "change", proposer, pass, reason, change, before, assessment: null } as const;
    const id = await openApproval(call, {
      topic,
      taskId,
      projectId: task.projectId,
      case: pass ?? "proposal",
      title: `${inWords(change)}: ${firstLine(task.title)}`,
      payload,
      blocking: false,
      opener: proposer,
    });
    if (pass === null) await askForAssessment(call, id, task, payload);
    return id;
  }
}

async function requireRoom(call: ActionCall, taskId: string, runId: string | undefined): Promise<void> {
  if ((await findApprovals(call, { taskId, category: "change", state: "open" })).length >= MAX_OPEN_PER_TASK)
    throw new Refusal(
      "not_allowed",
      `${MAX_OPEN_PER_TASK} proposals about ${taskId} are still open. Wait for their decisions.`,
    );
  if (runId !== undefined && (await findApprovals(call, { runId, category: "change" })).length >= MAX_PER_RUN)
    throw new Refusal(
      "budget_exhausted",
      `You have made ${MAX_PER_RUN} proposals, which is the limit. End your turn.`,
    );
}

function inWords({ step, priority, splitInto, mergeInto, cancel }: ProposedChange): string {
  if (step) return `Move to ${step}`;
  if (priority) return `Make it ${priority}`;
  if (splitInto) return `Split into ${splitInto.length}`;
  if (mergeInto) return `Merge into ${mergeInto}`;
  return cancel ? "Cancel" : "Edit";
}
