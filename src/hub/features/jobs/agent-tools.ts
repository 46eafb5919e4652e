import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { Refusal } from "../../../protocol/errors.ts";
import { TimeZone } from "../../../protocol/settings.ts";
import type { Call } from "../../gate/call.ts";
import { agentOf, withAbility } from "../../gate/caller.ts";
import { Id, Message, Name, Text, Title } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { openApproval, untilClosed } from "../approvals/index.ts";
import { listTitles } from "../board/index.ts";
import type { Job } from "../job-records/index.ts";
import { Acceptance, AgentPriority, DependsOn, PRIORITY_OF, Requirements } from "../tasks/index.ts";
import { fireNow, JobRecord, loadLiveJob, recordOf, toggle } from "./control.ts";
import { Cron, type JobDraft, makeJob, makeLoop, Purpose } from "./create.ts";

const MAX_INITIAL_TASKS = 50;
const MAX_LISTED_TASKS = 200;

const WHILE_ON = {
  offeredTo: withAbility("scheduled_work"),
  notOffered: "Scheduled work is off. A person can turn on the setting scheduledWork.",
};

const JobInput = z.object({
  name: Name,
  agent: Name,
  message: Message,
  cron: Cron,
  session_mode: z.enum(["new", "resume"]).default("new"),
  timezone: TimeZone.optional(),
});

const JobResult = z.object({
  job_id: z.string(),
  job: JobRecord.omit({ message: true }),
  next_firings: z.array(z.number()),
  warnings: z.array(z.string()),
});

async function resultOf(
  call: Call,
  stored: Job,
  warnings: string[] = [],
): Promise<z.infer<typeof JobResult>> {
  const { message: _, ...job } = await recordOf(call, stored);
  return { job_id: job.id, job, next_firings: job.nextFirings, warnings };
}

function draftOf(
  call: Call,
  { name, agent, message, cron, session_mode, timezone }: z.infer<typeof JobInput>,
): JobDraft {
  return {
    name,
    agent,
    message,
    cron,
    timezone,
    sessionMode: session_mode,
    projectId: agentOf(call).projectId,
  };
}

export const createJobAsAgent = action({
  name: "create_job",
  description: "Send an agent a message on a schedule.",
  ...WHILE_ON,
  input: JobInput.shape,
  output: JobResult,
  async run(call, args) {
    const { job, warnings } = await makeJob(call, draftOf(call, args));
    return resultOf(call, job, warnings);
  },
});

export const createLoopAsAgent = action({
  name: "create_loop",
  description: "Have an agent build queued tasks, one each firing, until a stop condition.",
  ...WHILE_ON,
  input: {
    ...JobInput.shape,
    purpose: Purpose,
    stop_at: z
      .string()
      .refine(
        (text) => z.iso.datetime({ offset: true }).safeParse(text).success,
        'an ISO 8601 time with its zone, such as "2030-01-31T18:00:00Z"',
      )
      .optional()
      .describe("ISO 8601."),
    stop_when_queue_empties: z.boolean().default(false),
    spec_document_id: Id.optional(),
    initial_tasks: z
      .array(
        z.strictObject({
          title: Title,
          description: Text.default(""),
          priority: AgentPriority,
          acceptance_criteria: Acceptance.default([]),
          requirements: Requirements.default([]),
          key: Name.optional(),
          depends_on: DependsOn.default([]).describe("Keys or task ids."),
        }),
      )
      .max(MAX_INITIAL_TASKS)
      .default([]),
  },
  output: JobResult.extend({ loop_id: z.string(), task_ids: z.array(z.string()) }),
  async run(call, { purpose, stop_at, stop_when_queue_empties, spec_document_id, initial_tasks, ...args }) {
    if (args.session_mode === "resume")
      throw invalid(
        "session_mode",
        'Each firing of a loop starts a new conversation, so "resume" is refused. Leave it out.',
      );
    const loop = {
      purpose,
      stopAt: stop_at === undefined ? null : Date.parse(stop_at),
      stopWhenQueueEmpties: stop_when_queue_empties,
      specDocumentId: spec_document_id ?? null,
    };
    const tasks = initial_tasks.map(
      ({ key, description, priority, acceptance_criteria, ...task }, index) => ({
        ...task,
        key: key ?? `#${index + 1}`,
        body: description,
        acceptance: acceptance_criteria,
        priority: PRIORITY_OF[priority],
      }),
    );
    const spelling = {
      stopAt: "stop_at",
      stopWhenQueueEmpties: "stop_when_queue_empties",
      tasks: "initial_tasks",
    };
    const { job, warnings } = await makeLoop(call, draftOf(call, args), loop, tasks, spelling);
    const queue = await listTitles(call, { loopId: job.id }, MAX_LISTED_TASKS);
    return { ...(await resultOf(call, job, warnings)), loop_id: job.id, task_ids: queue.map(({ id }) => id) };
  },
});

export const toggleJobAsAgent = action({
  name: "toggle_job",
  description: "Turn a job or loop off or on.",
  ...WHILE_ON,
  input: { job_id: Id, enabled: z.boolean() },
  output: JobResult,
  destructive: true,
  idempotent: true,
  run: async (call, { job_id, enabled }) => resultOf(call, await toggle(call, job_id, enabled)),
});

export const runJobAsAgent = action({
  name: "run_job",
  description: "Fire a job or loop now.",
  ...WHILE_ON,
  input: { job_id: Id },
  output: z.object({
    job_id: z.string(),
    run_id: z.string().nullable().describe("Null if a loop had nothing to claim."),
    task_id: z.string().nullable(),
  }),
  async run(call, { job_id }) {
    const { runId, taskId } = await fireNow(call, job_id);
    return { job_id, run_id: runId, task_id: taskId };
  },
});

export const archiveJobAsAgent = action({
  name: "archive_job",
  description: "Ask a person to archive a job. Not for a loop.",
  ...WHILE_ON,
  input: { job_id: Id },
  output: z.object({
    job_id: z.string(),
    approval_id: z.string(),
    archived: z.boolean(),
    message: z.string(),
  }),
  destructive: true,
  idempotent: true,
  async run(call, { job_id }) {
    const { id, name: agent, runId } = agentOf(call);
    const { name, loop, projectId } = await loadLiveJob(call, job_id);
    if (loop)
      throw new Refusal(
        "not_allowed",
        `"${name}" is a loop, and only a person archives one. toggle_job turns it off.`,
      );
    const approvalId = await openApproval(call, {
      topic: `archive_job:${job_id}:${runId}`,
      // It is about the job, and stands whatever becomes of the asker's task.
      taskId: null,
      projectId,
      case: "archive_job",
      title: `${agent} wants to archive the job "${name}"`,
      payload: { kind: "tool", agent, tool: "archive_job", input: { job_id, name } },
      opener: { id, runId },
    });
    call.ledTo({ approvalId });
    return {
      job_id,
      approval_id: approvalId,
      archived: false,
      message: "Nobody has answered, so the job stays for now. Do not ask again.",
    };
  },
  async wait(call, _args, soFar) {
    const { answer } = await untilClosed(call, soFar.approval_id);
    if (!answer) return soFar;
    const archived = answer.decision === "allow";
    return {
      ...soFar,
      archived,
      message: answer.note || `${answer.by} ${archived ? "allowed" : "denied"} it.`,
    };
  },
});
