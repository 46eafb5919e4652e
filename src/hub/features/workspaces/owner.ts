import type { Sql } from "../../db/database.ts";
import { loadWorkspace, type Services } from "../../gate/call.ts";
import { FIRST_WORKSPACE, type Person } from "../../gate/caller.ts";
import { newId } from "../../gate/ids.ts";
import { callerOf, issueToken } from "../../gate/tokens.ts";
import { addMember } from "../members/index.ts";
import { findMembers, personOf } from "../rights/index.ts";
import { requireSameKey } from "./key.ts";

export const SIGN_IN_CODE_MS = 24 * 3_600_000;

export const isWorkspaceId = (text: string): boolean => text.startsWith("ws_");

/** Undefined if the workspace is there already. */
export async function foundWorkspace(
  sql: Sql,
  workspace: { id: string; name: string; createdAt: number },
  { name, accountId }: { name: string; accountId: string },
): Promise<Person | undefined> {
  // Finding the time zone is slow, and every start comes by here.
  if (await sql.selectFrom("workspaces").select("id").where("id", "=", workspace.id).executeTakeFirst())
    return undefined;
  const settings = JSON.stringify({ timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone });
  const made = await sql
    .insertInto("workspaces")
    .values({ ...workspace, settings, lastEvent: 0, lastTask: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .returning("id")
    .executeTakeFirst();
  if (!made) return undefined;
  const { id: workspaceId, createdAt: joinedAt } = workspace;
  return personOf(sql, await addMember(sql, { workspaceId, accountId, name, role: "owner", joinedAt }));
}

/** Whoever has the hub's data folder is the longest-standing owner of its first workspace. */
export function ensureOwner(
  services: Services,
  knownToken: string | undefined,
  isNewKey = false,
): Promise<{ token: string; signInCode: string }> {
  const { db, clock } = services;
  return db.write(async ({ sql }) => {
    const now = clock.now();
    const accountId = newId("account");
    if (
      await foundWorkspace(
        sql,
        { id: FIRST_WORKSPACE, name: "Main", createdAt: now },
        { name: "Owner", accountId },
      )
    )
      await sql.insertInto("accounts").values({ id: accountId }).execute();
    await loadWorkspace(sql, FIRST_WORKSPACE, db.locksRows);
    await requireSameKey(sql, services.vault, isNewKey);
    const [member] = await findMembers(sql, { workspaceId: FIRST_WORKSPACE, role: "owner" });
    if (!member) throw new Error("The first workspace has no owner.");
    const owner = await personOf(sql, member);
    await sql
      .deleteFrom("tokens")
      .where("holderId", "=", owner.id)
      .where("name", "is", null)
      .where("expiresAt", "<=", now)
      .execute();
    const stillWorks =
      knownToken !== undefined && (await callerOf(services, sql, knownToken))?.id === owner.id;
    return {
      token: stillWorks ? knownToken : await issueToken(sql, owner),
      signInCode: await issueToken(sql, owner, { purpose: "sign_in", expiresAt: now + SIGN_IN_CODE_MS }),
    };
  });
}
