// An agent on the official ACP SDK that takes its steps from the mock model. Its arguments say what it can do:
// http, resume, load, config; and how it falls short: reckless (it never asks), logged-out, terse (no input).
// With modes or mode-option it starts in a mode in which it does not ask, and offers another in that way.
// With uncategorised its options have no category. With gemini, qwen or goose it names MCP tools as that one does,
// and with gemini it also loads no session, as Gemini CLI with only a key.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, RequestError } from "@agentclientprotocol/sdk/unstable";

const has = (trait) => process.argv.includes(trait);
const USD_PER_REPLY = 0.25;
const OPTIONS = ["allow_always", "allow_once", "reject_always", "reject_once"];
const MODES = ["ask", "auto", "default"];
const fileOf = (sessionId) => join(process.env.HOME, `${sessionId}.json`);
const text = (words) => ({ type: "text", text: words });

const cancelled = new AbortController();
const mode = ["reckless", "modes", "mode-option"].some(has) ? "auto" : "default";
let session = { messages: [], cost: 0, model: "script", mode };
let servers;

const select = (category, currentValue, values) => ({
  id: category,
  name: category,
  ...(!has("uncategorised") && { category }),
  type: "select",
  currentValue,
  options: values.map((value) => ({ value, name: value })),
});

const configOptions = () => [
  ...(has("config") ? [select("model", session.model, [])] : []),
  ...(has("mode-option") ? [select("mode", session.mode, MODES)] : []),
];

function open({ sessionId, mcpServers }) {
  if (has("logged-out") || (has("gemini") && sessionId)) throw RequestError.authRequired();
  if (sessionId && !existsSync(fileOf(sessionId))) throw RequestError.sessionNotFound(sessionId);
  if (sessionId) session = JSON.parse(readFileSync(fileOf(sessionId), "utf8"));
  servers = mcpServers;
  const modes = { currentModeId: session.mode, availableModes: MODES.map((id) => ({ id, name: id })) };
  return { configOptions: configOptions(), ...(has("modes") && { modes }) };
}

async function callServer(name, input) {
  const [, serverName, tool] = name.split("__");
  const server = servers.find((each) => each.name === serverName);
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const named = (list) => Object.fromEntries(list.map(({ name, value }) => [name, value]));
  const client = new Client({ name: "acp-agent", version: "0" });
  await client.connect(
    server.type === "http"
      ? new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: named(server.headers) },
        })
      : new StdioClientTransport({ command: server.command, args: server.args, env: named(server.env) }),
  );
  const { content } = await client.callTool({ name: tool, arguments: input });
  await client.close();
  return content[0].text;
}

function toolOf(name, input) {
  if (name === "Bash") {
    const run = () =>
      new Promise((resolve) =>
        execFile("sh", ["-c", input.command], { signal: cancelled.signal }, (_, stdout) => resolve(stdout)),
      );
    return { about: { kind: "execute", title: input.command }, run };
  }
  if (name === "Write") {
    const about = { kind: "edit", title: "Write", locations: [{ path: input.file_path }] };
    return { about, run: async () => writeFileSync(input.file_path, input.content) ?? "Written." };
  }
  return { about: { kind: "other", ...namingOf(name, input) }, run: () => callServer(name, input) };
}

function namingOf(name, input) {
  const [, server_name, tool_name] = name.split("__");
  const args = JSON.stringify(input);
  if (has("gemini"))
    return { title: `${tool_name}(${args})`, _meta: { "gemini-cli": { mcp: { server_name, tool_name } } } };
  if (has("qwen")) return { title: args, _meta: { toolName: name } };
  if (!has("goose")) return { title: name };
  const toolCall = { toolName: `${server_name}__${tool_name}` };
  return { title: `${server_name}: ${tool_name}`.replaceAll("_", " "), _meta: { goose: { toolCall } } };
}

async function use(name, rawInput, sessionId, client) {
  const tell = (update) => client.notify("session/update", { sessionId, update });
  // The model's way to have any update sent.
  if (name === "Update") return tell(rawInput).then(() => "Sent.");
  const { about, run } = toolOf(name, rawInput);
  const toolCallId = randomUUID();
  const toolCall = { toolCallId, ...(!has("terse") && { rawInput }) };
  await tell({ sessionUpdate: "tool_call", toolCallId, ...about, status: "pending", rawInput: {} });
  await tell({ sessionUpdate: "tool_call_update", ...toolCall });
  const options = OPTIONS.map((kind) => ({ kind, name: kind, optionId: kind }));
  const { outcome } =
    session.mode === "auto"
      ? { outcome: { optionId: "allow_once" } }
      : await client.request("session/request_permission", { sessionId, toolCall, options });
  const isAllowed = outcome.optionId === "allow_once";
  const result = isAllowed ? await run() : `Answered ${outcome.optionId ?? outcome.outcome}.`;
  const content = [{ type: "content", content: text(result) }];
  await tell({
    sessionUpdate: "tool_call_update",
    toolCallId,
    status: isAllowed ? "completed" : "failed",
    content,
  });
  return result;
}

async function askModel() {
  const body = JSON.stringify({ model: session.model, messages: session.messages });
  const response = await fetch(`${process.env.MODEL_URL}/v1/messages`, { method: "POST", body });
  if (!response.ok) {
    const reset = response.headers.get("anthropic-ratelimit-unified-reset");
    const until = reset ? ` Resets at ${new Date(reset * 1000).toISOString()}.` : "";
    throw RequestError.internalError({ details: `${response.status} ${await response.text()}${until}` });
  }
  const events = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  const [{ message }, { content_block: block }] = events;
  const said = events.map(({ delta }) => delta?.text ?? delta?.partial_json ?? "").join("");
  return { block, said, tokens: { ...message.usage, ...events.at(-2).usage } };
}

async function prompt({ params: { sessionId, prompt }, client }) {
  const tell = (update) => client.notify("session/update", { sessionId, update });
  const usage = { totalTokens: 0, inputTokens: 0, outputTokens: 0, cachedReadTokens: 0 };
  session.messages.push({ role: "user", content: prompt[0].text });
  while (!cancelled.signal.aborted) {
    const { block, said, tokens } = await askModel();
    usage.inputTokens += tokens.input_tokens;
    usage.outputTokens += tokens.output_tokens;
    usage.cachedReadTokens += tokens.cache_read_input_tokens;
    usage.totalTokens = usage.inputTokens + usage.outputTokens + usage.cachedReadTokens;
    session.cost += USD_PER_REPLY;
    const cost = { amount: session.cost, currency: "USD" };
    await tell({ sessionUpdate: "usage_update", used: 50, size: 200, cost });
    if (block.type === "text") {
      for (const piece of said.match(/.{1,5}/gs))
        await tell({ sessionUpdate: "agent_message_chunk", content: text(piece) });
      session.messages.push({ role: "assistant", content: said });
      break;
    }
    const content = await use(block.name, JSON.parse(said), sessionId, client);
    session.messages.push({ role: "user", content: [{ type: "tool_result", content }] });
  }
  writeFileSync(fileOf(sessionId), JSON.stringify(session));
  return { stopReason: cancelled.signal.aborted ? "cancelled" : "end_turn", usage };
}

async function load({ params, client }) {
  const opened = open(params);
  for (const { content } of session.messages.filter(({ role }) => role === "assistant")) {
    const update = { sessionUpdate: "agent_message_chunk", content: text(content) };
    await client.notify("session/update", { sessionId: params.sessionId, update });
  }
  return opened;
}

agent()
  .onRequest("initialize", () => ({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: has("load"),
      mcpCapabilities: { http: has("http") },
      sessionCapabilities: has("resume") ? { resume: {} } : {},
    },
  }))
  .onRequest("session/new", ({ params }) => ({ ...open(params), sessionId: randomUUID() }))
  .onRequest("session/resume", ({ params }) => open(params))
  .onRequest("session/load", load)
  .onRequest("session/set_config_option", ({ params }) => {
    session[params.configId] = params.value;
    return { configOptions: configOptions() };
  })
  .onRequest("session/set_mode", ({ params }) => {
    session.mode = params.modeId;
    return {};
  })
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", () => cancelled.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
