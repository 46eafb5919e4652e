import { z } from "zod";
import { ACCESS_LEVELS } from "../../../protocol/members.ts";
import type { ActionCall } from "../../gate/call.ts";
import { Id } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { loadProject } from "../projects/index.ts";
import { type Limit, loadLimits, loadMember } from "../rights/index.ts";
import { refreshRights } from "./records.ts";

export const Grantee = z.strictObject({ memberId: Id, access: z.enum(ACCESS_LEVELS) });

const ProjectAccess = z.object({ projectId: z.string(), members: z.array(Grantee).nullable() });

export const setProjectAccess = action({
  name: "setProjectAccess",
  description: "Limit a project to these members, beside the admins. Null opens it to all again.",
  input: { projectId: Id, members: z.array(Grantee).max(1000).nullable() },
  output: ProjectAccess,
  destructive: true,
  idempotent: true,
  async run(call, { projectId, members }) {
    await loadProject(call, projectId);
    for (const { memberId } of members ?? []) await loadMember(call, memberId);
    const byId = members && Object.fromEntries(members.map(({ memberId, access }) => [memberId, access]));
    await saveLimit(call, projectId, byId);
    await refreshRights(call, projectId);
    return { projectId, members: byId && granteesOf(byId) };
  },
});

export const listProjectAccess = read({
  name: "listProjectAccess",
  description: "The projects that are limited, and to whom.",
  input: {},
  output: z.object({ limited: z.array(ProjectAccess) }),
  async run({ sql, workspace }) {
    const limits = await loadLimits(sql, workspace.id);
    return { limited: limits.map(({ projectId, members }) => ({ projectId, members: granteesOf(members) })) };
  },
});

export async function saveLimit(
  { sql, workspace }: ActionCall,
  projectId: string,
  members: Limit["members"] | null,
): Promise<void> {
  await sql.deleteFrom("limited_projects").where("projectId", "=", projectId).execute();
  if (members === null) return;
  await sql
    .insertInto("limited_projects")
    .values({ workspaceId: workspace.id, projectId, members: JSON.stringify(members) })
    .execute();
}

const granteesOf = (members: Limit["members"]): z.infer<typeof Grantee>[] =>
  Object.entries(members).map(([memberId, access]) => ({ memberId, access }));
