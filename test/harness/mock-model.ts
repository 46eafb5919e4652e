import { setImmediate } from "node:timers/promises";
import { ENDPOINT_DEFAULTS, type ModelSpec, type Provider } from "../../src/protocol/models.ts";
import { type Loopback, serveOnLoopback } from "./loopback.ts";
import { anthropic } from "./model-anthropic.ts";
import { chat } from "./model-chat.ts";
import { callsOf, inSeconds } from "./model-dialect.ts";
import { google } from "./model-google.ts";
import { openai } from "./model-openai.ts";
import { type Conversation, type Extras, type Script, TOKENS_PER_REPLY } from "./model-script.ts";

export * from "./model-script.ts";

export const MODEL_KEY = "dummy-key-of-the-model";

export interface MockModel extends Loopback {
  /** Every request so far, oldest first. */
  requests: Conversation[];
  /** Can be replaced between turns. */
  script: Script;
  /** Itself, as the model of a built-in agent. */
  spec(provider?: Provider, more?: Partial<ModelSpec>): ModelSpec;
}

const DIALECTS = { anthropic, openai, "openai-compatible": chat, google };

function providerAt(path: string): Provider | undefined {
  if (/^\/v1beta\/models\/.+:streamGenerateContent$/.test(path)) return "google";
  const paths: Record<string, Provider> = {
    "/v1/messages": "anthropic",
    "/v1/responses": "openai",
    "/v1/chat/completions": "openai-compatible",
  };
  return paths[path];
}

/** A model on loopback that follows a script, in the streaming format of whichever provider it is taken for. */
export async function startMockModel(script: Script): Promise<MockModel> {
  async function answer(request: Request): Promise<Response> {
    const provider = providerAt(new URL(request.url).pathname);
    if (!provider || request.method !== "POST") return new Response(null, { status: 404 });
    const dialect = DIALECTS[provider];
    const conversation = conversationOf(provider, await request.text(), Object.fromEntries(request.headers));
    model.requests.push(conversation);
    const step = await model.script(conversation);
    const headers = { ...dialect.headers?.(step), ...step.headers };
    if (step.kind === "fail") {
      if (step.resetAt) headers["retry-after"] = new Date(inSeconds(step.resetAt) * 1000).toUTCString();
      return Response.json(dialect.error(step), { status: step.status, headers });
    }
    const events = dialect.reply({
      text: step.kind === "say" ? step.text : null,
      calls: callsOf(step, conversation),
      tokens: step.tokens ?? TOKENS_PER_REPLY,
      tooLong: step.tooLong ?? false,
      signature: step.signature,
      model: conversation.model,
    });
    return new Response(ReadableStream.from(streamOf(events, step)), {
      headers: { ...headers, "content-type": "text/event-stream", "transfer-encoding": "chunked" },
    });
  }

  // A 400 is not retried, so a script that throws fails its turn at once, and says why.
  const refuse = (error: unknown): Response =>
    Response.json({ error: { message: `The model's script failed: ${error}` } }, { status: 400 });
  const server = await serveOnLoopback((request) => answer(request).catch(refuse));
  const model: MockModel = {
    ...server,
    requests: [],
    script,
    spec: (provider = "anthropic", more = {}) => ({
      ...ENDPOINT_DEFAULTS[provider],
      ...{ name: "mock", provider, model: "mock-1", baseUrl: server.url, apiKey: MODEL_KEY },
      ...more,
    }),
  };
  return model;
}

async function* streamOf(
  [content, closing]: (object | string)[][],
  { cut, endsAfter, streamedError }: Extras,
) {
  const framed = (events: (object | string)[] = []) =>
    Buffer.from(
      events
        .map((event) => {
          if (typeof event === "string") return `data: ${event}\n\n`;
          return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
        })
        .join(""),
    );
  yield framed(content);
  await endsAfter;
  if (cut === "reset") throw await setImmediate(new Error("The mock model hung up, as its script says."));
  if (!cut) yield framed(streamedError ? [streamedError] : closing);
}

function conversationOf(provider: Provider, raw: string, headers: Record<string, string>): Conversation {
  const { model = "", tools, entries } = DIALECTS[provider].read(JSON.parse(raw));
  const promptAt = entries.findLastIndex(({ kind }) => kind === "user");
  const results = entries.slice(promptAt + 1).flatMap(({ kind, text }) => (kind === "result" ? [text] : []));
  return { provider, model, tools, entries, prompt: entries[promptAt]?.text ?? "", results, headers, raw };
}
