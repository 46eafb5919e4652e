import { z } from "zod";
import type { TranscriptEvent } from "../../../protocol/transcript.ts";

/** Claude Code adds kinds of block and message with most releases. Those not known here are skipped. */
const orNull = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().catch(null);

const Part = z.object({ type: z.string(), text: z.string().optional() });

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("thinking"), thinking: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    is_error: z.boolean().nullish(),
    content: z.union([z.string(), z.array(Part)]).default(""),
  }),
]);
type Block = z.infer<typeof Block>;

const Blocks = z.array(orNull(Block)).catch([]);
const Count = z.int().min(0).nullish();

export const ApiUsage = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_read_input_tokens: Count,
});
export type ApiUsage = z.infer<typeof ApiUsage>;

export const ModelUsage = z.record(
  z.string(),
  z.object({
    inputTokens: z.int(),
    outputTokens: z.int(),
    cacheReadInputTokens: z.int(),
    cacheCreationInputTokens: z.int(),
    costUSD: z.number(),
    contextWindow: z.number().optional(),
  }),
);
export type ModelUsage = z.infer<typeof ModelUsage>;

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().catch(""),
  errors: z.array(z.string()).catch([]),
  api_error: orNull(z.string()),
  api_error_status: orNull(z.number()),
  startup_failure_reason: orNull(z.string()),
  user_message_uuids: z.array(z.string()).catch([]),
  modelUsage: orNull(ModelUsage),
});
export type Result = z.infer<typeof Result>;

const Window = z.object({ utilization: z.number().optional(), resetsAt: z.number().nullish() });
const RateLimit = Window.extend({
  status: z.string(),
  unifiedWindows: z.record(z.string(), Window).catch({}),
});
export type RateLimit = z.infer<typeof RateLimit>;

export const Message = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("assistant"),
    message: z.object({ id: z.string(), content: Blocks, usage: ApiUsage.optional() }),
    error: orNull(z.string()),
  }),
  z.object({
    type: z.literal("user"),
    message: z.object({ content: Blocks }),
    uuid: z.string().optional(),
    isReplay: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("stream_event"),
    event: z.object({
      message: z.object({ id: z.string() }).optional(),
      usage: ApiUsage.optional(),
    }),
    parent_tool_use_id: orNull(z.string()),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    retry_delay_ms: z.number(),
    error_status: orNull(z.number()),
  }),
  z.object({ type: z.literal("rate_limit_event"), rate_limit_info: RateLimit }),
  z.object({
    type: z.literal("control_request"),
    request_id: z.string(),
    request: z.object({ subtype: z.string() }),
  }),
  z.object({
    type: z.literal("control_response"),
    response: z.object({ request_id: z.string(), response: z.unknown().optional() }),
  }),
  Result,
]);
export type Message = z.infer<typeof Message>;

export function eventsOf(block: Block | null): TranscriptEvent[] {
  switch (block?.type) {
    case "text":
      return [{ type: "text", text: block.text }];
    case "thinking":
      return block.thinking ? [{ type: "thinking", text: block.thinking }] : [];
    case "tool_use":
      return [{ type: "tool_call", id: block.id, name: block.name, text: JSON.stringify(block.input) }];
    case "tool_result": {
      const { content } = block;
      const text =
        typeof content === "string"
          ? content
          : content.map((part) => part.text ?? `[${part.type}]`).join("\n");
      return [{ type: "tool_result", id: block.tool_use_id, isError: block.is_error ?? false, text }];
    }
    default:
      return [];
  }
}
