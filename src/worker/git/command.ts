import { createReadStream, createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ConfinedProcess } from "../sandbox/confinement.ts";

export type Env = Readonly<Record<string, string>>;

export interface GitOptions {
  input?: string;
  inputFile?: string;
  outputFile?: string;
  /** Output past this is dropped, and the command is ended. */
  maxBytes?: number;
  env?: Env;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface GitResult {
  code: number | null;
  stdout: string;
  stderr: string;
  truncated: boolean;
}

/** Git in one repository. */
export interface Git {
  attempt(args: readonly string[], options?: GitOptions): Promise<GitResult>;
  /** The output without its last line end. Throws unless the command succeeds. */
  run(args: readonly string[], options?: GitOptions): Promise<string>;
  /** For a command that answers yes with 0 and no with 1. */
  test(args: readonly string[], options?: GitOptions): Promise<boolean>;
}

/** Those at which Reeve's commands would run a hook. */
const HOOK_EVENTS = [
  ...["reference-transaction", "post-index-change", "post-checkout", "post-merge", "pre-push"],
  ...["pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit"],
];

/** Whatever a repository's config says, Reeve's git runs none of its hooks and leaves nothing running. */
const ALWAYS = [
  "core.hooksPath=/dev/null",
  // For hooks that are defined in config. Git heeds this from 2.55.
  ...HOOK_EVENTS.map((event) => `hook.${event}.enabled=false`),
  "core.fsmonitor=",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const MAX_COMPLAINT_BYTES = 1024 * 1024;
const MAX_COMPLAINT_CHARS = 1000;

export function gitOver(start: (args: readonly string[], env: Env) => ConfinedProcess): Git {
  async function attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    options.signal?.throwIfAborted();
    const result = await drive(start([...ALWAYS, ...args], { LC_ALL: "C", ...options.env }), options);
    options.signal?.throwIfAborted();
    return result;
  }
  return {
    attempt,
    async run(args, options) {
      const result = await attempt(args, options);
      if (result.code !== 0 || result.truncated) throw failure(args, result);
      return result.stdout.replace(/\n$/, "");
    },
    async test(args, options) {
      const result = await attempt(args, options);
      if (result.code !== 0 && result.code !== 1) throw failure(args, result);
      return result.code === 0;
    },
  };
}

/** The same git, with each command first changed by `prepare`. */
export function preparing(
  git: Git,
  prepare: (args: readonly string[]) => Promise<{ settings: string[]; env: Env }>,
): Git {
  const prepared =
    <Result>(command: (args: readonly string[], options?: GitOptions) => Promise<Result>) =>
    async (args: readonly string[], options?: GitOptions): Promise<Result> => {
      const { settings, env } = await prepare(args);
      return command([...settings, ...args], { ...options, env: { ...options?.env, ...env } });
    };
  return { attempt: prepared(git.attempt), run: prepared(git.run), test: prepared(git.test) };
}

async function drive(child: ConfinedProcess, options: GitOptions): Promise<GitResult> {
  const { input, inputFile, outputFile, signal, maxBytes = MAX_OUTPUT_BYTES } = options;
  const timer = setTimeout(child.kill, options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  signal?.addEventListener("abort", child.kill);
  try {
    // If git stops reading early, its exit code says why.
    if (inputFile) pipeline(createReadStream(inputFile), child.stdin).catch(() => {});
    else child.stdin.end(input);
    const [stdout, stderr, { code }] = await Promise.all([
      outputFile ? pipeline(child.stdout, createWriteStream(outputFile)) : read(child.stdout, maxBytes),
      read(child.stderr, MAX_COMPLAINT_BYTES),
      child.exited,
    ]);
    return { code, stdout: stdout?.text ?? "", stderr: stderr.text, truncated: stdout?.truncated ?? false };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", child.kill);
    child.kill();
    await child.exited;
  }
}

async function read(stream: Readable, maxBytes: number): Promise<{ text: string; truncated: boolean }> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    // Leaving the loop closes the pipe, which ends git.
    if (bytes > maxBytes) break;
  }
  return { text: Buffer.concat(chunks).toString(), truncated: bytes > maxBytes };
}

export function failure(args: readonly string[], result: GitResult): Error {
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  return new Error(`git ${command} failed: ${complaint(result)}`);
}

/** What git said was wrong, on one line and without its hints. */
export function complaint({ code, stderr }: GitResult): string {
  const said = stderr
    .split("\n")
    .filter((line) => !line.startsWith("hint:"))
    .map((line) => line.replace(/^(fatal|error): /, ""))
    .join(" ")
    .replace(/\s+/g, " ")
    // The same trouble must read the same, or each try would be announced as a new hold.
    .replace(/ after \d+ (ms|milliseconds)\b/g, "")
    .trim()
    .slice(0, MAX_COMPLAINT_CHARS);
  return said || (code === null ? "it took too long" : `it exited with ${code}`);
}

/** The entries of output that was asked for with `-z`. */
export function fields(output: string): string[] {
  return output.split("\0").filter((field) => field !== "");
}
