import { setImmediate } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import type { Changes } from "./changes.ts";
import type { Sql, Transaction } from "./database.ts";

/** Bounds how long a batch keeps the event loop from other calls. */
const MAX_BATCH = 64;

interface Job {
  /** Does the writes, and returns what to do once they are durable. */
  run(transaction: Transaction): Promise<() => void>;
  fail(error: unknown): void;
}

/**
 * SQLite's one writer. Jobs that arrive together share a commit, and so a disk sync, but each has
 * a savepoint and fails alone. None is answered before the commit is durable.
 */
export class SqliteWriter {
  readonly #connection: Sqlite.Database;
  readonly #sql: Sql;
  readonly #changes: Changes;
  readonly #statements: Record<"begin" | "commit" | "rollback" | "mark" | "keep" | "undo", Sqlite.Statement>;
  readonly #queue: Job[] = [];
  #working: Promise<void> | undefined;

  constructor(connection: Sqlite.Database, sql: Sql, changes: Changes) {
    this.#connection = connection;
    this.#sql = sql;
    this.#changes = changes;
    this.#statements = {
      begin: connection.prepare("begin immediate"),
      commit: connection.prepare("commit"),
      rollback: connection.prepare("rollback"),
      mark: connection.prepare("savepoint attempt"),
      keep: connection.prepare("release attempt"),
      undo: connection.prepare("rollback to attempt"),
    };
  }

  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      const run: Job["run"] = async (transaction) => {
        const result = await work(transaction);
        return () => resolve(result);
      };
      this.#queue.push({ run, fail });
      this.#working ??= this.#work();
    });
  }

  async drain(): Promise<void> {
    await this.#working;
  }

  async #work(): Promise<void> {
    while (this.#queue.length > 0) {
      await this.#gather();
      await this.#commit(this.#queue.splice(0, MAX_BATCH));
    }
    this.#working = undefined;
  }

  /** Waits for as long as each turn of the event loop brings more jobs to share the commit. */
  async #gather(): Promise<void> {
    let before: number;
    do {
      before = this.#queue.length;
      await setImmediate();
    } while (this.#queue.length > before && this.#queue.length < MAX_BATCH);
  }

  async #commit(batch: Job[]): Promise<void> {
    const topics = new Set<string>();
    const transaction: Transaction = {
      sql: this.#sql,
      attempt: (work) => this.#attempt(work),
      announce: (topic) => topics.add(topic),
    };
    const answers: (() => void)[] = [];
    try {
      this.#statements.begin.run();
      for (const job of batch) {
        try {
          answers.push(await this.#attempt(() => job.run(transaction)));
        } catch (error) {
          // A full disk ends the whole transaction, and with it the jobs before this one.
          if (!this.#connection.inTransaction) throw error;
          answers.push(() => job.fail(error));
        }
      }
      this.#statements.commit.run();
    } catch (error) {
      if (this.#connection.inTransaction) this.#statements.rollback.run();
      for (const job of batch) job.fail(error);
      return;
    }
    for (const answer of answers) answer();
    this.#changes.publish(topics);
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T> {
    this.#statements.mark.run();
    try {
      return await work();
    } catch (error) {
      if (this.#connection.inTransaction) this.#statements.undo.run();
      throw error;
    } finally {
      if (this.#connection.inTransaction) this.#statements.keep.run();
    }
  }
}
