import {
  type Compilable,
  type CompiledQuery,
  type DialectAdapter,
  type Insertable,
  type RawBuilder,
  sql as raw,
  type Selectable,
} from "kysely";
import QuickLRU from "quick-lru";
import type { Sql } from "./database.ts";
import { type Filter, matching } from "./filters.ts";
import type { Tables } from "./tables.ts";

/** Stands among a compiled query's parameters for a value that each run gives. */
class Slot {
  readonly name: string;
  constructor(name: string) {
    this.name = name;
  }
}

export type Prepared<Values, Row> = (sql: Sql, values: Values) => Promise<Row[]>;

/**
 * A query that is built once for each database. Building a small query costs more than running it, so this is
 * for those that every call makes. `build` gets placeholders in the guise of the values, and may only put them
 * into the query. Every run must give the same names.
 */
export function prepared<Values extends object, Row>(
  build: (sql: Sql, values: Values) => Compilable<Row>,
): Prepared<Values, Row> {
  const compiled = new WeakMap<DialectAdapter, CompiledQuery<Row>>();
  return async (sql, values) => {
    const { adapter } = sql.getExecutor();
    let query = compiled.get(adapter);
    if (!query) {
      const slots = Object.fromEntries(Object.keys(values).map((name) => [name, raw`${new Slot(name)}`]));
      query = build(sql, Object.assign({}, values, slots)).compile();
      compiled.set(adapter, query);
    }
    const parameters = query.parameters.map((each) =>
      each instanceof Slot ? (Reflect.get(values, each.name) ?? null) : each,
    );
    return (await sql.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

/** Adds a row to a table. */
export const inserter = <Table extends keyof Tables>(
  table: Table,
): Prepared<Insertable<Tables[Table]>, unknown> =>
  prepared((sql, row: Insertable<Tables[Table]>) => sql.insertInto<keyof Tables>(table).values(row));

/** Begins a placeholder. No stored text has it. */
const MARK = "\0";
const FORMS_KEPT = 50;

/**
 * Like `prepared`, for a query whose form varies with which values are given, how long their lists are, and
 * `choices`. One is kept for each form. In what `build` gets, every string and number is a placeholder.
 */
export function preparedByForm<Values extends object, Row, Choices extends unknown[]>(
  build: (sql: Sql, values: Values, ...choices: Choices) => RawBuilder<Row>,
): (sql: Sql, values: Values, ...choices: Choices) => Promise<Row[]> {
  const kept = new WeakMap<DialectAdapter, QuickLRU<string, CompiledQuery<Row>>>();
  return async (sql, values, ...choices) => {
    const given: unknown[] = [];
    const form = JSON.stringify(values, (_, value) =>
      typeof value === "string" || typeof value === "number" ? `${MARK}${given.push(value) - 1}` : value,
    );
    const { adapter } = sql.getExecutor();
    const queries = kept.get(adapter) ?? new QuickLRU({ maxSize: FORMS_KEPT });
    kept.set(adapter, queries);
    const key = form + JSON.stringify(choices);
    const query = queries.get(key) ?? build(sql, JSON.parse(form), ...choices).compile(sql);
    queries.set(key, query);
    const parameters = query.parameters.map((each) =>
      typeof each === "string" && each.startsWith(MARK) ? given[Number(each.slice(1))] : each,
    );
    return (await sql.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

/** The rows of a table that match a filter, in no order. */
export const finder = <Table extends keyof Tables>(
  table: Table,
): Prepared<Filter, Selectable<Tables[Table]>> =>
  preparedByForm(
    (_, filter: Filter) =>
      raw<Selectable<Tables[Table]>>`select * from ${raw.table(table)} where ${matching(filter)}`,
  );
