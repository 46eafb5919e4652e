import Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import QuickLRU from "quick-lru";
import { Changes } from "./changes.ts";
import type { Database, Sql } from "./database.ts";
import { SqliteWriter } from "./sqlite-writer.ts";

/** The system keeps the file's pages too, so a larger cache saves little and makes an idle hub heavy. */
const CACHE_KB = 2000;

export function openSqlite(path: string): Database {
  const connection = new Sqlite(path);
  connection.pragma("journal_mode = WAL");
  // Not stored in the file: a reopened WAL database falls back to NORMAL, which can lose a commit.
  connection.pragma("synchronous = FULL");
  connection.pragma("temp_store = MEMORY");
  const readConnection = new Sqlite(path, { readonly: true });
  for (const each of [connection, readConnection]) each.pragma(`cache_size = -${CACHE_KB}`);
  const [prepare, prepareAside] = [statementsOf(connection), statementsOf(readConnection)];
  const changes = new Changes();
  const writer = new SqliteWriter(connection, queriesBy(prepare), changes);

  /** A commit empties the cache of every other connection, so reads use the writer's while it has nothing open. */
  const prepareRead: Prepare = (text) => {
    const statement = connection.inTransaction ? undefined : prepare(text);
    return statement?.readonly ? statement : prepareAside(text);
  };

  return {
    kind: "sqlite",
    reader: queriesBy(prepareRead),
    changes,
    locksRows: false,
    write: (work) => writer.write(work),
    async snapshot(work) {
      const own = new Sqlite(path, { readonly: true });
      try {
        return await queriesBy(statementsOf(own)).transaction().execute(work);
      } finally {
        own.close();
      }
    },
    allowIdling: async () => {},
    outage,
    async close() {
      await writer.drain();
      readConnection.close();
      connection.close();
    },
  };
}

type Prepare = (text: string) => Sqlite.Statement;

const queriesBy = (prepare: Prepare): Sql =>
  new Kysely({ dialect: new SqliteDialect({ database: { prepare, close() {} } }) });

/** Kysely prepares each query anew, which costs more than running it. */
function statementsOf(connection: Sqlite.Database): Prepare {
  const statements = new QuickLRU<string, Sqlite.Statement>({ maxSize: 300 });
  return (text) => {
    const cached = statements.get(text);
    if (cached && !cached.busy) return cached;
    // SQLite plans a statement anew for every value of a bare `limit ?`.
    const statement = connection.prepare(text.replaceAll(" limit ?", " limit ? + 0"));
    statements.set(text, statement);
    return statement;
  };
}

function outage(error: unknown): string | undefined {
  if (!(error instanceof Sqlite.SqliteError)) return undefined;
  if (/^SQLITE_(FULL|IOERR)/.test(error.code)) {
    return "The hub cannot write to its disk, which may be full. Nothing was changed; free some space and try again.";
  }
  return /^SQLITE_(BUSY|LOCKED)/.test(error.code)
    ? "Another program has locked the hub's database. Nothing was changed; close that program and try again."
    : undefined;
}
