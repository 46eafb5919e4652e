import { type AssistantModelMessage, jsonSchema, type ModelMessage, streamText, type ToolSet } from "ai";
import { isRecord } from "../protocol/http.ts";
import type { ToolDescription } from "../protocol/json-schema.ts";
import type { Tokens } from "../protocol/outcome.ts";
import type { ToolUse } from "../protocol/permission.ts";
import { failureOf, ModelFailure } from "./failure.ts";
import { languageModelOf, type Model } from "./provider.ts";
import { optionsFor, withCacheMarks } from "./request-options.ts";

// The SDK would otherwise print what a provider ignores, into a terminal or an MCP server's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface ModelRequest {
  system: string;
  messages: readonly ModelMessage[];
  tools?: readonly Omit<ToolDescription, "annotations">[];
  effort?: string | null;
  /** Names a conversation whose next request will start as this one does. */
  cacheKey?: string;
  signal: AbortSignal;
  /** Called for each piece as it streams in. `other` is a sign of life with nothing to show. */
  onPiece?(kind: "text" | "thinking" | "other", text: string): void;
}

export interface ModelCall extends ToolUse {
  /** What the model sent, where that was no JSON object. `input` is then empty. */
  malformed?: string;
}

export interface ModelReply {
  /** To be sent back as it is: providers sign parts of it. Undefined if the model said nothing. */
  message: AssistantModelMessage | undefined;
  text: string;
  thinking: string;
  calls: ModelCall[];
  /** It ran into the limit on output. */
  isCut: boolean;
  tokens: Tokens;
}

/** One request, tried once. It fails with a `ModelFailure`, or with the signal's reason. */
export async function requestReply(model: Model, request: ModelRequest): Promise<ModelReply> {
  try {
    return await stream(model, request);
  } catch (error) {
    request.signal.throwIfAborted();
    throw failureOf(error, model);
  }
}

async function stream(model: Model, request: ModelRequest): Promise<ModelReply> {
  const { tools = [], signal, onPiece } = request;
  const result = streamText({
    model: await languageModelOf(model),
    ...withCacheMarks(request),
    tools: toolSetOf(tools),
    providerOptions: optionsFor(request),
    maxOutputTokens: model.maxOutputTokens ?? undefined,
    abortSignal: signal,
    maxRetries: 0,
    onError() {},
  });
  for await (const part of result.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") onPiece?.("text", part.text);
    else if (part.type === "reasoning-delta") onPiece?.("thinking", part.text);
    else onPiece?.("other", "");
  }
  signal.throwIfAborted();

  const [step] = await result.steps;
  const hasNoEnd = step?.finishReason === "other" && step.rawFinishReason === undefined;
  if (!step || hasNoEnd || step.finishReason === "error") {
    throw new ModelFailure("passing", `The reply of the model ${model.name} was cut short.`);
  }
  if (step.finishReason === "content-filter") {
    throw new ModelFailure(
      "refused",
      `The model ${model.name} declined to answer (${step.rawFinishReason}).`,
    );
  }
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = step.usage;
  const cacheReadTokens = inputTokenDetails.cacheReadTokens ?? 0;
  return {
    message: sendable(step.response.messages.find((message) => message.role === "assistant")),
    text: step.text,
    thinking: step.reasoningText ?? "",
    calls: step.toolCalls.map(({ toolCallId: id, toolName: name, input }) =>
      isRecord(input)
        ? { id, name, input }
        : { id, name, input: {}, malformed: typeof input === "string" ? input : JSON.stringify(input) },
    ),
    isCut: step.finishReason === "length",
    tokens: { inputTokens: Math.max(inputTokens - cacheReadTokens, 0), outputTokens, cacheReadTokens },
  };
}

function sendable(message: AssistantModelMessage | undefined): AssistantModelMessage | undefined {
  if (!message || typeof message.content === "string") return message;
  const content = message.content.map((part) => {
    if (part.type !== "tool-call") return part;
    // Gemini behind a compatible server wants its signature back, which the SDK keeps under one name and seeks under another.
    const signed = part.providerOptions?.compatible;
    return {
      ...part,
      // Providers refuse a conversation in which a call's input is no object, even if they wrote it.
      input: isRecord(part.input) ? part.input : {},
      ...(signed && { providerOptions: { google: signed } }),
    };
  });
  return { ...message, content };
}

/** With nothing to run them by, so that the SDK hands each call back. */
const toolSetOf = (tools: NonNullable<ModelRequest["tools"]>): ToolSet =>
  Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(JSON.parse(JSON.stringify(inputSchema))), strict: false },
    ]),
  );
