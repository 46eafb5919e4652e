import { isAbsolute } from "node:path";
import pRetry, { AbortError } from "p-retry";
import { Problem } from "../../protocol/errors.ts";
import { complaint, type Git, type GitOptions } from "./command.ts";

export const isLocal = (repo: string): boolean => isAbsolute(repo);

/** The repository cannot be read for now. `retryAt` is when its forge has said to come back. */
export class Unreachable extends Problem {
  constructor(
    message: string,
    readonly retryAt?: number,
  ) {
    super(message);
  }
}

export interface Branches {
  tips: ReadonlyMap<string, string>;
  /** The branch that HEAD is on, if it has a commit. */
  current: string | null;
}

/** Runs a command that reads from the user's repository. A network gets a second and a third chance. */
export function readFrom(
  repo: string,
  git: Git,
  args: readonly string[],
  options: GitOptions,
): Promise<string> {
  const overNetwork = !isLocal(repo) && !repo.startsWith("file:");
  const fix = overNetwork
    ? "Check the project's URL, and that its forge's token, or `git ls-remote` with no password, can read it."
    : "Set the project's repo to the top folder of a git repository.";
  async function read(): Promise<string> {
    // Only what git itself fails at is worth another try.
    const result = await git.attempt(args, options).catch((error: Error) => {
      throw new AbortError(error);
    });
    if (result.code === 0) return result.stdout;
    if (!overNetwork && result.stderr.includes("lazy fetching disabled")) {
      throw new Unreachable(
        `${repo} is a partial clone, from which git will not fetch. Set the project's repo to a full clone, or to its URL.`,
      );
    }
    throw new Unreachable(`Git cannot read ${repo} (${complaint(result)}). ${fix}`);
  }
  return pRetry(read, { retries: overNetwork ? 2 : 0, minTimeout: 500, signal: options.signal });
}

const LISTING_TIMEOUT_MS = 60_000;

/** The branches of the user's repository, of which there is at least one. */
export async function listBranches(repo: string, git: Git, signal: AbortSignal): Promise<Branches> {
  const args = ["ls-remote", "--symref", "--", repo, "HEAD", "refs/heads/*"];
  const listing = await readFrom(repo, git, args, { signal, timeoutMs: LISTING_TIMEOUT_MS });
  const lines = listing.matchAll(/^([0-9a-f]+)\trefs\/heads\/(.+)$/gm);
  const tips = new Map([...lines].map(([, tip = "", name = ""]) => [name, tip]));
  if (tips.size === 0) {
    throw new Problem(
      `${repo} has no commits yet. Make one, if only with \`git commit --allow-empty -m "Start"\`, and try again.`,
    );
  }
  return { tips, current: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null };
}

/** The branch called `wanted`, or for null the repository's default branch. */
export function pickBranch(repo: string, { tips, current }: Branches, wanted: string | null): string {
  const names = [...tips.keys()];
  const name = wanted ?? current ?? (names.length === 1 ? names[0] : undefined);
  if (name !== undefined && tips.has(name)) return name;
  const lack = name === undefined ? "is not on a branch" : `has no branch "${name}"`;
  throw new Problem(`${repo} ${lack}. Set the target branch to one that it has: ${nameSome(names)}.`);
}

const MAX_NAMES = 10;

export function nameSome(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
