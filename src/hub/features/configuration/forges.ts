import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { FORGE_SECRETS, Forge } from "../../../protocol/outside.ts";
import { Id } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { ownSecretOf } from "../forges/index.ts";
import { loadProject, ProjectRecord } from "../projects/index.ts";
import { tryAgain, tryOut } from "../pull-requests/index.ts";
import { findSecrets, removeSecret, saveSecret } from "../secrets/index.ts";
import { updateProject } from "./projects.ts";

const OWN_SECRETS: readonly string[] = Object.values(FORGE_SECRETS);

export const connectForge = action({
  name: "connectForge",
  description: "Give a project its forge, if Reeve can work there. Otherwise nothing is changed.",
  input: {
    projectId: Id,
    forge: Forge,
    credential: z
      .string()
      .min(1)
      .max(32_000)
      .optional()
      .describe("A token, or the App's private key. Left out, the project's secret."),
  },
  output: z.object({ project: ProjectRecord, login: z.string().describe("Who Reeve is there.") }),
  secretArguments: ["credential"],
  destructive: true,
  idempotent: true,
  async run(call, { projectId, forge, credential }) {
    const project = await loadProject(call, projectId);
    if (
      credential === undefined &&
      project.forge &&
      new URL(project.forge.url).origin !== new URL(forge.url).origin
    )
      throw invalid("credential", "The stored token is for another site. Give one for this.");
    return { project, login: "" };
  },
  async wait(call, { projectId, forge, credential }) {
    const { login, problem } = await tryOut(call, { id: projectId, forge, credential });
    if (login === null || problem !== null) throw invalid("forge", String(problem));
    return call.write(async (inside) => {
      if (credential !== undefined) await saveSecret(inside, projectId, ownSecretOf(forge), credential);
      const { project } = await updateProject.run(inside, { projectId, forge });
      await tryAgain(inside, projectId);
      return { project, login };
    });
  },
});

export const disconnectForge = action({
  name: "disconnectForge",
  description: "Have a project land in its own repository again, and forget Reeve's token for the forge.",
  input: { projectId: Id },
  output: z.object({ project: ProjectRecord }),
  destructive: true,
  idempotent: true,
  async run(call, { projectId }) {
    for (const { name } of await findSecrets(call, projectId)) {
      if (OWN_SECRETS.includes(name)) await removeSecret.run(call, { projectId, name });
    }
    return updateProject.run(call, { projectId, forge: null });
  },
});
