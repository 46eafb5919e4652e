import { MAX_DIFF_BYTES } from "../../protocol/limits.ts";
import { mask } from "../../protocol/mask.ts";
import type { Diff, FileDiff, Work } from "../../protocol/outcome.ts";
import { changesType, PLAIN_MODE } from "../../protocol/patch.ts";
import type { Branch } from "./clone.ts";
import { failure, fields, type Git } from "./command.ts";
import { commitsIn, type Mirror } from "./mirror.ts";
import { MARKER_PATTERN, mergeOnto, type Span } from "./three-way.ts";

/** A saved branch, as the hub is told of it. */
export async function describeWork(
  mirror: Mirror,
  { target, base, head }: Branch,
  seen: Span | null,
  secrets: readonly string[],
): Promise<Work> {
  const { store } = mirror;

  // What was seen is first put on today's base, so that the target's own progress does not show.
  async function diffSince(earlier: Span): Promise<Diff | null> {
    if ((await commitsIn(store, [earlier.head])).length === 0) return null;
    return diffOf(store, (await mergeOnto(mirror, base, earlier)).tree, head, secrets);
  }

  const [diff, sinceSeen, marked] = await Promise.all([
    diffOf(store, base, head, secrets),
    seen && diffSince(seen),
    store.run(["diff-tree", "-r", "-z", "--name-only", `-G${MARKER_PATTERN}`, base, head]),
  ]);
  return { target, base, head, diff, sinceSeen, unresolved: fields(marked) };
}

/** Several times what is kept, so that one huge file, such as a lock file, does not crowd out the rest. */
const MAX_PATCH_BYTES = 8 * MAX_DIFF_BYTES;

const DIFF = ["diff-tree", "-r", "--find-renames"];

export async function diffOf(git: Git, from: string, to: string, secrets: readonly string[]): Promise<Diff> {
  const [listed, sections] = await Promise.all([listFiles(git, from, to), readSections(git, from, to)]);
  let room = MAX_DIFF_BYTES - JSON.stringify({ files: [], truncated: false }).length;
  function takeRoom(value: unknown): boolean {
    const bytes = Buffer.byteLength(JSON.stringify(value)) + 1;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  }

  // Names come first: a reviewer must at least learn of every file.
  const files = listed.filter(takeRoom);
  let truncated = files.length < listed.length;
  for (const file of truncated ? [] : files) {
    // By their place, since two files can have the same heading.
    const count = changesType(file) ? 2 : 1;
    const own = sections.splice(0, count);
    if (own.includes(null)) continue;
    const patch = own.length < count ? null : mask(own.join(""), secrets);
    if (patch !== null && takeRoom(patch)) file.patch = patch;
    else truncated = true;
  }
  return { files, truncated };
}

const STATUSES: Record<string, FileDiff["status"]> = { A: "added", D: "deleted", R: "renamed" };

async function listFiles(git: Git, from: string, to: string): Promise<FileDiff[]> {
  const parts = fields(await git.run([...DIFF, "-z", "--raw", "--numstat", from, to])).reverse();
  const next = (): string => parts.pop() ?? "";
  const files: FileDiff[] = [];
  while (parts.at(-1)?.startsWith(":")) {
    const [before = "", after = "", , , letter = ""] = next().slice(1).split(" ");
    const status = STATUSES[letter.charAt(0)] ?? "modified";
    const isPlain = [before, after].every((mode) => mode === PLAIN_MODE || Number(mode) === 0);
    const modes = isPlain ? {} : { modes: { from: before, to: after } };
    const origin = status === "renamed" ? { oldPath: next() } : {};
    files.push({ path: next(), ...origin, status, ...modes, added: 0, removed: 0, patch: null });
  }
  return files.map((file) => {
    const [added, removed] = next().split("\t");
    if (file.status === "renamed") parts.splice(-2);
    // A binary file's counts are dashes.
    return { ...file, added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

/** The hunks under each heading, or null for a binary file, in the order of `listFiles`, as far as they were read. */
async function readSections(git: Git, from: string, to: string): Promise<(string | null)[]> {
  const args = [...DIFF, "--patch", from, to];
  const result = await git.attempt(args, { maxBytes: MAX_PATCH_BYTES });
  if (result.code !== 0 && !result.truncated) throw failure(args, result);

  // Not /^/m, which would also split at a carriage return inside a line.
  const sections = result.stdout.split(/(?<=\n)(?=diff --git )/).map((section) => {
    const start = section.indexOf("\n@@ ");
    return start >= 0 ? section.slice(start + 1) : section.includes("\nBinary files ") ? null : "";
  });
  return result.truncated ? sections.slice(0, -1) : sections;
}
