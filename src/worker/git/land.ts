import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { entryAt } from "../files.ts";
import { isLocal, listBranches } from "./branches.ts";
import { complaint, type GitOptions, type GitResult } from "./command.ts";
import { type Identity, REEVE, userGit } from "./host.ts";
import { commitsIn, type Mirror, passObjects } from "./mirror.ts";
import type { Target } from "./target.ts";
import { changedPaths } from "./tree.ts";
import { filesInTheWay, obstacleIn, type WorkTree, workTreeOn } from "./work-trees.ts";

/** A move of the target from `target.tip` to `candidate`. */
export interface Landing {
  mirror: Mirror;
  target: Target;
  candidate: string;
  /** Heeded up to the moment when git starts to move the branch. */
  signal: AbortSignal;
}

/** Compares and swaps. Returns null if the candidate landed, and otherwise why it did not. */
export async function land(landing: Landing): Promise<string | null> {
  const { mirror, target, candidate } = landing;
  const { repo } = mirror.project;
  if (!isLocal(repo)) return push(landing);

  const workTree = await workTreeOn(mirror.machine.hostEnv, repo, target.name);
  if (workTree) return fastForward(landing, workTree);
  await sendObjects(landing);
  const result = await write(landing, repo, [
    "update-ref",
    "-m",
    "reeve",
    refOf(target),
    candidate,
    target.tip,
  ]);
  return result.code === 0 ? null : `Git would not move ${target.name} in ${repo}: ${complaint(result)}`;
}

const refOf = (target: Target): string => `refs/heads/${target.name}`;

/** Neither a fast-forward nor a push would notice that commits were taken off the target. */
export const MOVED = "The target branch moved.";

export const PUSH = ["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--"];
export const PUSH_TIMEOUT_MS = 10 * 60_000;

async function push(landing: Landing): Promise<string | null> {
  const { mirror, target, candidate, signal } = landing;
  const { repo } = mirror.project;
  const { tips } = await listBranches(repo, mirror.reaching(mirror.paths.cache), signal);
  if (tips.get(target.name) !== target.tip) return MOVED;
  const args = [...PUSH, repo, `${candidate}:${refOf(target)}`];
  const result = await write(landing, mirror.paths.store, args, { timeoutMs: PUSH_TIMEOUT_MS });
  if (result.code === 0) return null;
  return `The push to ${target.name} failed (${complaint(result)}). See that you may push to it, or choose another target branch.`;
}

/**
 * Runs a command and puts `ORIG_HEAD` back, which the user may be counting on to undo a reset. Within an alias,
 * that outlives the worker too. With reftable it is no file, so only git can do it.
 */
const KEEPING_ORIG_HEAD = [
  "-c",
  `alias.reeve-keeping=!f() {
    kept=$(git rev-parse --quiet --verify ORIG_HEAD); git "$@"; code=$?
    if [ -n "$kept" ]; then git update-ref ORIG_HEAD "$kept"; else git update-ref -d ORIG_HEAD; fi
    return $code
  }; f`,
  "reeve-keeping",
];

async function fastForward(landing: Landing, workTree: WorkTree): Promise<string | null> {
  const { mirror, target, candidate } = landing;
  const { folder } = workTree;
  const git = userGit(mirror.machine.hostEnv, folder);
  const obstacle = await obstacleIn(git, workTree, await changedPaths(mirror.store, target.tip, candidate));
  if (obstacle) return obstacle;
  await sendObjects(landing);
  const now = await git.run(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
  if (now !== `${target.tip}\n${refOf(target)}`) return MOVED;

  const flags = ["--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
  const env = { GIT_REFLOG_ACTION: "reeve" };
  const result = await write(landing, folder, [...KEEPING_ORIG_HEAD, "merge", ...flags, candidate], { env });
  if (result.code === 0) return null;
  const files = [...result.stderr.matchAll(/^\t(.+)$/gm)].map(([, file = ""]) => file);
  if (files.length > 0) return filesInTheWay(folder, files);
  return `Git would not update ${folder}: ${complaint(result)}`;
}

/** Unlike a fetch, this takes no lock and writes nothing but objects, so it is safe to cut short. */
async function sendObjects({ mirror, target, candidate, signal }: Landing): Promise<void> {
  const git = userGit(mirror.machine.hostEnv, mirror.project.repo);
  await passObjects(mirror, mirror.store, candidate, [target.tip], (inputFile) =>
    git.run(["unpack-objects", "-q"], { inputFile, signal }),
  );
}

/** Runs the command that moves the branch. Once begun, it ends properly whatever becomes of the worker. */
async function write(
  landing: Landing,
  folder: string,
  args: string[],
  options?: GitOptions,
): Promise<GitResult> {
  const { mirror, target, signal } = landing;
  const log = mirror.paths.landingLog(target.name);
  signal.throwIfAborted();
  try {
    return await userGit(mirror.machine.hostEnv, folder, log).attempt(args, options);
  } finally {
    await rm(log, { force: true });
  }
}

/** After this long, the log is taken to be from a git that died with the machine. */
const EARLIER_LANDING_MS = 2 * 60_000;

/** Waits for the landing, if any, that a killed worker left running. */
export async function awaitEarlierLanding(
  mirror: Mirror,
  target: string,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    const log = await entryAt(mirror.paths.landingLog(target));
    if (!log || Math.abs(Date.now() - log.mtimeMs) > EARLIER_LANDING_MS) return;
    await sleep(50, undefined, { signal });
  }
}

/** The first of `candidates` that the target holds. */
export async function findLanded(
  { cache }: Mirror,
  target: Target,
  candidates: readonly string[],
): Promise<string | null> {
  for (const candidate of await commitsIn(cache, candidates)) {
    if (await cache.test(["merge-base", "--is-ancestor", candidate, target.tip])) return candidate;
  }
  return null;
}

/** Who the user commits as in their repository. If they have not said, Reeve. */
export async function authorFor({ machine, project, paths }: Mirror): Promise<Identity> {
  const git = userGit(machine.hostEnv, isLocal(project.repo) ? project.repo : paths.cache);
  const { stdout } = await git.attempt(["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"]);
  const [, name, email] = /^(.+) <(.+)> /.exec(stdout) ?? [];
  return name && email ? { name, email } : REEVE;
}
