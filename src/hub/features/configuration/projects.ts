import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { repositoryPage } from "../../../protocol/outside.ts";
import { given, Id } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { applyBudgets } from "../dispatch/index.ts";
import { checkAnew, clearRedTarget, reconsider } from "../pipeline/index.ts";
import { loadProject, type Project, ProjectConfig, ProjectRecord, saveProject } from "../projects/index.ts";
import { forgetPullRequests } from "../pull-requests/index.ts";

export const updateProject = action({
  name: "updateProject",
  description: "Change a project. Tasks that wait for what you change go on by themselves.",
  input: { projectId: Id, ...ProjectConfig.partial().shape },
  output: z.object({ project: ProjectRecord }),
  destructive: true,
  idempotent: true,
  async run(call, { projectId, ...changes }) {
    const before = await loadProject(call, projectId);
    const stillAdvisory = before.advisoryChecks.filter((command) =>
      (changes.checks ?? before.checks).includes(command),
    );
    const project = { ...before, advisoryChecks: stillAdvisory, ...given(changes) };
    await saveProject(call, project);

    const changed = (...keys: (keyof Project)[]): boolean =>
      keys.some((key) => !isDeepStrictEqual(before[key], project[key]));
    const setUpAnew = changed("repo", "setup", "copyFiles");
    if (setUpAnew) await checkAnew(call, projectId);
    if (setUpAnew || changed("checks", "advisoryChecks", "checkTimeoutSeconds"))
      await clearRedTarget(call, projectId);
    const [left, joined] = [before, project].map(({ forge }) => forge && repositoryPage(forge.url));
    if (left !== joined) await forgetPullRequests(call, projectId);
    if (changed("merge")) await reconsider(call, { stage: ["asking", "batched"], projectId });
    if (changed("budgets")) await applyBudgets(call);
    return { project };
  },
});
