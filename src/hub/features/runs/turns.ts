import type { Selectable } from "kysely";
import { Refusal } from "../../../protocol/errors.ts";
import { matching } from "../../db/filters.ts";
import { finder } from "../../db/prepared.ts";
import type { Tables } from "../../db/tables.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { fingerprintOf, newId } from "../../gate/ids.ts";
import { revokeTokens } from "../../gate/tokens.ts";
import { type Agent, accountOf } from "../agents/index.ts";
import type { Run } from "./runs.ts";
import { transcriptTopic } from "./transcripts.ts";

const turnRows = finder("turns");

export type Turn = Selectable<Tables["turns"]>;

/** Returns the turn's id. */
export async function insertTurn(
  { sql, workspace, now }: ActionCall,
  run: Run,
  agent: Agent,
): Promise<string> {
  const id = newId("turn");
  await sql
    .insertInto("turns")
    .values({
      id,
      workspaceId: workspace.id,
      runId: run.id,
      taskId: run.taskId,
      agentId: agent.id,
      phase: run.phase,
      account: accountOf(agent),
      model: agent.model,
      effort: agent.effort,
      inputTokens: 0,
      outputTokens: 0,
      cacheReadTokens: 0,
      startedAt: now,
    })
    .execute();
  return id;
}

export async function loadTurn({ sql, workspace }: Call, id: string): Promise<Turn> {
  const [turn] = await turnRows(sql, { workspaceId: workspace.id, id });
  if (!turn) throw new Refusal("not_found", `There is no turn ${id}. listTurns lists them.`);
  return turn;
}

export function liveTurns({ sql, workspace }: Call): Promise<Turn[]> {
  return sql
    .selectFrom("turns")
    .selectAll()
    .where("workspaceId", "=", workspace.id)
    .where("endedAt", "is", null)
    .execute();
}

/** Oldest first. */
export function turnsOf(
  { sql, workspace }: Call,
  owner: { taskId: string } | { runId: string },
): Promise<Turn[]> {
  return sql
    .selectFrom("turns")
    .selectAll()
    .where(matching({ workspaceId: workspace.id, ...owner }))
    .orderBy("seq")
    .execute();
}

export async function updateTurn(
  { sql }: ActionCall,
  { seq }: Turn,
  changes: Partial<Pick<Turn, "contextPercent" | "commit">>,
): Promise<void> {
  await sql.updateTable("turns").set(changes).where("seq", "=", seq).execute();
}

/** The turn's token dies in the same commit. */
export async function closeTurn(call: ActionCall, turn: Turn, outcome: string, text: string): Promise<void> {
  const { sql } = call;
  await sql.updateTable("turns").set({ outcome, endedAt: call.now }).where("seq", "=", turn.seq).execute();
  await sql.deleteFrom("tool_uses").where("turnId", "=", turn.id).execute();
  await sql.deleteFrom("tool_reviews").where("turnId", "=", turn.id).execute();
  await revokeTokens(sql, turn.id);
  call.announce(transcriptTopic(turn.id));
  await call.emit(turn.taskId, { type: "turn.ended", runId: turn.runId, turnId: turn.id, outcome, text });
}

/** Neither ACP nor a model's API limits the id of a call, and an index does. */
const rowOf = (use: Tables["tool_uses"]): Tables["tool_uses"] => ({ ...use, id: fingerprintOf(use.id) });

export async function noteToolUse(
  { sql }: ActionCall,
  use: Tables["tool_uses"],
  pending: boolean,
): Promise<void> {
  const row = rowOf(use);
  await sql
    .deleteFrom("tool_uses")
    .where(matching({ turnId: row.turnId, id: row.id }))
    .execute();
  if (pending) await sql.insertInto("tool_uses").values(row).execute();
}

export async function isToolUsePending({ sql }: Call, use: Tables["tool_uses"]): Promise<boolean> {
  return Boolean(
    await sql
      .selectFrom("tool_uses")
      .select("id")
      .where(matching(rowOf(use)))
      .executeTakeFirst(),
  );
}
