import fc from "fast-check";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrate } from "../../src/hub/db/migrate.ts";
import { openDatabase } from "../../src/hub/db/open.ts";
import { searchFor, soughtIn } from "../../src/hub/db/search.ts";
import { idsOf, openBoard } from "../access/outside.ts";
import { DATABASES, emptyDatabase } from "../harness/database.ts";

const letter = fc.constantFrom(...'aaabb \n"%_\\*(😀');
const textOf = (minLength: number, maxLength: number) => fc.string({ unit: letter, minLength, maxLength });
const write = fc.record({ rowid: fc.integer({ min: 1, max: 130 }), folded: textOf(0, 24) });
const piece = fc.record({ of: fc.nat(), from: fc.nat(12), length: fc.integer({ min: 1, max: 12 }) });

describe.each(DATABASES)("on %s", (kind) => {
  test("a search finds just the texts that hold it, in whatever order they were written and rewritten", async () => {
    const db = await openDatabase(await emptyDatabase(kind));
    onTestFinished(() => db.close());
    await migrate(db);
    const undo = new Error("Each run starts from nothing.");

    const run = fc.asyncProperty(
      fc.array(write, { minLength: 1, maxLength: 80, size: "max" }),
      fc.boolean(),
      fc.array(piece, { minLength: 8, maxLength: 8 }),
      async (writes, inOrder, pieces) => {
        if (inOrder) writes.sort((a, b) => a.rowid - b.rowid);
        const trial = db.write(async ({ sql: inside }) => {
          const texts = new Map();
          for (const { rowid, folded } of writes) {
            if (texts.has(rowid))
              await inside.updateTable("task_search").set({ folded }).where("rowid", "=", rowid).execute();
            else await inside.insertInto("task_search").values({ rowid, folded }).execute();
            texts.set(rowid, folded);
          }
          // Pieces of what was ever written, so also of what has since been replaced.
          for (const { of, from, length } of pieces) {
            const wanted =
              [...writes[of % writes.length].folded].slice(from, from + length).join("") || "abab";
            const { parts } = searchFor(soughtIn(kind, wanted));
            const { rows } = await sql`${sql.join(parts, sql` union all `)}`.execute(inside);
            const holders = [...texts.keys()].filter((rowid) => texts.get(rowid).includes(wanted));
            expect(rows.map(({ rowid }) => rowid).sort(), wanted).toEqual(holders.sort());
          }
          throw undo;
        });
        await expect(trial).rejects.toBe(undo);
      },
    );
    await fc.assert(run, { seed: 1, numRuns: kind === "sqlite" ? 150 : 15 });
  });

  test("scans and the board find old, new and edited tasks alike", async () => {
    const { owner, put } = await openBoard(kind);
    for (let count = 0; count < 70; count++)
      await put("ideas", { title: count % 10 === 9 ? "Export invoices" : "Export voices in" });
    await owner.call("editTask", { taskId: "T-10", title: "Import invoices" });
    await owner.call("editTask", { taskId: "T-2", title: "EXPORT INVOICES" });
    const holders = ["T-70", "T-60", "T-50", "T-40", "T-30", "T-20", "T-2"];

    const filter = { text: "export invoices", limit: 4 };
    const first = await owner.call("scanTasks", filter);
    const second = await owner.call("scanTasks", { ...filter, cursor: first.nextCursor });
    expect([...idsOf(first), ...idsOf(second)]).toEqual(holders);
    const { cards } = await owner.call("listCards", { step: "ideas", text: filter.text });
    expect(cards.map(({ id }) => id)).toEqual(holders);
  });
});
