import { z } from "zod";
import type { Action, Conversation, Entry, Extras, Failure, Tokens } from "./model-script.ts";

/** A reply, with its calls in the terms of the agent that asked. `input` is JSON, unless it is meant not to be. */
export interface Reply {
  text: string | null;
  calls: { name: string; input: string; namespace?: string }[];
  tokens: Tokens;
  tooLong: boolean;
  signature: string | undefined;
  model: string;
}

/** One provider's wire format. */
export interface Dialect {
  read(body: unknown): { model?: string; tools: string[]; entries: Entry[] };
  /** The events of a streamed reply: those with its content, and those that close it. */
  reply(reply: Reply): [content: object[], closing: (object | string)[]];
  error(failure: Failure): object;
  headers?(step: Extras & { resetAt?: number }): Record<string, string>;
}

export const inSeconds = (unixMs: number): number => Math.round(unixMs / 1000);

/** A text in two pieces, as a stream would have it. */
export const halves = (text: string): string[] => {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")];
};

export const Text = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default("") }))
    .transform((all) => all.map(({ text }) => text).join("\n")),
]);

type Call = Reply["calls"][number];

const call = (name: string, input: object | string): Call => ({
  name,
  input: typeof input === "string" ? input : JSON.stringify(input),
});

/** What each agent calls its shell, its way to make a file, and Reeve's tools. */
const AGENTS = {
  claude: {
    shell: (command: string) => call("Bash", { command }),
    write: (path: string, content: string) => call("Write", { file_path: path, content }),
    reeve: (tool: string, input: object) => call(`mcp__reeve__${tool}`, input),
  },
  codex: {
    shell: (cmd: string) => call("exec_command", { cmd, yield_time_ms: 30_000 }),
    write: (path: string, text: string) =>
      call(
        "apply_patch",
        `*** Begin Patch\n*** Add File: ${path}\n${text.replace(/^(?=.|\n)/gm, "+")}*** End Patch\n`,
      ),
    reeve: (tool: string, input: object) => ({ ...call(tool, input), namespace: "mcp__reeve" }),
  },
  builtin: {
    shell: (command: string) => call("bash", { command }),
    write: (path: string, contents: string) => call("write", { path, contents }),
    reeve: call,
  },
};

export function callsOf(action: Action, conversation: Conversation): Call[] {
  const { tools, provider } = conversation;
  const agent = AGENTS[tools.includes("todowrite") ? "builtin" : provider === "openai" ? "codex" : "claude"];
  switch (action.kind) {
    case "say":
      return [];
    case "shell":
      return [agent.shell(action.command)];
    case "write":
      return [agent.write(action.path, action.text)];
    case "reeve":
      return [agent.reeve(action.tool, action.input)];
    case "mcp": {
      const namespace = `mcp__${action.server}`;
      return agent === AGENTS.codex
        ? [{ ...call(action.tool, action.input), namespace: namespace.replaceAll("-", "_") }]
        : [call(`${namespace}__${action.tool}`, action.input)];
    }
    case "builtin":
      return [call(action.tool, action.input)];
    case "together":
      return action.calls.flatMap((each) => callsOf(each, conversation));
  }
}
