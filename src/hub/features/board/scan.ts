import { type SelectQueryBuilder, sql } from "kysely";
import { z } from "zod";
import { isClosed, PRIORITIES, STATUSES, STEPS } from "../../../protocol/vocabulary.ts";
import type { Sql } from "../../db/database.ts";
import { type Filter, isCondition, matching, matchingLedBy } from "../../db/filters.ts";
import { preparedByForm } from "../../db/prepared.ts";
import { type Sought, searchFor, soughtIn } from "../../db/search.ts";
import type { Tables } from "../../db/tables.ts";
import type { Call } from "../../gate/call.ts";
import { Id, Time } from "../../gate/fields.ts";
import { read } from "../../gate/operation.ts";
import { allOf, type Order, PageInput, PageOf, pageFrom, type Span, spanOf } from "../../gate/paging.ts";
import { countTasks } from "./counts.ts";
import { fold, titleKeyOf } from "./task.ts";

/** So many rows are sorted sooner than others are walked past. */
const FEW = 400;

type ScanFilter = Filter & Record<"step" | "priority", readonly string[] | undefined>;
type Lead = "step" | "priority" | "createdAt" | "updatedAt";

interface Scan {
  filter: ScanFilter;
  span: Span;
}

export const TaskRow = z.object({
  id: z.string(),
  title: z.string(),
  step: z.enum(STEPS),
  status: z.enum(STATUSES),
  priority: z.enum(PRIORITIES),
  createdAt: z.number(),
  updatedAt: z.number(),
});

type Row = z.infer<typeof TaskRow>;
type Stored = Row & { seq: number };

/** Open tasks whose title is this one, in any letter case. */
export async function findNamesakes({ sql, workspace }: Call, title: string): Promise<string[]> {
  const rows = await sql
    .selectFrom("tasks")
    .select(["id", "title"])
    .where(matching({ workspaceId: workspace.id, titleKey: titleKeyOf(title) }))
    .where("closedAt", "is", null)
    .execute();
  return rows.filter((row) => fold(row.title.trim()) === fold(title.trim())).map(({ id }) => id);
}

export const scanTasks = read({
  name: "scanTasks",
  description: "Find tasks. Rows are compact; getTasks gives them in full.",
  grants: ["workspace.read"],
  input: {
    text: z
      .string()
      .max(500)
      .optional()
      .describe("In the title or body, in any letter case. Punctuation is literal."),
    steps: z.array(z.enum(STEPS)).max(STEPS.length).optional(),
    priorities: z.array(z.enum(PRIORITIES)).max(PRIORITIES.length).optional(),
    projectId: Id.optional(),
    createdAfter: Time.optional(),
    createdBefore: Time.optional(),
    updatedAfter: Time.optional(),
    updatedBefore: Time.optional(),
    excludeTerminal: z.boolean().default(false).describe("Leave out done and cancelled tasks."),
    ...PageInput,
  },
  output: PageOf(TaskRow),
  async run(call, args) {
    const { text, createdAfter, createdBefore, updatedAfter, updatedBefore } = args;
    const steps = STEPS.filter(
      (step) => (args.steps?.includes(step) ?? true) && !(args.excludeTerminal && isClosed(step)),
    );
    const filter: ScanFilter = {
      workspaceId: call.workspace.id,
      step: steps.length < STEPS.length ? steps : undefined,
      priority: args.priorities && [...new Set(args.priorities)],
      projectId: args.projectId,
      // What was last updated before a time was also created before it.
      createdAt: { after: createdAfter, before: earlier(createdBefore, updatedBefore) },
      updatedAt: { after: updatedAfter, before: updatedBefore },
    };
    const request = { tool: "scanTasks", args };
    if (text) {
      const sought = soughtIn(call.services.db.kind, fold(text));
      const read = (span: Span): Promise<Stored[]> => search(call.sql, { filter, sought, span });
      return pageFrom(call, request, read, rowOf);
    }

    const byTime =
      !filter.step && !filter.priority && isCondition(filter.createdAt) ? "createdAt" : undefined;
    const lead = await leadFor(call, filter);
    const read = (span: Span): Promise<Stored[]> => scan(call.sql, { filter, span }, lead, byTime);
    return pageFrom(call, { ...request, byTime }, read, rowOf);
  },
});

const rowsIn = (inside: Sql): SelectQueryBuilder<Tables, "tasks", Stored> =>
  inside
    .selectFrom("tasks")
    .select(["seq", "id", "title", "step", "status", "priority", "createdAt", "updatedAt"]);

const search = preparedByForm((inside, { filter, sought, span }: Scan & { sought: Sought }) => {
  const { parts, orderBy } = searchFor(sought);
  const wanted = rowsIn(inside).where(matchingLedBy([], filter));
  const found = parts.map((part) =>
    wanted.innerJoin(sql<{ rowid: number }>`(${part})`.as("found"), "found.rowid", "tasks.seq"),
  );
  return allOf(found.map((query) => spanOf(query, { column: orderBy }, span)));
});

const scan = preparedByForm((inside, { filter, span }: Scan, lead: Lead, byTime: Order["byTime"]) => {
  const values = lead === "step" || lead === "priority" ? filter[lead] : undefined;
  const filters = values?.map((value) => ({ ...filter, [lead]: value })) ?? [filter];
  const queries = filters.map((each) => rowsIn(inside).where(matchingLedBy([lead], each)));
  return allOf(queries.map((query) => spanOf(query, { byTime }, span)));
});

/** Spelled out, because taking the rest of a database row costs as much as fetching it. */
function rowOf({ id, title, step, status, priority, createdAt, updatedAt }: Row): Row {
  return { id, title, step, status, priority, createdAt, updatedAt };
}

const earlier = (one: number | undefined, other: number | undefined): number | undefined =>
  one === undefined ? other : Math.min(one, other ?? one);

/** The column whose index gets to a page soonest. Any would give the same page. */
async function leadFor(call: Call, filter: ScanFilter): Promise<Lead> {
  const { workspaceId, step, priority, updatedAt } = filter;
  if (isCondition(updatedAt)) {
    const beyondFew = call.sql
      .selectFrom("tasks")
      .select("updatedAt")
      .where(matching({ workspaceId, updatedAt }));
    if (!(await beyondFew.limit(1).offset(FEW).executeTakeFirst())) return "updatedAt";
  }
  if (!step || !priority) return step ? "step" : priority ? "priority" : "createdAt";
  const counts = await countTasks(call);
  const size = (column: "step" | "priority", values: readonly string[]): number =>
    counts.reduce((sum, cell) => sum + (values.includes(cell[column]) ? cell.count : 0), 0);
  return size("step", step) <= size("priority", priority) ? "step" : "priority";
}
