import type { ClientContext } from "@agentclientprotocol/sdk/unstable";
import type { Session } from "./opening.ts";
import { choiceOf } from "./replies.ts";

/** What agents call the mode in which they ask first. One named "ask" only answers questions. */
const ASKING_MODES = ["default", "approve"];

/** An agent's own default, or the person's settings, may have it start in a mode in which it approves itself. */
export async function makeItAsk(peer: ClientContext, session: Session): Promise<void> {
  const { sessionId, configOptions, modes } = session;
  const choice = choiceOf(configOptions, "mode");
  if (choice) {
    const value = choice.options.find((each) => ASKING_MODES.includes(each));
    if (value !== undefined && value !== choice.currentValue)
      await peer.request("session/set_config_option", { sessionId, configId: choice.id, value });
    return;
  }
  const modeId = modes?.availableModes.find(({ id }) => ASKING_MODES.includes(id))?.id;
  if (modeId !== undefined && modeId !== modes?.currentModeId)
    await peer.request("session/set_mode", { sessionId, modeId });
}
