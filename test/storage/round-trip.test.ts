import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import type { Database } from "../../src/hub/db/database.ts";
import { dumpRows } from "../../src/hub/db/dump.ts";
import { MIGRATIONS } from "../../src/hub/db/migrate.ts";
import { openDatabase } from "../../src/hub/db/open.ts";
import { saveBackup } from "../../src/server/backup/write.ts";
import { DATABASES, freshDatabase } from "../harness/database.ts";
import { freshMachine } from "../harness/reeve.ts";
import { freshTeam } from "../team/team.ts";

const AWKWARD = {
  bigint: Number.MAX_SAFE_INTEGER,
  integer: 7,
  "double precision": 0.1 + 0.2,
  text: "'\"\\ ß\u2028😀\r\n",
};

async function rowsOf(db: Database): Promise<Record<string, string[]>> {
  const tables: Record<string, string[]> = {};
  await dumpRows(db, async (rows) => {
    for await (const [table, row] of rows)
      tables[table] = [...(tables[table] ?? []), JSON.stringify(Object.entries(row).sort())].sort();
  });
  return tables;
}

test.runIf(DATABASES.includes("postgres"))(
  "every kind of record goes from SQLite to PostgreSQL and back, unchanged",
  async () => {
    const team = await freshTeam("sqlite");
    const { db, hub } = team.inner;
    await team.approved();
    await team.file();
    await team.prove();
    await hub.close();

    // Each table also gets a row with a value in every column that is hard to carry.
    const tables = MIGRATIONS.flatMap(({ creates }) => creates);
    for (const { name, columns } of await db.reader.introspection.getTables()) {
      if (!tables.includes(name)) continue;
      const given = columns.filter((column) => column.name !== "seq");
      const values = given.map(({ dataType }) => Reflect.get(AWKWARD, dataType.toLowerCase()));
      const row = {
        ...Object.fromEntries(given.map((column, index) => [column.name, values[index]])),
        ...(name === "events" && { seq: 1 }),
      };
      const insert = sql`insert into ${sql.table(name)} (${sql.join(Object.keys(row).map((each) => sql.ref(each)))}) values (${sql.join(Object.values(row))})`;
      await db.write((transaction) => insert.execute(transaction.sql));
    }
    const original = await rowsOf(db);
    expect(Object.keys(original).sort()).toEqual([...tables].sort());

    const [there, back, location] = [
      await freshMachine(),
      await freshMachine(),
      await freshDatabase("postgres"),
    ];
    const env = "url" in location ? { REEVE_DATABASE: location.url } : {};
    const [out, home] = [join(there.folder, "out.tar.gz"), join(there.folder, "home.tar.gz")];
    await saveBackup(db, there.folder, out);
    expect((await there.cli(["restore", out], { env })).stderr).toBe("");
    expect((await there.cli(["backup", home], { env })).stderr).toBe("");
    expect((await back.cli(["restore", home])).stderr).toBe("");
    for (const each of [location, { file: join(back.dataDir, "reeve.db") }]) {
      const copy = await openDatabase(each);
      expect(await rowsOf(copy).finally(() => copy.close())).toEqual(original);
    }
  },
);
