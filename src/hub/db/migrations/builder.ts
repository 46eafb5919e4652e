import { type CreateTableBuilder, sql } from "kysely";
import type { Database, Sql } from "../database.ts";

export interface Migration {
  /** The tables that it adds, which backups then hold. */
  creates: readonly string[];
  /** Those that the database fills by itself from the others, which backups leave out. */
  derives?: readonly string[];
  run(inside: Sql, kind: Database["kind"]): Promise<void>;
}

const TYPES = { text: "text", int: "bigint", real: "double precision" } as const;

/** A trailing `?` allows null. `serial` is a primary key that counts up and is never reused. */
type Column = "serial" | `${keyof typeof TYPES}${"" | "?"}`;

interface Index {
  on: string[];
  unique?: boolean;
  /** Leaves out the rows where this column is null. */
  having?: string;
}

export interface TableShape {
  columns: Record<string, Column>;
  key?: string[];
  indexes?: Index[];
}

/** Creates a table and its indexes alike on both databases. */
export async function createTable(
  inside: Sql,
  kind: Database["kind"],
  name: string,
  { columns, key, indexes = [] }: TableShape,
): Promise<void> {
  let table: CreateTableBuilder<string, string> = inside.schema.createTable(name);
  for (const [column, type] of Object.entries(columns)) {
    table = table.addColumn(column, sql.raw(definitionOf(type, kind)));
  }
  if (key) table = table.addPrimaryKeyConstraint(`${name}_key`, key);
  await table.execute();

  for (const { on, unique, having } of indexes) {
    let index = inside.schema
      .createIndex(`${name}_by_${on.join("_")}`)
      .on(name)
      .columns(on);
    if (unique) index = index.unique();
    if (having) index = index.where(sql.ref(having), "is not", null);
    await index.execute();
  }
}

function definitionOf(column: Column, kind: Database["kind"]): string {
  if (column === "serial")
    return kind === "sqlite" ? "integer primary key autoincrement" : "bigserial primary key";
  const type = column.startsWith("text") ? TYPES.text : column.startsWith("int") ? TYPES.int : TYPES.real;
  return column.endsWith("?") ? type : `${type} not null`;
}
