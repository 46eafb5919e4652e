import {
  type CallToolRequestParams,
  type CallToolResult,
  Client,
  ProtocolError,
  type Tool,
} from "@modelcontextprotocol/client";
import { messageOf, Problem } from "../../protocol/errors.ts";
import { mask } from "../../protocol/mask.ts";
import type { McpServer } from "../../protocol/mcp-servers.ts";
import { shorten } from "../../protocol/text.ts";
import { VERSION } from "../../protocol/version.ts";
import type { Confinement, Sandbox } from "../sandbox/confinement.ts";
import { secretsAround } from "../secrets.ts";
import { confinedTransport } from "./confined-transport.ts";
import { fill, fillEach } from "./fill.ts";
import { HttpTransport } from "./http-transport.ts";

/** Enough for `npx` to fetch a server first. */
const START_MS = 60_000;
const CALL_MS = 10 * 60_000;
const MAX_CAUSE_CHARS = 1500;

/** Where a project's servers run. */
export interface ServerPlace {
  sandbox: Sandbox;
  confinement: Confinement;
  /** The project's secrets: a stdio server's environment, and what `${NAME}` stands for. */
  env: Readonly<Record<string, string>>;
  /** Gives up the start. */
  signal: AbortSignal;
  startMs?: number;
}

export interface McpConnection {
  name: string;
  tools: Tool[];
  /** Never rejects: whatever goes wrong is a result that says so. A result is not masked. */
  call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  /** The server has gone, or a call did not get through to it. */
  hasFailed(): boolean;
  /** Settles when no process of the server is left. */
  close(): Promise<void>;
}

export const failedCall = (text: string): CallToolResult => ({
  content: [{ type: "text", text }],
  isError: true,
});

/** Starts or reaches one of a project's MCP servers, and lists its tools. Throws a `Problem` that names it. */
export async function connectServer(
  name: string,
  server: McpServer,
  place: ServerPlace,
): Promise<McpConnection> {
  const { env, signal, startMs = START_MS } = place;
  const secrets = secretsAround({ env }, {});
  const lines: Line[] = [];
  let current: { client: Client; line: Line };
  let renewal: Promise<void> | undefined;
  let hasFailed = false;
  let isClosed = false;

  function causeOf(error: unknown): string {
    const cause = error instanceof TypeError ? (error.cause ?? error) : error;
    const said = [messageOf(cause), lines.at(-1)?.lastWords()];
    return shorten(mask(said.filter(Boolean).join(": "), secrets), MAX_CAUSE_CHARS);
  }

  async function close(): Promise<void> {
    isClosed = true;
    await Promise.all(lines.map(({ transport }) => transport.close()));
  }

  async function connect(mode: "legacy" | "auto"): Promise<void> {
    if (isClosed) throw new Error("it was stopped");
    const client = new Client({ name: "reeve", version: VERSION }, { versionNegotiation: { mode } });
    const line = lineTo(server, place, secrets);
    lines.push(line);
    await client.connect(line.transport, { timeout: 2 * startMs });
    client.onclose = () => {
      hasFailed = true;
    };
    current = { client, line };
  }

  async function open(): Promise<Tool[]> {
    // Asking a stdio server for its revision ends some older ones, so only one that refuses the handshake is asked.
    await connect(server.url === undefined ? "legacy" : "auto").catch(async (error: unknown) => {
      if (server.url !== undefined || !(error instanceof ProtocolError)) throw error;
      await lines[0]?.transport.close();
      await connect("auto");
    });
    const { client } = current;
    return client.getServerCapabilities()?.tools ? (await client.listTools()).tools : [];
  }

  async function callTool(params: CallToolRequestParams, signal: AbortSignal): Promise<CallToolResult> {
    const send = (): Promise<CallToolResult> => current.client.callTool(params, { signal, timeout: CALL_MS });
    const { line } = current;
    try {
      return await send();
    } catch (error) {
      if (!(line.transport instanceof HttpTransport && line.transport.lostSessionBy(error))) throw error;
      if (line === current.line) {
        renewal ??= connect("auto").finally(() => {
          renewal = undefined;
        });
      }
      await renewal;
      return send();
    }
  }

  try {
    return {
      name,
      tools: await within(startMs, signal, open),
      call: (tool, input, signal) =>
        callTool({ name: tool, arguments: input }, signal).catch((error: unknown) => {
          // An error that the server itself sent is no reason to lose its state.
          hasFailed ||= !signal.aborted && !(error instanceof ProtocolError);
          return failedCall(`The MCP server ${name} failed: ${causeOf(error)}`);
        }),
      hasFailed: () => hasFailed,
      close,
    };
  } catch (error) {
    await close();
    throw new Problem(`The MCP server ${name} did not start: ${causeOf(error)}`);
  }
}

interface Line {
  transport: Parameters<Client["connect"]>[0];
  lastWords(): string;
}

function lineTo(server: McpServer, { sandbox, confinement, env }: ServerPlace, secrets: string[]): Line {
  const { url, headers, command = "", args = [] } = server;
  if (url !== undefined) {
    const requestInit = { headers: fillEach(headers, env) };
    const transport = new HttpTransport(new URL(fill(url, env)), { requestInit });
    return { transport, lastWords: () => "" };
  }
  const child = sandbox.spawn(
    { ...confinement, env: { ...env, ...confinement.env, ...fillEach(server.env, env) } },
    [command, ...args.map((argument) => fill(argument, env))],
  );
  const transport = confinedTransport(child, secrets);
  return { transport, lastWords: transport.lastWords };
}

async function within<T>(ms: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  let giveUp = (): void => {};
  const late = new Promise<never>((_, reject) => {
    giveUp = () => reject(new Error(signal.aborted ? "it was stopped" : `no answer in ${ms / 1000} seconds`));
  });
  const timer = setTimeout(giveUp, ms);
  signal.addEventListener("abort", giveUp);
  try {
    return await Promise.race([work(), late]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  }
}
