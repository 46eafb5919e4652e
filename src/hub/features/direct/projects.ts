import { z } from "zod";
import type { Call } from "../../gate/call.ts";
import { memberOf, projectsBarredTo } from "../../gate/caller.ts";
import { given, Id } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { loadProject, loadProjects, type Project, ProjectConfig, saveProject } from "../projects/index.ts";

const ProjectRow = z.object({
  id: z.string(),
  name: z.string(),
  instructions: z.string(),
  access: z.enum(["view", "edit"]).describe("Direct calls take edit."),
});

function rowOf({ caller }: Call, { id, name, instructions }: Project): z.infer<typeof ProjectRow> {
  const onlyViews = memberOf(caller)?.role === "viewer" || projectsBarredTo(caller, "edit").includes(id);
  return { id, name, instructions, access: onlyViews ? "view" : "edit" };
}

export const reeveListProjects = read({
  name: "reeve_list_projects",
  description: "The projects that your person can see, with their access to each.",
  scopes: ["projects:read"],
  input: {},
  output: z.object({ projects: z.array(ProjectRow) }),
  async run(call) {
    const hidden = projectsBarredTo(call.caller, "view");
    const projects = (await loadProjects(call)).filter(({ id }) => !hidden.includes(id));
    return { projects: projects.map((project) => rowOf(call, project)) };
  },
});

export const reeveUpdateProject = action({
  name: "reeve_update_project",
  description: "Rename a project, or replace the instructions that its agents are given.",
  scopes: ["projects:write"],
  input: { projectId: Id, ...ProjectConfig.pick({ name: true, instructions: true }).partial().shape },
  output: z.object({ project: ProjectRow }),
  destructive: true,
  idempotent: true,
  async run(call, { projectId, ...changes }) {
    const project = { ...(await loadProject(call, projectId)), ...given(changes) };
    await saveProject(call, project);
    return { project: rowOf(call, project) };
  },
});
