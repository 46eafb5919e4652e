/** What the model has been sent, alike for all providers. */
export interface Conversation {
  provider: "anthropic" | "openai" | "openai-compatible" | "google";
  model: string;
  /** The tools on offer. To a CLI, Reeve's are named `mcp__reeve__<tool>`. */
  tools: string[];
  entries: Entry[];
  /** The last words from the user's side, with whatever the CLI wrapped around them. */
  prompt: string;
  /** The results of the calls made since `prompt`. Their count tells a script how far it has come. */
  results: string[];
  headers: Record<string, string>;
  /** The whole request, for looking up what the fields above leave out. */
  raw: string;
}

export interface Entry {
  kind: "user" | "assistant" | "call" | "result";
  text: string;
}

export type Action =
  | { kind: "say"; text: string }
  | { kind: "shell"; command: string }
  | { kind: "write"; path: string; text: string }
  | { kind: "reeve"; tool: string; input: object }
  | { kind: "mcp"; server: string; tool: string; input: object }
  /** As a string, the input is sent as it is. */
  | { kind: "builtin"; tool: string; input: object | string }
  | { kind: "together"; calls: Action[] };

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
}

export interface Extras {
  tokens?: Tokens;
  /** `resetAt` is in Unix milliseconds. */
  allowance?: { usedPercent: number; resetAt: number };
  /** The stream stops before its last events: it just ends, or its connection is reset. */
  cut?: "ended" | "reset";
  /** The reply ran into the limit on output. */
  tooLong?: boolean;
  /** Signs the model's thinking: Anthropic's, which has no text, or Gemini's behind a compatible server. */
  signature?: string;
  /** The stream has this error in place of its last events. */
  streamedError?: object;
  headers?: Record<string, string>;
  /** The events after the reply's text wait for this. */
  endsAfter?: Promise<unknown>;
}

export type Failure = {
  kind: "fail";
  status: number;
  resetAt?: number;
  contextFull?: boolean;
  message?: string;
  /** OpenAI's name for the error. */
  code?: string;
};
export type Step = (Action | Failure) & Extras;

/** Decides the model's next step. It may wait, to hold a turn open. */
export type Script = (conversation: Conversation) => Step | Promise<Step>;

/** What each reply is billed, unless its step says otherwise. */
export const TOKENS_PER_REPLY: Tokens = { input: 100, output: 10, cacheRead: 1000 };

/** Ends the turn with these words. */
export const say = (text: string): Step => ({ kind: "say", text });
export const shell = (command: string): Action => ({ kind: "shell", command });
/** Creates a file with the CLI's own editing tool. The text ends with a line end. */
export const writeFile = (path: string, text: string): Action => ({ kind: "write", path, text });
export const callReeve = (tool: string, input: object = {}): Action => ({ kind: "reeve", tool, input });
export const callServer = (server: string, tool: string, input: object): Action => ({
  kind: "mcp",
  server,
  tool,
  input,
});
export const callBuiltin = (tool: string, input: object | string): Action => ({
  kind: "builtin",
  tool,
  input,
});
/** Several calls in one reply. */
export const together = (...calls: Action[]): Step => ({ kind: "together", calls });
export const contextFull: Step = { kind: "fail", status: 400, contextFull: true };
export const fail = (status: number): Step => ({ kind: "fail", status });
export const usageLimit = (resetAt: number): Step => ({ kind: "fail", status: 429, resetAt });
/** A reply that never comes. */
export const hang = (): Promise<Step> => new Promise(() => {});

/** Takes the steps one by one after each prompt, then says "Done." */
export function inOrder(...steps: (Step | Script)[]): Script {
  return (conversation) => {
    const step = steps[conversation.results.length] ?? say("Done.");
    return typeof step === "function" ? step(conversation) : step;
  };
}
