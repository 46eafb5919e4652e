import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { MIN_SECRET_CHARS } from "../../../protocol/mask.ts";
import { objectionTo } from "../../../protocol/variables.ts";
import { Id } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { loadProject } from "../projects/index.ts";
import { deleteSecret, describeSecrets, findSecrets, saveSecret, secretRecordOf } from "./records.ts";

const MAX_SECRETS = 100;

const SecretName = z.string().min(1).max(200).describe("A variable's name, such as GH_TOKEN.");

const SecretRecord = z.object({
  projectId: z.string(),
  name: z.string(),
  updatedAt: z.number(),
  warning: z
    .string()
    .nullable()
    .describe(`Says so if it is under ${MIN_SECRET_CHARS} characters, and not masked.`),
});

export const setSecret = action({
  name: "setSecret",
  description:
    "Give a project's agents, commands and MCP servers an environment variable. No operation returns its value.",
  input: { projectId: Id, name: SecretName, value: z.string().min(1).max(32_000) },
  output: z.object({ secret: SecretRecord }),
  secretArguments: ["value"],
  destructive: true,
  idempotent: true,
  async run(call, { projectId, name, value }) {
    await loadProject(call, projectId);
    const objection = objectionTo(name);
    if (objection) throw new Refusal("invalid_argument", objection);
    const others = (await findSecrets(call, projectId)).filter((each) => each.name !== name);
    if (others.length >= MAX_SECRETS)
      throw new Refusal("not_allowed", `A project has at most ${MAX_SECRETS} secrets. Remove one first.`);
    await saveSecret(call, projectId, name, value);
    return { secret: secretRecordOf({ projectId, name, updatedAt: call.now }, value) };
  },
});

export const listSecrets = read({
  name: "listSecrets",
  description: "The names of a project's secrets, or of every project's.",
  input: { projectId: Id.optional() },
  output: z.object({ secrets: z.array(SecretRecord) }),
  async run(call, { projectId }) {
    if (projectId !== undefined) await loadProject(call, projectId);
    return { secrets: await describeSecrets(call, projectId) };
  },
});

export const removeSecret = action({
  name: "removeSecret",
  description: "Take a secret from a project. Turns that are running keep it until they end.",
  input: { projectId: Id, name: SecretName },
  output: z.object({ removed: z.boolean() }),
  destructive: true,
  async run(call, { projectId, name }) {
    const project = await loadProject(call, projectId);
    if (!(await deleteSecret(call, projectId, name)))
      throw new Refusal("not_found", `${project.name} has no such secret. \`reeve secret list\` names them.`);
    return { removed: true };
  },
});
