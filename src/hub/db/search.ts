import { type RawBuilder, sql } from "kysely";
import type { Database } from "./database.ts";

/** A text as the database is asked for it: by a pattern on PostgreSQL, and on SQLite by trigrams if it has any. */
export type Sought = { pattern: string } | { folded: string; trigrams?: string };

export interface Search {
  /** Queries that between them give, as `rowid`, the `seq` of each task that holds the text, once. */
  parts: RawBuilder<unknown>[];
  /** With a part joined as `found`, a search in this order stops as soon as its page is full. */
  orderBy: "found.rowid" | "tasks.seq";
}

/** The first text that SQLite's triggers have not yet put into `task_trigrams`. */
const FIRST_UNINDEXED = sql`(select max(rowid) / 32 * 32 from task_search)`;

export function soughtIn(kind: Database["kind"], folded: string): Sought {
  if (kind === "postgres") return { pattern: `%${folded.replace(/[\\%_]/g, "\\$&")}%` };
  const chars = [...folded];
  return chars.length < 3 ? { folded } : { folded, trigrams: nearOneAnother(chars) };
}

export function searchFor(sought: Sought): Search {
  const holdsIt =
    "pattern" in sought ? sql`folded like ${sought.pattern}` : sql`instr(folded, ${sought.folded}) > 0`;
  const read = sql`select rowid from task_search where ${holdsIt}`;
  if (!("trigrams" in sought)) return { parts: [read], orderBy: "tasks.seq" };
  return {
    parts: [
      sql`${read} and rowid >= ${FIRST_UNINDEXED}`,
      sql`select rowid from task_trigrams where task_trigrams match ${sought.trigrams} and ${holdsIt}`,
    ],
    orderBy: "found.rowid",
  };
}

/** Each trigram costs a look into every segment of the index. So only every third is asked for, and the text decides. */
function nearOneAnother(chars: readonly string[]): string {
  const last = chars.length - 3;
  const trigrams = Array.from({ length: Math.ceil(chars.length / 3) }, (_, index) => {
    const start = Math.min(index * 3, last);
    const trigram = chars.slice(start, start + 3).join("");
    return `"${trigram.replaceAll('"', '""')}"`;
  });
  return `NEAR(${[...new Set(trigrams)].join(" ")}, ${last})`;
}
