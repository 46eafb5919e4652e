import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { TimeZone } from "../../../protocol/settings.ts";
import { shorten } from "../../../protocol/text.ts";
import { STEPS, VERDICT_TAGS } from "../../../protocol/vocabulary.ts";
import { matching } from "../../db/filters.ts";
import type { Call } from "../../gate/call.ts";
import { Id, Message, Name, Time } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { listTitles, loadTask, saveEdits, saveFacts, statusOf } from "../board/index.ts";
import { jobOf, LIVE_STATES } from "../job-records/index.ts";
import { advance, placeInProject, TaskResult, taskResult } from "../pipeline/index.ts";
import { chooseProject } from "../projects/index.ts";
import { RunRow } from "../runs/index.ts";
import { requireOpen } from "../tasks/index.ts";
import { fireNow, JobRecord, recordOf, requireOpenLoop, shelve, toggle } from "./control.ts";
import { type Created, Cron, makeJob, makeLoop, Purpose } from "./create.ts";

const MAX_RESULT_CHARS = 2000;
const MAX_LISTED_TASKS = 200;

const JobResult = z.object({ job: JobRecord, warnings: z.array(z.string()) });

const resultOf = async (call: Call, { job, warnings }: Created): Promise<z.infer<typeof JobResult>> => ({
  job: await recordOf(call, job),
  warnings,
});

const JobInput = {
  name: Name,
  agent: Name,
  message: Message,
  cron: Cron,
  timezone: TimeZone.optional().describe("By default, the workspace's."),
  projectId: Id.optional().describe("May be left out when there is one project."),
};

export const createJob = action({
  name: "createJob",
  description:
    "Have an agent sent a message on a schedule. It works in a copy of the project, from which nothing lands.",
  input: { ...JobInput, sessionMode: z.enum(["new", "resume"]).default("new") },
  output: JobResult,
  async run(call, { projectId, timezone, ...draft }) {
    const project = await chooseProject(call, projectId);
    return resultOf(call, await makeJob(call, { ...draft, timezone, projectId: project?.id ?? null }));
  },
});

export const createLoop = action({
  name: "createLoop",
  description: "Have an agent build a queue of tasks on a schedule, one each firing, until it stops.",
  input: {
    ...JobInput,
    purpose: Purpose,
    stopAt: Time.optional(),
    stopWhenQueueEmpties: z.boolean().default(false),
    specDocumentId: Id.optional().describe("Its tasks are the queue."),
  },
  output: JobResult,
  async run(call, { purpose, stopAt, stopWhenQueueEmpties, specDocumentId, projectId, timezone, ...draft }) {
    const loop = {
      purpose,
      stopAt: stopAt ?? null,
      stopWhenQueueEmpties,
      specDocumentId: specDocumentId ?? null,
    };
    const job = { ...draft, timezone, sessionMode: "new", projectId: projectId ?? null } as const;
    const spelling = { stopAt: "stopAt", stopWhenQueueEmpties: "stopWhenQueueEmpties", tasks: "" };
    return resultOf(call, await makeLoop(call, job, loop, [], spelling));
  },
});

export const setTaskLoop = action({
  name: "setTaskLoop",
  description: "Put an open task in a loop's queue, or take it out.",
  input: { taskId: Id, loopId: Id.nullable() },
  output: TaskResult,
  destructive: true,
  idempotent: true,
  async run(call, { taskId, loopId }) {
    let task = await loadTask(call, taskId);
    requireOpen(task);
    const projectId = loopId === null ? null : (await requireOpenLoop(call, loopId)).projectId;
    if (projectId !== null && task.projectId === null) task = await placeInProject(call, task, projectId);
    if (projectId !== null && task.projectId !== projectId)
      throw new Refusal("not_allowed", `${taskId} belongs to another project than the loop.`);
    task = await saveEdits(call, task, { details: { loopId } });
    // With no loop to wait for, it goes on by itself.
    if (loopId === null) task = await saveFacts(call, task, { inLoop: false });
    if (loopId === null && task.facts.stage === "resting")
      await advance(call, taskId, { type: "moved", to: "build" });
    await call.emit(taskId, { type: "task.updated", status: statusOf(task.facts) });
    return taskResult(call, taskId);
  },
});

export const toggleJob = action({
  name: "toggleJob",
  description: "Turn a job or loop off or on. No agent can turn on what you turn off.",
  input: { jobId: Id, enabled: z.boolean() },
  output: JobResult,
  destructive: true,
  idempotent: true,
  run: async (call, { jobId, enabled }) =>
    resultOf(call, { job: await toggle(call, jobId, enabled), warnings: [] }),
});

const FiringRecord = z.object({
  id: z.string(),
  at: z.number(),
  firedBy: z.string().nullable().describe("Null for the schedule."),
  runId: z.string().nullable().describe("Null if a loop had nothing to claim."),
  taskId: z.string().nullable(),
});

export const runJob = action({
  name: "runJob",
  description: "Fire a job or loop now.",
  input: { jobId: Id },
  output: z.object({ firing: FiringRecord }),
  run: async (call, { jobId }) => ({ firing: FiringRecord.parse(await fireNow(call, jobId)) }),
});

export const archiveJob = action({
  name: "archiveJob",
  description: "End a job or loop for good. Its firings and tasks stay.",
  input: { jobId: Id },
  output: JobResult,
  destructive: true,
  idempotent: true,
  run: async (call, { jobId }) => resultOf(call, { job: await shelve(call, jobId), warnings: [] }),
});

export const scanJobs = read({
  name: "scanJobs",
  description: "Jobs and loops, with their next firings.",
  input: {
    jobId: Id.optional(),
    archived: z.boolean().default(false).describe("Include archived ones."),
    ...PageInput,
  },
  output: PageOf(
    JobRecord.extend({
      tasks: z
        .array(z.object({ id: z.string(), title: z.string(), step: z.enum(STEPS) }))
        .describe("A loop's queue, if you gave jobId."),
    }),
  ),
  async run(call, args) {
    const { jobId: id, archived } = args;
    const state = archived || id !== undefined ? undefined : [...LIVE_STATES, "stopped"];
    const query = call.sql
      .selectFrom("jobs")
      .selectAll()
      .where(matching({ workspaceId: call.workspace.id, id, state }));
    const page = await pageOf(call, { tool: "scanJobs", args }, query, jobOf);
    const rows = [];
    for (const job of page.rows) {
      const tasks = id === undefined ? [] : await listTitles(call, { loopId: id }, MAX_LISTED_TASKS);
      rows.push({ ...(await recordOf(call, job)), tasks });
    }
    return { ...page, rows };
  },
});

export const scanFirings = read({
  name: "scanFirings",
  description: "The past firings of a job or loop, with what came of each.",
  input: { jobId: Id, ...PageInput },
  output: PageOf(
    FiringRecord.extend({
      status: RunRow.shape.status.nullable(),
      verdictTag: z.enum(VERDICT_TAGS).nullable(),
      result: z.string().nullable().describe("The start of the run's verdict."),
    }),
  ),
  run(call, args) {
    const query = call.sql
      .selectFrom("firings")
      .leftJoin("runs", "runs.id", "firings.runId")
      .select([
        "firings.seq",
        "firings.id",
        "at",
        "firedBy",
        "runId",
        "firings.taskId",
        "status",
        "verdictTag",
        "verdictBody",
      ])
      .where(matching({ "firings.workspaceId": call.workspace.id, jobId: args.jobId }));
    return pageOf(
      call,
      { tool: "scanFirings", args, column: "firings.seq" },
      query,
      ({ seq: _, verdictBody, ...firing }) => ({
        ...firing,
        result: verdictBody && shorten(verdictBody, MAX_RESULT_CHARS),
      }),
    );
  },
});
