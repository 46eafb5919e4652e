import type { AgentRequestParamsByMethod, ClientContext } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";

/** As ACP's schema has it, an optional part that cannot be read counts as left out. */
const optional = <Part extends z.ZodType>(part: Part) => part.optional().catch(undefined);

const listOf = <Item>(item: z.ZodType<Item>) =>
  z
    .array(z.unknown())
    .catch([])
    .transform((all): Item[] => all.flatMap((each) => item.safeParse(each).data ?? []));

const Value = z.object({ value: z.string() }).transform(({ value }) => value);
const Group = z.object({ options: listOf(Value) }).transform(({ options }) => options);

/** An option of any type but `select` is left out. */
const Choice = z.object({
  type: z.literal("select"),
  id: z.string(),
  category: optional(z.string()),
  currentValue: optional(z.string()),
  options: listOf(z.union([Value, Group])).transform((values) => values.flat()),
});
export type Choice = z.infer<typeof Choice>;

/** An agent need not give an option a category. */
export const choiceOf = (choices: readonly Choice[], category: string): Choice | undefined =>
  choices.find((each) => each.category === category) ?? choices.find(({ id }) => id === category);

const Offer = z.object({
  configOptions: listOf(Choice),
  modes: optional(
    z.object({ currentModeId: optional(z.string()), availableModes: listOf(z.object({ id: z.string() })) }),
  ),
});
export type Offer = z.infer<typeof Offer>;

const Capabilities = z.object({
  loadSession: optional(z.boolean()),
  mcpCapabilities: optional(z.object({ http: optional(z.boolean()) })),
  sessionCapabilities: optional(z.object({ resume: optional(z.object({})) })),
});
export type Capabilities = z.infer<typeof Capabilities>;

/** Small enough for any sum of them to be exact. */
const Count = z.int().min(0).max(1e15);

const Usage = z.object({
  totalTokens: Count,
  inputTokens: Count,
  outputTokens: Count,
  thoughtTokens: optional(Count),
  cachedReadTokens: optional(Count),
  cachedWriteTokens: optional(Count),
});
export type Usage = z.infer<typeof Usage>;

const REPLIES = {
  initialize: z.object({ protocolVersion: z.number(), agentCapabilities: Capabilities.catch({}) }),
  "session/new": Offer.extend({ sessionId: z.string() }),
  "session/load": Offer,
  "session/resume": Offer,
  "session/set_config_option": Offer,
  "session/prompt": z.object({ stopReason: z.string(), usage: optional(Usage) }),
};
type Replies = { [Method in keyof typeof REPLIES]: z.infer<(typeof REPLIES)[Method]> };

/** The SDK checks what an agent sends by itself, but not what it replies. */
export async function ask<Method extends keyof Replies>(
  peer: ClientContext,
  method: Method,
  params: AgentRequestParamsByMethod[Method],
): Promise<Replies[Method]> {
  const replies: { [Each in keyof Replies]: z.ZodType<Replies[Each]> } = REPLIES;
  const { data, error } = replies[method].safeParse((await peer.request(method, params)) ?? {});
  if (error) throw new Error(`The agent's reply to ${method} is not ACP's: ${z.prettifyError(error)}`);
  return data;
}
