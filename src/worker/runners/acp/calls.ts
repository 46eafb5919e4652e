import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { isRecord } from "../../../protocol/http.ts";
import { isInCheckout } from "../../../protocol/paths.ts";
import type { Need, ToolUse } from "../../../protocol/permission.ts";
import { firstLine, shellWord, shorten } from "../../../protocol/text.ts";
import type { ProjectServer } from "../runner.ts";
import { looksLikeReading } from "./reading.ts";
import { isToolOf } from "./reeve-tools.ts";

/** All that an agent has said of one tool call so far. */
export type Call = ToolCallUpdate;

const MAX_NAME_CHARS = 80;
const WRITES: readonly Call["kind"][] = ["edit", "delete", "move"];
const READS: readonly Call["kind"][] = ["read", "search"];

export const inputOf = ({ rawInput }: Call): Record<string, unknown> => (isRecord(rawInput) ? rawInput : {});

/** Where Gemini CLI, Qwen Code and Goose name a call's tool. Their titles may hold only its arguments. */
const NameInMeta = z.union([
  z
    .object({ "gemini-cli": z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }) })
    .transform(({ "gemini-cli": { mcp } }) => `mcp__${mcp.server_name}__${mcp.tool_name}`),
  z.object({ toolName: z.string() }).transform(({ toolName }) => toolName),
  z
    .object({ goose: z.object({ toolCall: z.object({ toolName: z.string() }) }) })
    .transform(({ goose }) => goose.toolCall.toolName),
]);

export const nameIn = ({ name, _meta }: Call): string | undefined =>
  name ?? (_meta ? NameInMeta.safeParse(_meta).data : undefined);

export const changesThings = ({ kind }: Call): boolean => kind === "execute" || WRITES.includes(kind);

function commandOf(call: Call): string | undefined {
  const { command } = inputOf(call);
  if (!Array.isArray(command)) return typeof command === "string" ? command : undefined;
  return command.map(String).map(shellWord).join(" ");
}

/** Gemini CLI gives its command only as the title, in some versions with its folder and purpose after it. */
const commandInTitle = ({ title }: Call): string =>
  title?.split(/ \[(?:in|current working directory) /)[0] ?? "";

/** Only for a call that has run. */
export const onlyRead = (call: Call): boolean =>
  call.kind === "execute" && looksLikeReading(commandOf(call) ?? commandInTitle(call));

/** Every path that it names, in any of the places where agents put one. */
function pathsOf(call: Call): string[] {
  const given = Object.entries(inputOf(call)).flatMap(([name, value]) =>
    /(path|^source|^destination)$/i.test(name) && typeof value === "string" ? [value] : [],
  );
  const changed = (call.content ?? []).flatMap((each) => (each.type === "diff" ? [each.path] : []));
  return [...new Set([...(call.locations ?? []).map(({ path }) => path), ...changed, ...given])];
}

/** A title is never taken for the command, since it may be only a summary and a yes can be remembered. */
export function toolUseOf(call: Call): ToolUse {
  const { toolCallId: id, kind, title } = call;
  const input = inputOf(call);
  const command = kind === "execute" ? commandOf(call) : undefined;
  if (command !== undefined) return { id, name: "shell", input: { ...input, command } };
  const name = call.name || (kind && kind !== "other" ? kind : firstLine(title ?? "")) || "tool";
  const paths = pathsOf(call);
  const place = paths.length > 1 ? { paths } : { path: paths[0] };
  const changes = call.content?.filter(({ type }) => type === "diff");
  const told = Object.keys(input).length > 0 ? input : { title, ...(changes?.length && { changes }) };
  return { id, name: shorten(name, MAX_NAME_CHARS), input: { ...told, ...(paths.length > 0 && place) } };
}

/** What names its tool. The title of a command does not, since that is the model's to choose. */
const labelOf = ({ name, kind, title }: Call): string =>
  name ?? ((kind ?? "other") === "other" ? title : undefined) ?? "";

/** Null if it is free in every mode. What cannot be placed counts as a command, which can do anything. */
export function needOf(call: Call, cwd: string): Need | null {
  const { kind } = call;
  if (kind === "think") return null;
  if (!WRITES.includes(kind) && !READS.includes(kind)) {
    return isToolOf("reeve", labelOf(call)) && commandOf(call) === undefined ? null : "command";
  }
  const paths = pathsOf(call);
  if (paths.some((path) => path.startsWith("~") || !isInCheckout(path, cwd))) return "outside";
  if (paths.length < (kind === "move" ? 2 : 1)) return "command";
  return READS.includes(kind) ? null : "write";
}

/**
 * Whether it is plainly a tool of one of the project's servers, about which the worker itself asks. The person
 * chooses a server's name, so its tool has to be named too: "web_fetch" is no tool of a server "web".
 */
export function isRelayed(call: Call, servers: readonly ProjectServer[]): boolean {
  const label = labelOf(call);
  return (
    !changesThings(call) &&
    servers.some(
      ({ name, tools }) => isToolOf(name, label) && tools.some((tool) => label.includes(tool.name)),
    )
  );
}

export function resultOf({ content, rawOutput }: Call): string {
  const text = (content ?? []).map(textOf).filter(Boolean).join("\n");
  return text || (typeof rawOutput === "string" ? rawOutput : (JSON.stringify(rawOutput) ?? ""));
}

function textOf(part: ToolCallContent): string {
  if (part.type === "diff") return `Changed ${part.path}`;
  if (part.type !== "content") return "";
  return part.content.type === "text" ? part.content.text : `[${part.content.type}]`;
}
