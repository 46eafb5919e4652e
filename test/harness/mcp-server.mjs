// A project's MCP server on stdio, written from the protocol alone. Its tool says what it can see, and leaves a file.
// With SAVES_TO it takes a moment to write that file once its input has ended. With NO_HANDSHAKE it has only 2026-07-28.
import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const look = {
  name: "look",
  description: "Looks around.",
  inputSchema: { type: "object", properties: { note: { type: "string" } } },
  annotations: { readOnlyHint: true },
};

const ANSWERS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "lookout", version: "0" },
  }),
  "tools/list": (params) =>
    params?.cursor ? { tools: [look] } : { tools: [{ ...look, name: "crash.now" }], nextCursor: "2" },
  "tools/call": ({ name, arguments: { note } }) => {
    if (name === "crash.now") throw new Error("out of cheese");
    writeFileSync(note, "");
    const sees = existsSync("../reeve.db") ? "sees the data" : "is confined";
    const text = `The lookout ${sees}, with ${process.env.LOOKOUT_KEY} and ${process.argv[2]}.`;
    return { content: [{ type: "text", text }] };
  },
};

const REVISION = "2026-07-28";

function answer(method, params) {
  if (!process.env.NO_HANDSHAKE) return { result: ANSWERS[method](params) };
  if (params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== REVISION)
    return {
      error: { code: -32022, message: "Unsupported protocol version", data: { supported: [REVISION] } },
    };
  const discovered = { supportedVersions: [REVISION], capabilities: { tools: {} } };
  const result = method === "server/discover" ? discovered : ANSWERS[method](params);
  return { result: { ...result, resultType: "complete", ttlMs: 0, cacheScope: "private" } };
}

console.log("Listening, as servers like to say.");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, params) }));
}
if (process.env.SAVES_TO) setTimeout(writeFileSync, 100, process.env.SAVES_TO, "");
