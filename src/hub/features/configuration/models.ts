import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { Refusal } from "../../../protocol/errors.ts";
import { ENDPOINT_DEFAULTS, ModelName } from "../../../protocol/models.ts";
import type { Call } from "../../gate/call.ts";
import { given } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { type Agent, loadRoster } from "../agents/index.ts";
import {
  ApiKey,
  deleteModel,
  loadModels,
  MODEL_SETTINGS,
  ModelConfig,
  ModelRecord,
  requireModel,
  saveModel,
} from "../models/index.ts";
import { retryHeldBy } from "./agents.ts";

const ModelResult = z.object({ model: ModelRecord });
const optional = { ...ModelConfig.partial().shape, apiKey: ApiKey.optional() };

const agentsOn = async (call: Call, name: string): Promise<Agent[]> =>
  (await loadRoster(call)).filter(({ runner, model }) => runner === "builtin" && model === name);

export const createModel = action({
  name: "createModel",
  description: "Add a model, for built-in agents, for reviewing tool calls or for describing images.",
  input: { ...optional, ...ModelConfig.pick({ name: true, provider: true, model: true }).shape },
  output: ModelResult,
  secretArguments: ["apiKey"],
  async run(call, { name, provider, model, apiKey, ...rest }) {
    if ((await loadModels(call)).some((each) => each.name === name))
      throw invalid(
        "name",
        `There is already a model named "${name}". Change that one, or choose another name.`,
      );
    const config = { name, provider, model, ...ENDPOINT_DEFAULTS[provider], ...given(rest) };
    return { model: await saveModel(call, config, apiKey) };
  },
});

export const updateModel = action({
  name: "updateModel",
  description: "Change the model with this `name`. A stored key does not follow it to another host.",
  input: { ...optional, name: ModelName },
  output: ModelResult,
  secretArguments: ["apiKey"],
  destructive: true,
  idempotent: true,
  async run(call, { name, apiKey, ...changes }) {
    const { hasKey: _hasKey, ...before } = await requireModel(call, name);
    const model = await saveModel(call, { ...before, ...given(changes) }, apiKey);
    for (const agent of await agentsOn(call, name)) await retryHeldBy(call, agent);
    return { model };
  },
});

export const removeModel = action({
  name: "removeModel",
  description: "Remove a model that nothing uses, and its key.",
  input: { name: ModelName },
  output: z.object({ removed: z.literal(true) }),
  destructive: true,
  async run(call, { name }) {
    await requireModel(call, name);
    // A retired agent may still have a run to finish.
    const users = [
      ...(await agentsOn(call, name)).map((agent) => `the agent "${agent.name}"`),
      ...MODEL_SETTINGS.filter((key) => call.workspace.settings[key] === name).map(
        (key) => `the setting ${key}`,
      ),
    ];
    if (users.length > 0) {
      const by = new Intl.ListFormat("en").format(users);
      throw new Refusal("not_allowed", `The model "${name}" is in use by ${by}. Choose another there first.`);
    }
    await deleteModel(call, name);
    return { removed: true as const };
  },
});

export const listModels = read({
  name: "listModels",
  description: "The models, oldest first, and which of them review tool calls and describe images.",
  input: {},
  output: z.object({
    models: z.array(ModelRecord),
    reviewModel: z.string().nullable(),
    imageModel: z.string().nullable(),
  }),
  async run(call) {
    const { reviewModel, imageModel } = call.workspace.settings;
    return { models: await loadModels(call), reviewModel, imageModel };
  },
});
