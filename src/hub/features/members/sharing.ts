import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { ACCESS_LEVELS } from "../../../protocol/members.ts";
import { matching } from "../../db/filters.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { isAdmin } from "../../gate/caller.ts";
import { Id } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { loadTask, statusOf, type Task } from "../board/index.ts";
import { loadMember } from "../rights/index.ts";
import { refreshSessions } from "../sessions/index.ts";
import { Grantee } from "./project-access.ts";

const Sharing = z.object({ taskId: z.string(), ownerId: z.string().nullable(), shares: z.array(Grantee) });
type Sharing = z.infer<typeof Sharing>;

export const getTaskSharing = read({
  name: "getTaskSharing",
  description: "Who owns a task, and with whom it is shared.",
  input: { taskId: Id },
  output: Sharing,
  run: async (call, { taskId }) => sharingOf(call, await loadTask(call, taskId)),
});

export const shareTask = action({
  name: "shareTask",
  description:
    "Let a member view or edit one task of a project that is closed to them. Null takes that back.",
  input: { taskId: Id, memberId: Id, access: z.enum(ACCESS_LEVELS).nullable() },
  output: Sharing,
  destructive: true,
  idempotent: true,
  async run(call, { taskId, memberId, access }) {
    const task = await loadOwned(call, taskId);
    await loadMember(call, memberId);
    const share = { workspaceId: call.workspace.id, taskId, memberId };
    await call.sql.deleteFrom("task_shares").where(matching(share)).execute();
    if (access)
      await call.sql
        .insertInto("task_shares")
        .values({ ...share, access })
        .execute();
    return announce(call, task);
  },
});

export const setTaskOwner = action({
  name: "setTaskOwner",
  description: "Hand a task to another member. Only its owner's sessions can make direct calls in it.",
  input: { taskId: Id, memberId: Id },
  output: Sharing,
  destructive: true,
  idempotent: true,
  async run(call, { taskId, memberId }) {
    const task = await loadOwned(call, taskId);
    const { id: ownerId } = await loadMember(call, memberId);
    await call.sql.updateTable("tasks").set({ ownerId }).where("seq", "=", task.seq).execute();
    await refreshSessions(call);
    return announce(call, { ...task, ownerId });
  },
});

async function loadOwned(call: Call, taskId: string): Promise<Task> {
  const task = await loadTask(call, taskId);
  if (task.ownerId !== call.caller.id && !isAdmin(call.caller))
    throw new Refusal("not_allowed", `${taskId} is not yours. Ask its owner or an admin.`);
  return task;
}

async function announce(call: ActionCall, task: Task): Promise<Sharing> {
  await call.emit(task.id, { type: "task.updated", status: statusOf(task.facts) });
  // Whoever has just lost sight of the task does not hear the event above.
  await call.emit(null, { type: "configured", what: "member", id: call.caller.id });
  return sharingOf(call, task);
}

async function sharingOf({ sql, workspace }: Call, { id: taskId, ownerId }: Task): Promise<Sharing> {
  const shares = await sql
    .selectFrom("task_shares")
    .select(["memberId", "access"])
    .where(matching({ workspaceId: workspace.id, taskId }))
    .orderBy("memberId")
    .execute();
  return { taskId, ownerId, shares };
}
