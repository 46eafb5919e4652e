import { createRequire } from "node:module";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk/unstable";
import type { Turn } from "../runner.ts";
import { mcpAddressesOf } from "../runner.ts";
import type { Capabilities } from "./replies.ts";

const reeveProgram = (): string => createRequire(import.meta.url).resolve("#reeve");

/** What `reeve mcp` needs to start in the sandbox, wherever Reeve is installed. */
export function bridgeFiles(): string[] {
  const program = reeveProgram();
  return [process.execPath, join(program, ".."), join(program, "../../package.json")];
}

/** The hub's tools, then the project's. Every ACP agent takes a server on stdio. One that takes HTTP is spared the process. */
export function serversOf(turn: Turn, can: Capabilities): McpServer[] {
  if (can.mcpCapabilities?.http) {
    return mcpAddressesOf(turn).map(({ name, url, token }) => ({
      type: "http",
      name,
      url,
      headers: [{ name: "Authorization", value: `Bearer ${token}` }],
    }));
  }
  const bridged = (name: string, url: string, token: string, ...flags: string[]): McpServer => ({
    name,
    command: process.execPath,
    args: [reeveProgram(), "mcp", ...flags],
    env: [
      { name: "REEVE_URL", value: url },
      { name: "REEVE_TOKEN", value: token },
    ],
  });
  return [
    bridged("reeve", turn.hubUrl, turn.spec.token),
    ...turn.servers.map(({ name, url, token }) => bridged(name, url, token, "--relay")),
  ];
}

/** ACP does not say which server a tool is from, so this goes by how agents name an MCP server's tools. */
export const isToolOf = (server: string, name: string): boolean =>
  new RegExp(`^(mcp_+)?${server}(_+|[-./]|: )\\w|^\\w+ \\(${server} MCP Server\\)`, "i").test(name);
