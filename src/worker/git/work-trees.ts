import { join } from "node:path";
import { entryAt, readIfThere } from "../files.ts";
import type { HostEnv } from "../sandbox/confinement.ts";
import { nameSome } from "./branches.ts";
import { fields, type Git } from "./command.ts";
import { userGit } from "./host.ts";
import type { ChangedPath } from "./tree.ts";

/** A working tree of the user's repository: the main one, or a linked one. */
export interface WorkTree {
  folder: string;
  /** Null if the folder is gone. */
  gitDir: string | null;
}

/** The working tree that has `branch` checked out, or is in the middle of rebasing it. */
export async function workTreeOn(hostEnv: HostEnv, repo: string, branch: string): Promise<WorkTree | null> {
  const ref = `refs/heads/${branch}`;
  const listing = await userGit(hostEnv, repo).run(["worktree", "list", "--porcelain"]);
  for (const lines of listing.split("\n\n").map((entry) => entry.split("\n"))) {
    const isOnBranch = lines.includes(`branch ${ref}`);
    if (!isOnBranch && !lines.includes("detached")) continue;
    const folder = lines[0]?.replace("worktree ", "") ?? "";
    const found = await userGit(hostEnv, folder).attempt(["rev-parse", "--absolute-git-dir"]);
    const gitDir = found.code === 0 ? found.stdout.replace(/\n$/, "") : null;
    if (isOnBranch || (gitDir && (await returnsTo(gitDir)).some((name) => name === ref || name === branch))) {
      return { folder, gitDir };
    }
  }
  return null;
}

/** The branches that a detached HEAD goes back to when its rebase or bisection ends. */
async function returnsTo(gitDir: string): Promise<(string | undefined)[]> {
  const files = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
  return Promise.all(files.map(async (file) => (await readIfThere(join(gitDir, file)))?.trim()));
}

const UNFINISHED = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  sequencer: "cherry-pick or revert",
  BISECT_START: "bisection",
};

async function unfinishedIn(git: Git, gitDir: string): Promise<string | null> {
  for (const [file, command] of Object.entries(UNFINISHED)) {
    if (await entryAt(join(gitDir, file))) return command;
  }
  // These are refs, which with reftable are no files.
  const picked = await git.run([
    "rev-list",
    "-1",
    "--ignore-missing",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "--",
  ]);
  return picked ? UNFINISHED.sequencer : null;
}

/** Why the working tree cannot take `changes` now, with the fix. Finding out writes nothing. */
export async function obstacleIn(
  git: Git,
  { folder, gitDir }: WorkTree,
  changes: readonly ChangedPath[],
): Promise<string | null> {
  if (!gitDir) {
    return `The target branch is checked out in ${folder}, which is gone. Bring it back, or run \`git worktree prune\`.`;
  }
  const command = await unfinishedIn(git, gitDir);
  if (command) return `A ${command} is in progress in ${folder}. Finish or abort it.`;

  const status = await git.run(["status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"]);
  const edited = new Set(fields(status).map((line) => line.slice(3)));
  // Where the file system ignores case, a file that is renamed by case alone seems to be there already.
  const leaving = new Set(
    changes.filter(({ how }) => how === "deleted").map(({ path }) => path.toLowerCase()),
  );
  const inTheWay: string[] = [];
  for (const { path, how } of changes) {
    const present =
      how === "added" && !leaving.has(path.toLowerCase()) && (await entryAt(join(folder, path)));
    if (edited.has(path) || (present && !present.isDirectory())) inTheWay.push(path);
  }
  return inTheWay.length > 0 ? filesInTheWay(folder, inTheWay) : null;
}

export function filesInTheWay(folder: string, files: readonly string[]): string {
  return `Landing would overwrite files of yours in ${folder}: ${nameSome(files)}. Commit, stash or move them.`;
}
