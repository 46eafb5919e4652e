import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Dialect, halves, inSeconds, type Reply, Text } from "./model-dialect.ts";
import type { Entry } from "./model-script.ts";

const Named = z.object({ name: z.string().default("") });
const Tools = z.array(Named.extend({ tools: z.array(Named).optional() })).default([]);

const Item = z.object({
  type: z.string().default("message"),
  role: z.string().optional(),
  name: z.string().default(""),
  content: Text.catch(""),
  output: Text.catch(""),
  tools: Tools,
});

const Request = z.object({ model: z.string(), tools: Tools, input: z.array(Item) });

export const openai: Dialect = {
  read(body) {
    const { model, tools, input } = Request.parse(body);
    const names = [...tools, ...input.flatMap((item) => item.tools)].flatMap(
      ({ name, tools: inside }) => inside?.map((tool) => `${name}__${tool.name}`) ?? [name],
    );
    return { model, tools: names, entries: input.flatMap(entryOf) };
  },

  reply({ text, calls, tokens, tooLong, model }) {
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: tokens.input + tokens.cacheRead,
      input_tokens_details: { cached_tokens: tokens.cacheRead },
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.cacheRead + tokens.output,
    };
    const items = [...(text === null ? [] : [messageEvents(text)]), ...calls.map(callEvents)];
    const closing = tooLong
      ? {
          type: "response.incomplete",
          response: { id, usage, incomplete_details: { reason: "max_output_tokens" } },
        }
      : { type: "response.completed", response: { id, usage } };
    return [
      [
        { type: "response.created", response: { id, model, created_at: inSeconds(Date.now()) } },
        ...items.flatMap((events, output_index) => events.map((event) => ({ ...event, output_index }))),
      ],
      [closing],
    ];
  },

  error: ({ status, resetAt, contextFull, code, message = `The mock model answered ${status}.` }) => ({
    error: {
      message: contextFull ? "Your input exceeds the context window of this model." : message,
      code,
      ...(contextFull && { code: "context_length_exceeded" }),
      ...(resetAt && { type: "usage_limit_reached", resets_at: inSeconds(resetAt) }),
    },
  }),

  headers({ allowance, resetAt }) {
    const reset = resetAt ?? allowance?.resetAt;
    if (reset === undefined) return {};
    return {
      "x-codex-primary-used-percent": String(allowance?.usedPercent ?? 100),
      "x-codex-primary-window-minutes": "300",
      "x-codex-primary-reset-at": String(inSeconds(reset)),
    };
  },
};

function entryOf({ type, role, name, content, output }: z.infer<typeof Item>): Entry[] {
  if (type.endsWith("_call")) return [{ kind: "call", text: name }];
  if (type.endsWith("_call_output")) return [{ kind: "result", text: output }];
  if (type !== "message" || !content || content.startsWith("<environment_context>")) return [];
  return role === "user" || role === "assistant" ? [{ kind: role, text: content }] : [];
}

function messageEvents(text: string): object[] {
  const item = { type: "message", role: "assistant", id: `msg_${randomUUID()}` };
  return [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    ...halves(text).map((delta) => ({
      type: "response.output_text.delta",
      item_id: item.id,
      content_index: 0,
      delta,
    })),
    { type: "response.output_item.done", item: { ...item, content: [{ type: "output_text", text }] } },
  ];
}

function callEvents({ input, ...named }: Reply["calls"][number]): object[] {
  const call = { ...named, id: `fc_${randomUUID()}`, call_id: `call_${randomUUID()}` };
  if (named.name === "apply_patch") {
    return [{ type: "response.output_item.done", item: { ...call, type: "custom_tool_call", input } }];
  }
  const item = { ...call, type: "function_call" };
  return [
    { type: "response.output_item.added", item: { ...item, arguments: "" } },
    ...halves(input).map((delta) => ({
      type: "response.function_call_arguments.delta",
      item_id: item.id,
      delta,
    })),
    { type: "response.output_item.done", item: { ...item, arguments: input, status: "completed" } },
  ];
}
