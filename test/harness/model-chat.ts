import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Dialect, halves, inSeconds, Text } from "./model-dialect.ts";
import type { Entry } from "./model-script.ts";

const Functions = z.array(z.object({ function: z.object({ name: z.string() }) })).default([]);
const Message = z.object({ role: z.string(), content: Text.catch(""), tool_calls: Functions });
const Request = z.object({ model: z.string(), tools: Functions, messages: z.array(Message) });

/** OpenAI's Chat Completions, which Ollama, llama.cpp, vLLM and OpenRouter speak too. */
export const chat: Dialect = {
  read(body) {
    const { model, tools, messages } = Request.parse(body);
    return { model, tools: tools.map((tool) => tool.function.name), entries: messages.flatMap(entriesOf) };
  },

  reply({ text, calls, tokens, tooLong, signature, model }) {
    const head = {
      id: `chatcmpl-${randomUUID()}`,
      object: "chat.completion.chunk",
      created: inSeconds(Date.now()),
      model,
    };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const signed = signature && { extra_content: { google: { thought_signature: signature } } };
    const usage = {
      prompt_tokens: tokens.input + tokens.cacheRead,
      prompt_tokens_details: { cached_tokens: tokens.cacheRead },
      completion_tokens: tokens.output,
    };
    return [
      [
        chunk({ role: "assistant" }),
        ...(text === null ? [] : halves(text).map((content) => chunk({ content }))),
        ...calls.flatMap(({ name, input }, index) => [
          chunk({
            tool_calls: [
              { index, id: `call_${index}`, type: "function", function: { name, arguments: "" }, ...signed },
            ],
          }),
          ...halves(input).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
        ]),
      ],
      [
        chunk({}, tooLong ? "length" : calls.length > 0 ? "tool_calls" : "stop"),
        { ...head, choices: [], usage },
        "[DONE]",
      ],
    ];
  },

  error: ({ status, contextFull }) => ({
    error: {
      message: contextFull
        ? "This model's maximum context length is 32768 tokens."
        : `The mock model answered ${status}.`,
    },
  }),
};

function entriesOf({ role, content, tool_calls }: z.infer<typeof Message>): Entry[] {
  if (role === "tool") return [{ kind: "result", text: content }];
  return [
    ...(content && (role === "user" || role === "assistant") ? [{ kind: role, text: content } as const] : []),
    ...tool_calls.map((call) => ({ kind: "call" as const, text: call.function.name })),
  ];
}
