import type { Kysely } from "kysely";
import type { Changes } from "./changes.ts";
import type { Tables } from "./tables.ts";

export type Sql = Kysely<Tables>;

export interface Transaction {
  readonly sql: Sql;
  /** Undoes the writes of `work` if it throws, and leaves the transaction usable. */
  attempt<T>(work: () => Promise<T>): Promise<T>;
  /** Publishes the topic once the transaction has committed. */
  announce(topic: string): void;
}

/** All that differs between SQLite and PostgreSQL, but for their search. */
export interface Database {
  readonly kind: "sqlite" | "postgres";
  /** For reads outside a transaction. */
  readonly reader: Sql;
  readonly changes: Changes;
  /** Resolves once the writes are durable. `work` does no I/O but its queries. */
  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Runs reads that all see one moment. */
  snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** Lets this transaction wait for something else than its queries, for as long as that takes. */
  allowIdling(inside: Sql): Promise<void>;
  /** Whether a writer must lock the rows that it depends on. SQLite has only one writer. */
  readonly locksRows: boolean;
  /** For trouble that will pass, such as a full disk or a lost connection, a sentence that says so. */
  outage(error: unknown): string | undefined;
  close(): Promise<void>;
}
