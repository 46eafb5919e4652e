import type { Expression, RawBuilder, SelectQueryBuilder } from "kysely";
import { sql } from "kysely";
import { z } from "zod";
import { invalid } from "../../protocol/arguments.ts";
import { MAX_AGENT_RESULT_BYTES } from "../../protocol/limits.ts";
import type { Tables } from "../db/tables.ts";
import type { Call } from "./call.ts";
import { fingerprintOf } from "./ids.ts";

const DEFAULT_LIMIT = 25;
const MAX_LIMIT = 100;
/** Leaves room for what surrounds the rows. */
const MAX_PAGE_BYTES = MAX_AGENT_RESULT_BYTES - 4096;

export const PageInput = {
  limit: z.int().optional(),
  cursor: z.string().max(200).optional().describe("The previous page's nextCursor."),
};

/** For a read that refuses a larger limit, where the others clamp it. */
export const cappedPageInput = (cap: number): typeof PageInput => ({
  ...PageInput,
  limit: z.int().max(cap).optional(),
});

export interface Page<Row> {
  rows: Row[];
  nextCursor?: string;
  truncated: boolean;
}

export const PageOf = <Row extends z.ZodType>(
  row: Row,
): z.ZodObject<{ rows: z.ZodArray<Row>; nextCursor: z.ZodOptional<z.ZodString>; truncated: z.ZodBoolean }> =>
  z.object({ rows: z.array(row), nextCursor: z.string().optional(), truncated: z.boolean() });

export interface PageRequest extends Order {
  /** The operation. A cursor fits only the tool and filter that it came from. */
  tool: string;
  args: { limit?: number | undefined; cursor?: string | undefined };
  defaultLimit?: number;
}

export interface Order {
  oldestFirst?: boolean;
  /** The column to order by, if not `seq`. It must hold the same number. */
  column?: string;
  /** A time that never changes, to order by first, so that a span of it is read straight from its index. */
  byTime?: TimeColumn | undefined;
}

type TimeColumn = "createdAt" | "startedAt" | "endedAt";
type Placed = { seq: number } & Partial<Record<TimeColumn, number | null>>;

/** The rows that a page is cut from: so many, from just past a position. */
export interface Span {
  position: number[] | undefined;
  count: number;
}

/**
 * One page of a query whose rows have a `seq`, by keyset, so that writes between pages disturb nothing.
 * Several queries are merged. That way each can follow an index, where one for them all would read every row.
 */
export function pageOf<Table extends keyof Tables, Stored extends Placed, Row>(
  call: Call,
  request: PageRequest,
  queries: SelectQueryBuilder<Tables, Table, Stored> | SelectQueryBuilder<Tables, Table, Stored>[],
  present: (stored: Stored) => Row,
): Promise<Page<Row>> {
  const read = async (span: Span): Promise<Stored[]> => {
    if (!Array.isArray(queries)) return spanOf(queries, request, span).execute();
    return (await allOf(queries.map((query) => spanOf(query, request, span))).execute(call.sql)).rows;
  };
  return pageFrom(call, request, read, present);
}

/** The same, for a read that keeps its `spanOf` prepared. */
export async function pageFrom<Stored extends Placed, Row>(
  call: Call,
  { tool, args, defaultLimit = DEFAULT_LIMIT, oldestFirst = false, byTime }: PageRequest,
  read: (span: Span) => Promise<Stored[]>,
  present: (stored: Stored) => Row,
): Promise<Page<Row>> {
  const { limit = defaultLimit, cursor, ...filter } = args;
  const size = Math.max(1, Math.min(limit, MAX_LIMIT));
  const cursorAt = (position: number[]): string =>
    Buffer.from(
      `${position}.${fingerprintOf([tool, call.workspace.id, filter, position]).slice(0, 12)}`,
    ).toString("base64url");
  const timeOf = (stored: Stored): number => Number(byTime ? stored[byTime] : 0);

  const position = cursor === undefined ? undefined : positionOf(cursor, cursorAt);
  const stored = await read({ position, count: size + 1 });
  stored.sort((a, b) => (timeOf(a) - timeOf(b) || a.seq - b.seq) * (oldestFirst ? 1 : -1));

  const rows = thoseThatFit(stored.slice(0, size).map(present));
  const last = stored[rows.length - 1];
  return last && stored.length > rows.length
    ? { rows, nextCursor: cursorAt(byTime ? [timeOf(last), last.seq] : [last.seq]), truncated: true }
    : { rows, truncated: false };
}

export function spanOf<Schema, Table extends keyof Schema, Stored>(
  query: SelectQueryBuilder<Schema, Table, Stored>,
  { oldestFirst = false, column = "seq", byTime }: Order,
  { position, count }: Span,
): SelectQueryBuilder<Schema, Table, Stored> {
  const keys = (byTime ? [byTime, column] : [column]).map((name) => sql.ref(name));
  const rest = position
    ? query.where(sql`(${sql.join(keys)})`, oldestFirst ? ">" : "<", sql`(${sql.join(position)})`)
    : query;
  return keys.reduce((sorted, key) => sorted.orderBy(key, oldestFirst ? "asc" : "desc"), rest).limit(count);
}

/** In one statement, since a row that moved from one query to another between two would be lost or doubled. */
export function allOf<Stored>(queries: readonly Expression<Stored>[]): RawBuilder<Stored> {
  const parts = queries.map((query) => sql`select * from ${query} as part`);
  return parts.length > 0 ? sql`${sql.join(parts, sql` union all `)}` : sql`select 1 where 1 = 0`;
}

function positionOf(cursor: string, cursorAt: (position: number[]) => string): number[] {
  const [numbers = ""] = Buffer.from(cursor, "base64url").toString().split(".");
  const position = numbers.split(",").map(Number);
  if (position.every(Number.isSafeInteger) && cursorAt(position) === cursor) return position;
  throw invalid(
    "cursor",
    '"cursor" is not one that this tool gave for this filter. Send the same filter with its nextCursor, or start again without one.',
  );
}

/** Always the first row, so that paging moves on. */
function thoseThatFit<Row>(rows: Row[]): Row[] {
  if (Buffer.byteLength(JSON.stringify(rows)) <= MAX_PAGE_BYTES) return rows;
  let bytes = 0;
  return rows.filter((row, index) => {
    bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
    return index === 0 || bytes <= MAX_PAGE_BYTES;
  });
}
