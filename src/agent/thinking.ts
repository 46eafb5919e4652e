import { createHash } from "node:crypto";
import type { ModelMessage } from "ai";
import type { Agent } from "./agent.ts";

/**
 * Anthropic signs a model's thinking together with the system prompt and the tools, and refuses the whole
 * conversation once either differs. Both can between turns: another catalog, folder or AGENTS.md.
 */
export function dropStaleThinking({ session, system, tools }: Agent): void {
  const preamble = createHash("sha256")
    .update(JSON.stringify([system, tools]))
    .digest("hex");
  if (session.preamble === preamble) return;
  session.preamble = preamble;
  session.messages = session.messages.flatMap(withoutSignedThinking);
  session.counted = null;
}

function withoutSignedThinking(message: ModelMessage): ModelMessage[] {
  if (message.role !== "assistant" || typeof message.content === "string") return [message];
  const content = message.content.filter(
    (part) => !(part.type === "reasoning" && part.providerOptions?.anthropic),
  );
  return content.length > 0 ? [{ ...message, content }] : [];
}
