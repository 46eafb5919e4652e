import {
  type CallToolResult,
  type ListResourcesResult,
  type ListResourceTemplatesResult,
  type ReadResourceResult,
  type ResourceLink,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { ChangedFile } from "./direct.ts";
import { HEARTBEAT_MS, requestIdIn } from "./http.ts";
import type { Reply } from "./reply.ts";
import { VERSION } from "./version.ts";

/** A client of an earlier revision refuses a whole result that has a resource link in it. */
const LINKS_SINCE = "2025-06-18";

/**
 * A client of an older revision cancels a call in a request of its own, naming the call's id. Those
 * ids repeat between clients that share a token, so each is given a label to echo. None is stored.
 */
export const CLIENT_LABEL = "Mcp-Session-Id";

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
  requestId: string | undefined;
}

type Tool = { name: string; description: string; inputSchema: { type: "object" } };

export interface Resources {
  list(signal: AbortSignal): Promise<ListResourcesResult>;
  templates(signal: AbortSignal): Promise<ListResourceTemplatesResult>;
  read(uri: string, signal: AbortSignal): Promise<ReadResourceResult>;
}

/** What some callers get beside tools. */
export interface Extras {
  instructions?: string | undefined;
  resources?: Resources | undefined;
}

/** One caller's tools. */
export interface Tools extends Extras {
  /** Of the protocol, as a request over HTTP names it. Otherwise the handshake has said. */
  revision?: string | undefined;
  list(): Tool[] | Promise<Tool[]>;
  call(call: ToolCall, request: ServerContext["mcpReq"]): Promise<Reply>;
}

/**
 * Reeve as an MCP server, the same over HTTP and stdio. Two plain handlers make it cheap enough to
 * build for each request, which registering every tool with the SDK would not be.
 */
export function toolServer(tools: Tools): Server {
  const { instructions, resources } = tools;
  const capabilities = { tools: {}, ...(resources && { resources: {} }) };
  const server = new Server({ name: "reeve", version: VERSION }, { capabilities, instructions });
  server.setRequestHandler("tools/list", async () => ({ tools: await tools.list() }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const call = { name: params.name, args: params.arguments ?? {}, requestId: requestIdIn(params._meta) };
    const reply = await tools.call(call, mcpReq);
    const revision = tools.revision ?? server.getNegotiatedProtocolVersion() ?? "";
    return toolResultOf(reply, revision >= LINKS_SINCE ? linksIn(call.name, reply) : []);
  });
  if (resources) {
    server.setRequestHandler("resources/list", (_, { mcpReq }) => resources.list(mcpReq.signal));
    server.setRequestHandler("resources/templates/list", (_, { mcpReq }) =>
      resources.templates(mcpReq.signal),
    );
    server.setRequestHandler("resources/read", ({ params }, { mcpReq }) =>
      resources.read(params.uri, mcpReq.signal),
    );
  }
  return server;
}

const WithChanges = z.object({
  toolCall: z.object({ files: z.array(ChangedFile.extend({ uri: z.string() })) }),
});

/** The files that a direct call changed, and that are still there to be read. */
function linksIn(tool: string, { result }: Reply): ResourceLink[] {
  if (!tool.startsWith("reeve_")) return [];
  return (WithChanges.safeParse(result).data?.toolCall.files ?? [])
    .filter(({ status }) => status !== "deleted")
    .map(({ uri, path }) => ({ type: "resource_link", uri, name: path }));
}

/** With no `structuredContent`, which would make some clients pay for each result twice. */
function toolResultOf({ result, error, operation }: Reply, links: ResourceLink[]): CallToolResult {
  return {
    content: [{ type: "text", text: JSON.stringify(error ? { error } : result) }, ...links],
    ...(error && { isError: true }),
    ...(operation && { _meta: { operation } }),
  };
}

/** Says that a call is still under way, so that a client which resets its timeout on progress keeps waiting. */
export function stillWaiting(
  progressToken: string | number,
  progress: number,
): { method: "notifications/progress"; params: Record<string, unknown> } {
  return { method: "notifications/progress", params: { progressToken, progress, message: "Waiting" } };
}

/** A call that takes longer than this is waiting for something. */
const FIRST_PROGRESS_MS = 500;

/** Reports progress until the result is there, if the client asked for that. */
export async function withProgress<Result>(
  { _meta, notify }: ServerContext["mcpReq"],
  result: Promise<Result>,
): Promise<Result> {
  const token = _meta?.progressToken;
  if (token === undefined) return result;
  const report = (count: number): void => {
    notify(stillWaiting(token, count)).catch(() => {});
    timer = setTimeout(report, HEARTBEAT_MS, count + 1);
  };
  let timer = setTimeout(report, FIRST_PROGRESS_MS, 1);
  return result.finally(() => clearTimeout(timer));
}
