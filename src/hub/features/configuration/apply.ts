import { z } from "zod";
import { invalid, parseArguments } from "../../../protocol/arguments.ts";
import { Refusal } from "../../../protocol/errors.ts";
import type { ActionCall } from "../../gate/call.ts";
import { action, read } from "../../gate/operation.ts";
import { rehearse } from "../../gate/rehearse.ts";
import { type Agent, AgentEnv, loadAgentEnv, loadRoster } from "../agents/index.ts";
import { createProject, loadProjects } from "../projects/index.ts";
import { findSecrets, openSecrets, setSecret } from "../secrets/index.ts";
import { createAgent, updateAgent } from "./agents.ts";
import { applyModel } from "./apply-model.ts";
import { applyRouting } from "./apply-routing.ts";
import { Change, differences } from "./changes.ts";
import {
  type AgentEntry,
  Configuration,
  ConfigurationFile,
  loadConfiguration,
  type ProjectEntry,
} from "./file.ts";
import { updateProject } from "./projects.ts";
import { updateSettings } from "./settings.ts";

const Application = z.strictObject({
  configuration: ConfigurationFile,
  env: AgentEnv.default({}).describe("Values for the variables that projects, agents and models name."),
  replaceEnv: z.boolean().default(false).describe("Let `env` replace values that are stored."),
});
type Application = z.output<typeof Application>;

const Applied = z.object({
  changes: z.array(Change),
  keptEnv: z
    .array(z.object({ agent: z.string().describe("Or the project or model."), name: z.string() }))
    .describe("Variables that keep a stored value other than the one in `env`."),
});
type Applied = z.infer<typeof Applied>;

export const getConfiguration = read({
  name: "getConfiguration",
  description:
    "Settings, projects, models, agents and routing rules, as applyConfiguration takes them. Secrets are only named.",
  input: {},
  output: z.object({ configuration: Configuration }),
  run: async (call) => ({ configuration: await loadConfiguration(call) }),
});

export const applyConfiguration = action({
  name: "applyConfiguration",
  description:
    "Change settings and routing rules, and make or change projects, models and agents by name, all or none.",
  input: Application.shape,
  output: Applied,
  secretArguments: ["env"],
  destructive: true,
  idempotent: true,
  run: apply,
});

export const previewConfiguration = read({
  name: "previewConfiguration",
  description: "What applyConfiguration would answer. Nothing is changed.",
  input: Application.shape,
  output: Applied,
  run: (call, args) => rehearse(call, (inside) => apply(inside, args)),
});

async function apply(call: ActionCall, application: Application): Promise<Applied> {
  const { settings = {}, projects = [], models = [], agents = [], routing } = application.configuration;
  const changes: Change[] = [];
  const keptEnv: Applied["keptEnv"] = [];

  await forEachOf("projects", projects, async (entry) => {
    const { change, kept } = await applyProject(call, entry, application);
    changes.push(change);
    keptEnv.push(...kept.map((name) => ({ agent: entry.name, name })));
  });

  await forEachOf("models", models, async (entry) => {
    const { change, kept } = await applyModel(call, entry, application);
    changes.push(change);
    keptEnv.push(...kept.map((name) => ({ agent: entry.name, name })));
  });

  // All are on the roster before any gets its fallback, which may be further down.
  const before = await loadRoster(call);
  await forEachOf("agents", agents, async ({ env, fallback, ...config }) => {
    if (before.some(({ name }) => name === config.name)) return;
    await createAgent.run(call, parseArguments(z.strictObject(createAgent.input), config));
  });
  await forEachOf("agents", agents, async (entry) => {
    const current = before.find(({ name }) => name === entry.name);
    const { change, kept } = await applyAgent(call, entry, current, application);
    changes.push(change);
    keptEnv.push(...kept.map((name) => ({ agent: entry.name, name })));
  });

  if (routing) changes.push(await applyRouting(call, routing));

  // Only those that differ are stored, so that the rest go on following Reeve's defaults.
  const fields = differences(call.workspace.settings, settings);
  if (fields.length > 0)
    await updateSettings.run(call, Object.fromEntries(fields.map(({ key, to }) => [key, to])));
  changes.unshift({ what: "settings", name: null, isNew: false, fields });

  return { changes: changes.filter((change) => change.fields.length > 0), keptEnv };
}

async function applyProject(
  call: ActionCall,
  { secrets: names = [], ...entry }: ProjectEntry,
  application: Application,
): Promise<{ change: Change; kept: string[] }> {
  const current = (await loadProjects(call)).find(({ name }) => name === entry.name);
  const fields = differences(current, entry);
  const { id: projectId } =
    current ??
    (await createProject.run(call, parseArguments(z.strictObject(createProject.input), entry))).project;
  if (current && fields.length > 0) await updateProject.run(call, { ...entry, projectId });

  const storedNames = (await findSecrets(call, projectId)).map(({ name }) => name);
  const { taken, kept } = await sortValues(
    "secrets",
    names,
    storedNames,
    () => openSecrets(call, projectId),
    application,
  );
  for (const [name, value] of taken) {
    await setSecret.run(call, { projectId, name, value });
    fields.push({ key: `secrets.${name}` });
  }
  return { change: { what: "project", name: entry.name, isNew: !current, fields }, kept };
}

async function applyAgent(
  call: ActionCall,
  { env: names = [], ...config }: AgentEntry,
  current: Agent | undefined,
  application: Application,
): Promise<{ change: Change; kept: string[] }> {
  const loadStored = async (): Promise<Record<string, string>> =>
    current ? loadAgentEnv(call, current.id) : {};
  const { taken, kept } = await sortValues("env", names, current?.envNames ?? [], loadStored, application);
  const fields = [...differences(current, config), ...taken.map(([name]) => ({ key: `env.${name}` }))];
  const env = taken.length > 0 ? { ...(await loadStored()), ...Object.fromEntries(taken) } : undefined;
  if (fields.length > 0) await updateAgent.run(call, { ...config, env });
  return { change: { what: "agent", name: config.name, isNew: !current, fields }, kept };
}

/** Of the variables that an entry names: which values to take, and which stored ones stay though they differ. */
async function sortValues(
  key: "env" | "secrets",
  names: readonly string[],
  storedNames: readonly string[],
  loadStored: () => Promise<Record<string, string>>,
  { env: offered, replaceEnv }: Application,
): Promise<{ taken: [string, string][]; kept: string[] }> {
  const missing = names.findIndex((name) => !storedNames.includes(name) && !Object.hasOwn(offered, name));
  if (missing >= 0) {
    throw invalid(
      `${key}[${missing}]`,
      `${names[missing]} has no value yet. Set it in the environment of \`reeve apply\`.`,
    );
  }
  const values = Object.entries(offered).filter(([name]) => names.includes(name));
  const stored = values.length > 0 ? await loadStored() : {};
  const differing = values.filter(([name, value]) => stored[name] !== value);
  const taken = differing.filter(([name]) => replaceEnv || !storedNames.includes(name));
  return { taken, kept: differing.filter((each) => !taken.includes(each)).map(([name]) => name) };
}

/** Goes through a section, and has any refusal name the entry that caused it. */
async function forEachOf<Entry extends { name: string }>(
  section: keyof ConfigurationFile,
  entries: readonly Entry[],
  work: (entry: Entry) => Promise<void>,
): Promise<void> {
  for (const [index, entry] of entries.entries()) {
    try {
      if (entries.findIndex(({ name }) => name === entry.name) < index) {
        throw invalid("name", `"${entry.name}" is among the ${section} twice. Join the two, or rename one.`);
      }
      await work(entry);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { argument } = error.body;
      const entryName = `configuration.${section}[${index}]`;
      throw Refusal.from({ ...error.body, argument: argument ? `${entryName}.${argument}` : entryName });
    }
  }
}
