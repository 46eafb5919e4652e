import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Dialect, halves, inSeconds, Text } from "./model-dialect.ts";
import type { Entry } from "./model-script.ts";

const Block = z.object({
  type: z.string(),
  text: z.string().default(""),
  name: z.string().default(""),
  content: Text.default(""),
});

const Request = z.object({
  model: z.string(),
  tools: z.array(z.object({ name: z.string() })).default([]),
  messages: z.array(
    z.object({
      role: z.string(),
      content: z.union([
        z.string().transform((text) => [Block.parse({ type: "text", text })]),
        z.array(Block),
      ]),
    }),
  ),
});

const ERRORS: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropic: Dialect = {
  read(body) {
    const { model, tools, messages } = Request.parse(body);
    const entries = messages.flatMap(({ role, content }) => content.flatMap((block) => entryOf(role, block)));
    return { model, tools: tools.map(({ name }) => name), entries };
  },

  reply({ text, calls, tokens, tooLong, signature, model }) {
    const usage = { input_tokens: tokens.input, cache_read_input_tokens: tokens.cacheRead, output_tokens: 1 };
    const message = {
      id: `msg_${randomUUID()}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      usage,
    };
    const blocks = [
      ...(signature
        ? [{ block: { type: "thinking", thinking: "" }, deltas: [{ type: "signature_delta", signature }] }]
        : []),
      ...(text === null
        ? []
        : [
            {
              block: { type: "text", text: "" },
              deltas: halves(text).map((text) => ({ type: "text_delta", text })),
            },
          ]),
      ...calls.map(({ name, input }) => ({
        block: { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} },
        deltas: halves(input).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      })),
    ];
    const content = blocks.flatMap(({ block, deltas }, index) => [
      { type: "content_block_start", index, content_block: block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]);
    const stop_reason = tooLong ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    return [
      [{ type: "message_start", message }, ...content],
      [
        { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: tokens.output } },
        { type: "message_stop" },
      ],
    ];
  },

  error: ({ status, contextFull, message = `The mock model answered ${status}.` }) => ({
    type: "error",
    error: {
      type: ERRORS[status] ?? "api_error",
      message: contextFull ? "prompt is too long: 210000 tokens > 200000 maximum" : message,
    },
  }),

  headers({ allowance, resetAt }) {
    const reset = resetAt ?? allowance?.resetAt;
    if (reset === undefined) return {};
    return {
      "anthropic-ratelimit-unified-status": allowance ? "allowed" : "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": String(inSeconds(reset)),
      "anthropic-ratelimit-unified-5h-reset": String(inSeconds(reset)),
      "anthropic-ratelimit-unified-5h-utilization": String((allowance?.usedPercent ?? 100) / 100),
    };
  },
};

function entryOf(role: string, block: z.infer<typeof Block>): Entry[] {
  if (block.type === "tool_use") return [{ kind: "call", text: block.name }];
  if (block.type === "tool_result") return [{ kind: "result", text: block.content }];
  // Claude Code's own asides are not the user's words.
  if (block.type !== "text" || role === "system" || block.text.startsWith("<system-reminder>")) return [];
  return [{ kind: role === "user" ? "user" : "assistant", text: block.text }];
}
