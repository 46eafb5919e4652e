import type { Logger } from "pino";
import { Refusal } from "../../protocol/errors.ts";
import type { EventBody } from "../../protocol/events.ts";
import type { WorkLink } from "../../protocol/reply.ts";
import { DEFAULT_SETTINGS, type Settings } from "../../protocol/settings.ts";
import type { Database, Sql, Transaction } from "../db/database.ts";
import { finder, inserter, prepared } from "../db/prepared.ts";
import { actorOf, type Caller } from "./caller.ts";
import type { Clock } from "./clock.ts";
import { sightOf } from "./sight.ts";
import type { Vault } from "./vault.ts";

const findWorkspaces = finder("workspaces");
const insertEvent = inserter("events");
const lockWorkspace = prepared((sql, { id }: { id: string }) =>
  sql.selectFrom("workspaces").selectAll().where("id", "=", id).forUpdate(),
);
const saveCounters = prepared(
  (sql, { id, ...counters }: Pick<LockedWorkspace, "id" | "lastEvent" | "lastTask">) =>
    sql.updateTable("workspaces").set(counters).where("id", "=", id),
);

/** What every call of one hub shares. */
export interface Services {
  db: Database;
  clock: Clock;
  vault: Vault;
  log: Logger;
  /** Where people open the hub. */
  publicUrl(): string;
  /** How long a worker may be silent before its work goes to another. */
  leaseMs: number;
  /** Aborts when the hub stops. */
  stopping: AbortSignal;
  /** From 0 up to 1, for jitter. */
  random(): number;
}

export interface Workspace {
  id: string;
  name: string;
  settings: Settings;
  sealedSecrets: string | null;
  /** When the call began. */
  lastEvent: number;
  notifiedUpTo: number | null;
}

/** What a handler reads with. Every query through it keeps to `workspace.id`. */
export interface Call {
  readonly services: Services;
  readonly caller: Caller;
  readonly workspace: Workspace;
  readonly sql: Sql;
  readonly now: number;
}

/** A call inside its transaction, which no other action on the workspace overlaps. */
export interface ActionCall extends Call, Pick<Transaction, "announce"> {
  /** Adds to the workspace's event stream, and returns the event's number. */
  emit(taskId: string | null, event: EventBody): Promise<number>;
  nextTaskNumber(): number;
  readonly requestId?: string | undefined;
  /** Names in the receipt what the action led to. */
  ledTo(work: WorkLink): void;
}

/** A call outside any transaction, which can wait for others. Its `sql` holds only what the caller may view. */
export interface OpenCall extends Call {
  /** Aborts when the caller hangs up or the hub stops. */
  readonly signal: AbortSignal;
  write<T>(work: (call: ActionCall) => Promise<T>): Promise<T>;
}

/** A workspace as an action finds it, with the counters that it numbers from. */
export interface LockedWorkspace extends Workspace {
  lastTask: number;
}

export async function loadWorkspace(sql: Sql, id: string, lock = false): Promise<LockedWorkspace> {
  const [row] = await (lock ? lockWorkspace : findWorkspaces)(sql, { id });
  if (!row) throw new Refusal("not_found", `There is no workspace ${id}.`);
  return { ...row, settings: { ...DEFAULT_SETTINGS, ...JSON.parse(row.settings) } };
}

/** Runs an action's handler on a workspace that the transaction has locked. */
export async function perform<T>(
  services: Services,
  transaction: Transaction,
  caller: Caller,
  workspace: LockedWorkspace,
  handler: (call: ActionCall) => Promise<T>,
): Promise<{ result: T; work: WorkLink | undefined }> {
  const { sql } = transaction;
  const now = services.clock.now();
  let { lastEvent, lastTask } = workspace;
  let work: WorkLink | undefined;

  const result = await handler({
    services,
    caller,
    workspace,
    sql,
    now,
    async emit(taskId, { type, ...data }) {
      const seq = ++lastEvent;
      const actor = JSON.stringify(actorOf(caller));
      await insertEvent(sql, {
        workspaceId: workspace.id,
        seq,
        at: now,
        type,
        taskId,
        actor,
        data: JSON.stringify(data),
      });
      return seq;
    },
    announce: transaction.announce,
    nextTaskNumber: () => ++lastTask,
    ledTo(link) {
      work = { ...work, ...link };
    },
  });

  if (lastEvent !== workspace.lastEvent || lastTask !== workspace.lastTask) {
    await saveCounters(sql, { id: workspace.id, lastEvent, lastTask });
  }
  transaction.announce(workspace.id);
  return { result, work };
}

export async function openCall(
  services: Services,
  caller: Caller,
  workspaceId: string,
  signal: AbortSignal,
): Promise<OpenCall> {
  const { db, clock } = services;
  return {
    services,
    caller,
    workspace: await loadWorkspace(db.reader, workspaceId),
    sql: sightOf(db.reader, db.kind, caller),
    now: clock.now(),
    signal,
    write: (handler) =>
      db.write(async (transaction) => {
        const workspace = await loadWorkspace(transaction.sql, workspaceId, db.locksRows);
        return (await perform(services, transaction, caller, workspace, handler)).result;
      }),
  };
}
