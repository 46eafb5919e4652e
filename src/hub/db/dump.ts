import { sql } from "kysely";
import type { Database, Sql } from "./database.ts";
import { formatVersion, MIGRATIONS, migrateWithin, requireKnownFormat, storedVersion } from "./migrate.ts";

type Row = Record<string, string | number | null>;

/** A row in a form that either database takes. */
export type DumpedRow = [table: string, row: Row];

const ROWS_PER_READ = 50;
const MAX_ROWS_PER_INSERT = 200;
const MAX_CHARS_PER_INSERT = 2_000_000;

const tablesOf = (version: number): string[] =>
  MIGRATIONS.slice(0, version).flatMap(({ creates }) => creates);

/** Hands over every row as of one moment, while the hub goes on writing. Returns their format version. */
export function dumpRows(
  db: Database,
  take: (rows: AsyncIterable<DumpedRow>) => Promise<void>,
): Promise<number> {
  return db.snapshot(async (inside) => {
    const version = await formatVersion(inside);
    requireKnownFormat("This data", version);
    await take(rowsIn(inside, tablesOf(version)));
    return version;
  });
}

async function* rowsIn(inside: Sql, tables: readonly string[]): AsyncGenerator<DumpedRow> {
  for (const table of tables) {
    const all = inside.withTables<Record<string, Row>>().selectFrom(table).selectAll();
    for await (const row of all.stream(ROWS_PER_READ)) yield [table, row];
  }
}

/** Puts the rows in place of all of Reeve's data, in one transaction. Tables that are not Reeve's stay. */
export function replaceRows(db: Database, version: number, rows: AsyncIterable<DumpedRow>): Promise<void> {
  return db.write(async ({ sql: inside }) => {
    const stored = await storedVersion(inside);
    const derived = MIGRATIONS.slice(0, stored).flatMap(({ derives = [] }) => derives);
    for (const table of [...tablesOf(stored), ...derived, "formats"]) {
      await inside.schema.dropTable(table).ifExists().execute();
    }
    await migrateWithin(db, inside, { migrations: MIGRATIONS.slice(0, version) });
    const counted = new Set<string>();
    for await (const { table, values } of batchesOf(rows)) {
      await inside.withTables<Record<string, Row>>().insertInto(table).values(values).execute();
      if (values.some((row) => "seq" in row)) counted.add(table);
    }
    // PostgreSQL's counters do not notice rows that bring their own number.
    for (const table of db.kind === "postgres" ? counted : []) {
      await sql`select setval(pg_get_serial_sequence(${table}, 'seq'), max(seq)) from ${sql.table(table)}`.execute(
        inside,
      );
    }
  });
}

async function* batchesOf(rows: AsyncIterable<DumpedRow>): AsyncGenerator<{ table: string; values: Row[] }> {
  let batch: { table: string; values: Row[]; chars: number } | undefined;
  for await (const [table, row] of rows) {
    if (
      batch &&
      (batch.table !== table ||
        batch.values.length >= MAX_ROWS_PER_INSERT ||
        batch.chars > MAX_CHARS_PER_INSERT)
    ) {
      yield batch;
      batch = undefined;
    }
    batch ??= { table, values: [], chars: 0 };
    batch.values.push(row);
    for (const value of Object.values(row)) batch.chars += String(value).length;
  }
  if (batch) yield batch;
}
