import { sql } from "kysely";
import { z } from "zod";
import { isClosed, PRIORITIES, STEPS } from "../../../protocol/vocabulary.ts";
import { matching } from "../../db/filters.ts";
import { searchFor, soughtIn } from "../../db/search.ts";
import { Id } from "../../gate/fields.ts";
import { read } from "../../gate/operation.ts";
import { findTasks, fold } from "../board/index.ts";
import { recordMaker, TaskRecord } from "../pipeline/index.ts";

const Card = TaskRecord.pick({
  id: true,
  title: true,
  projectId: true,
  step: true,
  status: true,
  priority: true,
  assignee: true,
  reviewer: true,
  waitingOn: true,
  updatedAt: true,
});

export const listCards = read({
  name: "listCards",
  description:
    "Any stretch of one column of the board: by priority and then the newest, or in a closed step the last closed first.",
  input: {
    step: z.enum(STEPS),
    text: z
      .string()
      .max(500)
      .optional()
      .describe("In the title or body. Only a search finds archived tasks."),
    priority: z.enum(PRIORITIES).optional(),
    projectId: Id.optional(),
    assigneeId: Id.optional(),
    offset: z.int().min(0).default(0),
    limit: z.int().min(1).max(100).default(50),
  },
  output: z.object({ cards: z.array(Card), total: z.number().describe("In the whole column.") }),
  async run(call, { text, offset, limit, ...filter }) {
    const { workspace, services } = call;
    const inStep = call.sql.selectFrom("tasks").where(matching({ workspaceId: workspace.id, ...filter }));
    const column = text
      ? inStep.where(
          "seq",
          "in",
          sql<number>`(${sql.join(searchFor(soughtIn(services.db.kind, fold(text))).parts, sql` union all `)})`,
        )
      : inStep.where("archivedAt", "is", null);
    const { total } = await column
      .select((eb) => eb.fn.countAll<number>().as("total"))
      .executeTakeFirstOrThrow();
    const ordered = isClosed(filter.step) ? column.orderBy("updatedAt", "desc") : column.orderBy("priority");
    const rows = await ordered.orderBy("seq", "desc").select("id").offset(offset).limit(limit).execute();

    const ids = rows.map(({ id }) => id);
    const tasks = new Map((await findTasks(call, { id: ids })).map((task) => [task.id, task]));
    const recordOf = recordMaker(call);
    const cards = [];
    for (const task of ids.flatMap((id) => tasks.get(id) ?? [])) cards.push(Card.parse(await recordOf(task)));
    return { cards, total };
  },
});
