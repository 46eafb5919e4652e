import { isDeepStrictEqual } from "node:util";
import type { Insertable } from "kysely";
import { TASK_PARTS } from "../../../protocol/events.ts";
import { isClosed, type Step } from "../../../protocol/vocabulary.ts";
import { inserter, prepared } from "../../db/prepared.ts";
import type { Tables } from "../../db/tables.ts";
import type { ActionCall } from "../../gate/call.ts";
import { maskerOf } from "../../gate/secrets.ts";
import { recount } from "./counts.ts";
import { type Facts, holderOf, statusOf } from "./facts.ts";
import { branchFor, type Details, fold, rootSourceOf, type Task, titleKeyOf } from "./task.ts";

const insertRow = prepared((sql, row: Insertable<Tables["tasks"]>) =>
  sql.insertInto("tasks").values(row).returning("seq"),
);
const insertSearchText = inserter("task_search");

export type NewTask = Pick<
  Task,
  "projectId" | "parentId" | "ownerId" | "title" | "priority" | "source" | "facts"
> & {
  details: Omit<Details, "branch">;
  twinKey?: string | undefined;
};

/** Its fields are spelled out, because spreading them slows down every filing. */
export async function insertTask(call: ActionCall, draft: NewTask): Promise<Task> {
  const { sql, workspace, now } = call;
  const { title, projectId, parentId, ownerId, priority, source, facts } = draft;
  const id = `T-${call.nextTaskNumber()}`;
  const details = Object.assign({ branch: branchFor(id, maskerOf(call)(title)) }, draft.details);
  const columns = columnsFor(facts);
  const [row] = await insertRow(sql, {
    workspaceId: workspace.id,
    id,
    title,
    projectId,
    parentId,
    ownerId,
    priority,
    source,
    revision: 1,
    createdAt: now,
    updatedAt: now,
    twinKey: draft.twinKey,
    titleKey: titleKeyOf(title),
    originId: details.origin?.taskId,
    madeIn: details.origin?.step,
    rootSource: rootSourceOf({ source, details }),
    loopId: details.loopId,
    step: columns.step,
    stage: columns.stage,
    status: columns.status,
    assigneeId: columns.assigneeId,
    facts: columns.facts,
    details: JSON.stringify(details),
  });
  const seq = Number(row?.seq);
  const task = {
    seq,
    id,
    title,
    projectId,
    parentId,
    ownerId,
    priority,
    source,
    facts,
    details,
    revision: 1,
    createdAt: now,
    updatedAt: now,
    closedAt: null,
    archivedAt: null,
  };
  await insertSearchText(sql, { rowid: seq, folded: searchTextOf(call, task) });
  await recount(call, null, task);
  await call.emit(id, { type: "task.created", title, step: facts.step });
  return task;
}

/** What goes on the timeline with a change of step. */
export interface Why {
  cause: string;
  /** In the words of whoever moved it. */
  reason?: string | undefined;
}

/** Stores what is now true of a task. */
export async function saveFacts(
  call: ActionCall,
  task: Task,
  changes: Partial<Facts>,
  why: Why = { cause: "" },
): Promise<Task> {
  const facts = { ...task.facts, ...changes };
  const columns = columnsFor(facts);
  if (columns.facts === JSON.stringify(task.facts)) return task;
  const [from, to] = [task.facts.step, facts.step];
  const closing = from === to ? undefined : { closedAt: isClosed(to) ? call.now : null, archivedAt: null };
  const saved = { ...task, ...closing, facts, updatedAt: call.now };
  await call.sql
    .updateTable("tasks")
    .set({ ...columns, ...closing, archiveAt: closing && archiveTime(call, task, to), updatedAt: call.now })
    .where("seq", "=", task.seq)
    .execute();

  if (from !== to) {
    await recount(call, task, saved);
    await call.emit(task.id, { type: "task.moved", from, to, ...why });
  } else if (columns.status !== statusOf(task.facts) || facts.stage !== task.facts.stage) {
    await call.emit(task.id, { type: "task.updated", status: columns.status });
  }
  return saved;
}

export type Edits = Partial<Pick<Task, "title" | "projectId" | "parentId" | "priority">> & {
  details?: Partial<Details>;
};

const PART_OF: Record<(typeof TASK_PARTS)[number], (task: Task) => unknown> = {
  title: ({ title }) => title,
  story: ({ details }) => details.body,
  acceptance: ({ details }) => details.acceptance,
  priority: ({ priority }) => priority,
  parent: ({ parentId }) => parentId,
  project: ({ projectId }) => projectId,
};

/** Only stores the edits. `reviseTask` in the pipeline also brings what shows the task up to date. */
export async function saveEdits(call: ActionCall, task: Task, { details, ...changes }: Edits): Promise<Task> {
  const edits = { ...changes, revision: task.revision + 1, updatedAt: call.now };
  const edited = { ...task, ...edits, details: { ...task.details, ...details } };
  await call.sql
    .updateTable("tasks")
    .set({
      ...edits,
      titleKey: titleKeyOf(edited.title),
      loopId: edited.details.loopId,
      details: JSON.stringify(edited.details),
    })
    .where("seq", "=", task.seq)
    .execute();
  await call.sql
    .updateTable("task_search")
    .set({ folded: searchTextOf(call, edited) })
    .where("rowid", "=", task.seq)
    .execute();
  await recount(call, task, edited);
  const parts = TASK_PARTS.filter((part) => !isDeepStrictEqual(PART_OF[part](task), PART_OF[part](edited)));
  if (parts.length > 0) await call.emit(task.id, { type: "task.edited", parts });
  return edited;
}

export async function markArchived(call: ActionCall, task: Task): Promise<Task> {
  await call.sql
    .updateTable("tasks")
    .set({ archivedAt: call.now, archiveAt: null })
    .where("seq", "=", task.seq)
    .execute();
  await call.emit(task.id, { type: "task.archived" });
  return { ...task, archivedAt: call.now };
}

/** The facts, and those of them that queries look for. */
function columnsFor(facts: Facts): {
  step: Step;
  stage: string;
  status: ReturnType<typeof statusOf>;
  assigneeId: string | null;
  facts: string;
} {
  const { step, stage } = facts;
  return { step, stage, status: statusOf(facts), assigneeId: holderOf(facts), facts: JSON.stringify(facts) };
}

/** Masked, or a search could confirm guesses at a secret. */
const searchTextOf = (call: ActionCall, { title, details }: Pick<Task, "title" | "details">): string =>
  fold(maskerOf(call)(`${title}\n${details.body}`));

function archiveTime({ workspace, now }: ActionCall, task: Task, step: Step): number | null {
  const seconds = task.details.autoArchiveSeconds ?? workspace.settings.autoArchiveSeconds;
  return isClosed(step) && seconds !== null ? now + seconds * 1000 : null;
}
