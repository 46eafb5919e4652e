import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener, type Http2Bindings, type HttpBindings } from "@hono/node-server";
import { createMcpHandler, readRequestBody, Server } from "@modelcontextprotocol/server";
import { isRecord, parseJson } from "../../protocol/http.ts";
import { CLIENT_LABEL, withProgress } from "../../protocol/tool-server.ts";
import { VERSION } from "../../protocol/version.ts";
import type { McpConnection } from "./connect.ts";

export interface Relay {
  /** Opens every server of this relay, and nothing else. */
  token: string;
  urlOf(name: string): string;
  close(): Promise<void>;
}

/** Serves connected servers' tools on loopback, each at its own address, for a program to call. */
export async function openRelay(connections: readonly McpConnection[]): Promise<Relay> {
  const token = `rv_relay_${randomBytes(24).toString("base64url")}`;
  const underWay = new Map<string, AbortController>();
  const handlers = new Map(
    connections.map((each) => [
      `/${each.name}`,
      createMcpHandler(() => serverFor(each), { responseMode: "sse" }),
    ]),
  );

  async function answer(request: Request, { outgoing }: HttpBindings | Http2Bindings): Promise<Response> {
    const { pathname } = new URL(request.url);
    const handler = handlers.get(pathname);
    if (request.headers.get("authorization") !== `Bearer ${token}` || !handler)
      return new Response(null, { status: 404 });

    const body = await readRequestBody(request);
    if (body.tooLarge) return new Response("The request is too large.", { status: 413 });
    const parsedBody = parseJson(body.text);
    const { method, id, params } = isRecord(parsedBody) ? parsedBody : {};
    const keyOf = (id: unknown): string => JSON.stringify([pathname, request.headers.get(CLIENT_LABEL), id]);
    // The SDK has a new server for each request, which knows nothing of the call that is cancelled.
    if (method === "notifications/cancelled" && isRecord(params))
      underWay.get(keyOf(params.requestId))?.abort();
    const ended = new AbortController();
    request.signal.addEventListener("abort", () => ended.abort());
    if (method === "tools/call") {
      underWay.set(keyOf(id), ended);
      outgoing.once("close", () => underWay.delete(keyOf(id)));
    }
    const { url, headers } = request;
    const response = await handler.fetch(
      new Request(url, { method: request.method, headers, signal: ended.signal }),
      { parsedBody },
    );
    if (method === "initialize") response.headers.set(CLIENT_LABEL, randomUUID());
    return response;
  }

  const http = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const address = http.address();
  const port = typeof address === "object" ? address?.port : undefined;
  return {
    token,
    urlOf: (name) => `http://127.0.0.1:${port}/${name}`,
    async close() {
      const closed = once(http.close(), "close");
      http.closeAllConnections();
      await Promise.all([closed, ...[...handlers.values()].map((handler) => handler.close())]);
    },
  };
}

function serverFor({ name, tools, call }: McpConnection): Server {
  const server = new Server({ name, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", async () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    // A call may wait long for a person, and clients give up on a silent one.
    const result = await withProgress(mcpReq, call(params.name, params.arguments ?? {}, mcpReq.signal));
    // Before 2026-07-28, a structured result had to be an object.
    return server.projectCallToolResult(result, tools.find(({ name }) => name === params.name)?.outputSchema);
  });
  return server;
}
