import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import Cursor from "pg-cursor";
import { messageOf, Problem } from "../../protocol/errors.ts";
import { Changes } from "./changes.ts";
import type { Database, Sql, Transaction } from "./database.ts";
import { listenToOtherHubs } from "./postgres-listener.ts";

/** `pg` gives these as strings. Reeve's are times, counts and sums, all within a double. */
const NUMBERS = new Set<number>([pg.types.builtins.INT8, pg.types.builtins.NUMERIC]);

/** A hub whose machine dies in a transaction would otherwise hold its locks until TCP gives up, hours later. */
const LIMIT_IDLING = "set idle_in_transaction_session_timeout = '15s'";

export async function openPostgres(url: string): Promise<Database> {
  const config: pg.ClientConfig = {
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types: {
      getTypeParser: (id: number) => (NUMBERS.has(id) ? Number : pg.types.getTypeParser(id)),
    },
  };
  const changes = new Changes();
  const listener = await listenToOtherHubs(config, changes).catch((error: unknown) => {
    const { host, pathname } = new URL(url);
    throw new Problem(
      `Cannot use the PostgreSQL database at ${host}${pathname} (${causeOf(error)}): check the --database URL and that the server is up.`,
    );
  });
  // Not a parameter of the connection, which a pooler would refuse.
  const pool = new pg.Pool({ ...config, onConnect: (client) => client.query(LIMIT_IDLING) });
  // A dropped connection fails its query, or is replaced if idle. Unheard, the event would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  const reader: Sql = new Kysely({ dialect: new PostgresDialect({ pool, cursor: Cursor }) });

  return {
    kind: "postgres",
    reader,
    changes,
    locksRows: true,
    async write(work) {
      const topics = new Set<string>();
      const result = await reader.transaction().execute(async (inside) => {
        const done = await work(transactionOn(inside, topics));
        await listener.tellOthers(inside, topics);
        return done;
      });
      changes.publish(topics);
      return result;
    },
    snapshot: (work) =>
      reader
        .transaction()
        .setIsolationLevel("repeatable read")
        .execute(async (inside) => {
          await allowIdling(inside);
          return work(inside);
        }),
    allowIdling,
    outage,
    async close() {
      await listener.close();
      await pool.end();
    },
  };
}

async function allowIdling(inside: Sql): Promise<void> {
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(inside);
}

function transactionOn(inside: Sql, topics: Set<string>): Transaction {
  return {
    sql: inside,
    announce: (topic) => topics.add(topic),
    async attempt(work) {
      await sql`savepoint attempt`.execute(inside);
      try {
        const result = await work();
        await sql`release savepoint attempt`.execute(inside);
        return result;
      } catch (error) {
        await sql`rollback to savepoint attempt; release savepoint attempt`.execute(inside);
        throw error;
      }
    },
  };
}

/** Node reports a host with several addresses as an AggregateError, which has no message. */
function causeOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

function outage(error: unknown): string | undefined {
  if (error instanceof pg.DatabaseError && error.code === "53100") {
    return "The database server's disk is full. Nothing was changed; free some space and try again.";
  }
  // SQLSTATE classes: connection, idle too long, rollback by conflict, resources, operator intervention, system.
  const passing =
    error instanceof pg.DatabaseError
      ? /^(08|25P03|40|53|57|58)/.test(error.code ?? "")
      : /ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|UNREACH|Connection terminated|not queryable|timeout exceeded/.test(
          causeOf(error),
        );
  return passing
    ? "The hub cannot reach its database. Try again shortly, with the same request id."
    : undefined;
}
