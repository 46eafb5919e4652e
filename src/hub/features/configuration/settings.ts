import { z } from "zod";
import { Settings } from "../../../protocol/settings.ts";
import { given } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { requireWorking } from "../agents/index.ts";
import { applyBudgets } from "../dispatch/index.ts";
import { MODEL_SETTINGS, requireModel } from "../models/index.ts";
import { reconsider } from "../pipeline/index.ts";
import { changeSettings } from "../workspaces/index.ts";

export const updateSettings = action({
  name: "updateSettings",
  description: "Change any of the workspace's settings. Null takes a limit away.",
  input: Settings.partial().shape,
  output: z.object({ settings: Settings }),
  destructive: true,
  idempotent: true,
  async run(call, changes) {
    const keeper = changes.checkpointAgent && (await requireWorking(call, changes.checkpointAgent)).name;
    for (const name of MODEL_SETTINGS.map((key) => changes[key])) if (name) await requireModel(call, name);
    const settings = await changeSettings(call, given({ ...changes, checkpointAgent: keeper }));
    await applyBudgets(call);
    // CI simulations may have been asked for meanwhile.
    if (changes.paused === false) await reconsider(call, { stage: ["asking"] });
    return { settings };
  },
});
