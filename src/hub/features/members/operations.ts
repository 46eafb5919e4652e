import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { ACCESS_LEVELS, type Access, ROLES } from "../../../protocol/members.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { keepsHub, personalCallerOf } from "../../gate/caller.ts";
import { given, Id, Name } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { revokeTokens } from "../../gate/tokens.ts";
import { findMembers, loadLimits, loadMember, type Member } from "../rights/index.ts";
import { changeSession, findLiveSessions } from "../sessions/index.ts";
import { saveLimit } from "./project-access.ts";
import { refreshRights, requireRank } from "./records.ts";

const MemberRecord = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  joinedAt: z.number(),
});
const MemberResult = z.object({ member: MemberRecord });

export const getMe = read({
  name: "getMe",
  description: "Who you are here, and the workspaces that you belong to.",
  input: {},
  output: MemberResult.extend({
    login: z.string().nullable().describe("Null until you have set a password."),
    keepsHub: z.boolean().describe("You own its first workspace, and so manage the workers."),
    seesAll: z.boolean().describe("No project is closed to you."),
    viewOnly: z.array(z.string()).describe("The projects that you can see and not change."),
    shares: z
      .array(
        z.object({ taskId: z.string(), projectId: z.string().nullable(), access: z.enum(ACCESS_LEVELS) }),
      )
      .describe("The tasks that are shared with you, in projects that you cannot change."),
    workspaces: z.array(
      z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES), current: z.boolean() }),
    ),
  }),
  async run(call) {
    const { id, hidden, viewOnly } = personalCallerOf(call).member;
    const member = await loadMember(call, id);
    const rows = await call.sql
      .selectFrom("members")
      .innerJoin("workspaces", "workspaces.id", "members.workspaceId")
      .innerJoin("accounts", "accounts.id", "members.accountId")
      .select(["workspaces.id", "workspaces.name", "role", "login"])
      .where("accountId", "=", member.accountId)
      .orderBy("members.seq")
      .execute();
    return {
      member: MemberRecord.parse(member),
      login: rows[0]?.login ?? null,
      keepsHub: keepsHub(call.caller),
      seesAll: hidden.length === 0,
      viewOnly: [...viewOnly],
      shares: await sharesIn(call, id, [...hidden, ...viewOnly]),
      workspaces: rows.map(({ id, name, role }) => ({ id, name, role, current: id === call.workspace.id })),
    };
  },
});

async function sharesIn(
  { sql }: Call,
  memberId: string,
  projectIds: string[],
): Promise<{ taskId: string; projectId: string | null; access: Access }[]> {
  if (projectIds.length === 0) return [];
  return sql
    .selectFrom("task_shares")
    .innerJoin("tasks", (join) =>
      join.onRef("tasks.workspaceId", "=", "task_shares.workspaceId").onRef("tasks.id", "=", "taskId"),
    )
    .select(["taskId", "projectId", "access"])
    .where("memberId", "=", memberId)
    .where("projectId", "in", projectIds)
    .execute();
}

export const listMembers = read({
  name: "listMembers",
  description: "The people of this workspace, oldest first.",
  input: {},
  output: z.object({ members: z.array(MemberRecord) }),
  async run({ sql, workspace }) {
    return { members: z.array(MemberRecord).parse(await findMembers(sql, { workspaceId: workspace.id })) };
  },
});

export const updateMember = action({
  name: "updateMember",
  description: "Change your own name, or as an admin anyone's name or role. It holds from their next call.",
  input: { memberId: Id, name: Name.optional(), role: z.enum(ROLES).optional() },
  output: MemberResult,
  destructive: true,
  idempotent: true,
  async run(call, { memberId, ...changes }) {
    const before = await loadManaged(call, memberId);
    const member = { ...before, ...given(changes) };
    if (member.role !== before.role) {
      requireRank(call, member.role);
      await stepDown(call, before);
    }
    const { name, role } = member;
    await call.sql.updateTable("members").set({ name, role }).where("id", "=", memberId).execute();
    await refreshRights(call, memberId);
    return { member: MemberRecord.parse(member) };
  },
});

export const removeMember = action({
  name: "removeMember",
  description: "Leave, or as an admin remove someone. Their tokens and sessions end, and their tasks stay.",
  input: { memberId: Id },
  output: MemberResult,
  destructive: true,
  async run(call, { memberId }) {
    const { sql, workspace, now } = call;
    const member = await loadManaged(call, memberId);
    await stepDown(call, member);
    for (const session of await findLiveSessions(call, { memberId }))
      await changeSession(call, session, { revokedAt: now });
    await revokeTokens(sql, memberId);
    for (const { projectId, members } of await loadLimits(sql, workspace.id)) {
      const { [memberId]: _, ...others } = members;
      await saveLimit(call, projectId, others);
    }
    await sql.deleteFrom("task_shares").where("memberId", "=", memberId).execute();
    await sql.deleteFrom("members").where("id", "=", memberId).execute();
    // An account with no workspace would keep its login from being used again.
    if ((await findMembers(sql, { accountId: member.accountId })).length === 0)
      await sql.deleteFrom("accounts").where("id", "=", member.accountId).execute();
    await call.emit(null, { type: "configured", what: "member", id: memberId });
    return { member: MemberRecord.parse(member) };
  },
});

/** The caller themselves, or someone whom an admin does not stand below. */
async function loadManaged(call: Call, id: string): Promise<Member> {
  const member = await loadMember(call, id);
  if (id !== call.caller.id) requireRank(call, member.role === "owner" ? "owner" : "admin");
  return member;
}

/** A member's role is about to end, and with it the links that were made by or for them. */
async function stepDown({ sql, workspace }: ActionCall, { id, role }: Member): Promise<void> {
  if (role === "owner" && (await findMembers(sql, { workspaceId: workspace.id, role })).length === 1)
    throw new Refusal("not_allowed", "A workspace needs an owner. Make someone else one first.");
  await sql
    .deleteFrom("invitations")
    .where((eb) => eb.or([eb("createdBy", "=", id), eb("memberId", "=", id)]))
    .execute();
}
