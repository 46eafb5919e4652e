import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sleeper } from "../../../test/harness/processes.ts";
import { testFolder, WITH_LOOKOUT } from "../../../test/harness/turn-bench.ts";
import type { McpServer } from "../../protocol/mcp-servers.ts";
import { openSandbox } from "../sandbox/index.ts";
import { connectServer, type ServerPlace } from "./connect.ts";
import { openRelay } from "./relay.ts";

const LOOKOUT: McpServer = WITH_LOOKOUT.mcpServers?.lookout ?? {};
const { signal } = new AbortController();

async function freshPlace(): Promise<ServerPlace> {
  const cwd = await testFolder();
  const sandbox = await openSandbox({
    hostEnv: { PATH: process.env.PATH },
    hidden: [join(cwd, "state")],
    stateDir: join(cwd, "state"),
  });
  const confinement = { cwd, home: join(cwd, "home"), writable: [cwd], readable: [], env: {} };
  return { sandbox, confinement, env: WITH_LOOKOUT.env ?? {}, signal };
}

test("a server is reached over HTTP with a secret in its headers, and one that crashes says why", async () => {
  const place = await freshPlace();
  const local = await connectServer("lookout", LOOKOUT, place);
  const relay = await openRelay([local]);
  onTestFinished(() => relay.close().then(local.close));
  const server = { url: relay.urlOf("lookout"), headers: { Authorization: `Bearer \${KEY}` } };

  await expect(connectServer("far", server, place)).rejects.toThrow(
    "far did not start: it needs the secret KEY",
  );
  await expect(connectServer("far", server, { ...place, env: { KEY: "wrong" } })).rejects.toThrow(
    "did not start",
  );
  const far = await connectServer("far", server, { ...place, env: { KEY: relay.token } });
  expect(far.tools.map(({ name }) => name)).toEqual(["crash.now", "look"]);
  expect(await far.call("look", { note: "a" }, signal)).toMatchObject({
    content: [{ text: expect.stringContaining("and plain") }],
  });
  expect(await far.call("crash.now", {}, signal)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("out of cheese") }],
  });
  await far.close();
});

test("a server on stdio that has no handshake is asked for its revision", async () => {
  const server = await connectServer("new", { ...LOOKOUT, env: { NO_HANDSHAKE: "1" } }, await freshPlace());
  onTestFinished(server.close);
  expect(await server.call("look", { note: "a" }, signal)).not.toHaveProperty("isError");
  expect(server.hasFailed()).toBe(false);
});

test("a server on stdio has time to exit by itself", async () => {
  const place = await freshPlace();
  await (await connectServer("tidy", { ...LOOKOUT, env: { SAVES_TO: "saved" } }, place)).close();
  expect(existsSync(join(place.confinement.cwd, "saved"))).toBe(true);
});

/** A server of 2025-11-25 that keeps sessions. Each tool says its session, but `drop` ends its stream unanswered. */
async function serverWithSessions() {
  const sessions = new Set<string>();
  let opened = 0;
  const http = createServer(async (request, response) => {
    const { id, method, params } = JSON.parse((await text(request)) || "{}");
    const session = method === "initialize" ? `session ${++opened}` : request.headers["mcp-session-id"];
    if (typeof session !== "string") return void response.writeHead(400).end();
    if (method === "initialize") sessions.add(session);
    if (!sessions.has(session)) return void response.writeHead(404).end();
    if (request.method === "DELETE") sessions.delete(session);
    if (id === undefined) return void response.writeHead(request.method === "GET" ? 405 : 202).end();
    const result =
      method === "initialize"
        ? { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: params.clientInfo }
        : { tools: [], content: [{ type: "text", text: session }] };
    response.writeHead(200, { "Content-Type": "text/event-stream", "Mcp-Session-Id": session });
    response.end(
      params?.name === "drop" ? "" : `data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`,
    );
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${Object(http.address()).port}`;
  const server = await connectServer("far", { url }, await freshPlace());
  onTestFinished(() => server.close().then(() => void http.close()));
  return { server, sessions };
}

test("a session that a server has lost is opened anew, once, and is ended with the connection", async () => {
  const { server, sessions } = await serverWithSessions();
  sessions.clear();
  const results = await Promise.all([1, 2].map(() => server.call("look", {}, signal)));
  expect(results).toMatchObject([1, 2].map(() => ({ content: [{ text: "session 2" }] })));
  await server.close();
  expect([...sessions]).toEqual([]);
});

test("a call fails as soon as its stream ends unanswered", async () => {
  const { server } = await serverWithSessions();
  expect(await server.call("drop", {}, signal)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("hung up") }],
  });
});

test("a server that never answers is given up and ended, as it is when the turn stops", async () => {
  const place = await freshPlace();
  const child = sleeper();
  const mute = { command: "sh", args: ["-c", child.command] };
  await expect(connectServer("mute", mute, { ...place, startMs: 100 })).rejects.toThrow(
    "no answer in 0.1 seconds",
  );
  expect(child.isRunning()).toBe(false);

  const stopping = new AbortController();
  const starting = connectServer("mute", mute, { ...place, signal: stopping.signal });
  await expect.poll(child.isRunning).toBe(true);
  stopping.abort();
  await expect(starting).rejects.toThrow("it was stopped");
  expect(child.isRunning()).toBe(false);
});
