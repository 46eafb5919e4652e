import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Commit } from "../../protocol/assignment.ts";
import { folderInside } from "../files.ts";
import { nameSome } from "./branches.ts";
import { type Branch, type Clone, markBase } from "./clone.ts";
import { fields, type Git } from "./command.ts";

export type Notify = (text: string) => Promise<void>;

/**
 * Commits what is left in a checkout to its branch, whatever state the agent left git in, and returns
 * the head. The head descends from the base, and none of its commits has any of the `copied` paths.
 */
export async function commitWork(
  clone: Clone,
  branch: Branch,
  copied: readonly string[],
  notify: Notify,
): Promise<string> {
  const git = clone.gitIn(clone.folder);
  const status = await readStatus(git);

  async function commitStaged(): Promise<void> {
    if (copied.length > 0) await git.run(["reset", "--quiet", branch.base, "--", ...copied]);
    // Exits with 1 if that left nothing to commit.
    await git.test(["commit", "--quiet", "--no-verify", "--message", "Save work in progress"]);
  }

  await dropUnfinishedCommands(clone.folder);
  await flatten(clone.folder, status.nestedRepositories);
  if (status.editedSubmodules.length > 0) {
    await notify(`Changes inside a submodule are not saved: ${nameSome(status.editedSubmodules)}.`);
  }
  if (!status.isDirty && status.branch === branch.name && status.head === branch.head) return branch.head;
  await stage(git, status.unstaged);
  if (status.isDirty) await commitStaged();
  if (status.branch !== branch.name) await rejoin(git, branch, notify);

  const readHead = async (): Promise<string> => Commit.parse(await git.run(["rev-parse", "HEAD"]));
  const [head, isOnBase, leak] = await Promise.all([
    readHead(),
    git.test(["merge-base", "--is-ancestor", branch.base, "HEAD"]),
    copied.length > 0 &&
      git.run(["rev-list", "-1", "--full-history", `${branch.base}..HEAD`, "--", ...copied]),
  ]);
  if (isOnBase && !leak) return head;

  await git.run(["reset", "--quiet", "--soft", branch.head]);
  await commitStaged();
  const fault = leak ? "held a file that is never committed" : "did not build on the task's base";
  await notify(`This turn's commits ${fault}, so they were replaced by one.`);
  return readHead();
}

interface Status {
  branch: string | undefined;
  head: string | undefined;
  isDirty: boolean;
  unstaged: string[];
  nestedRepositories: string[];
  editedSubmodules: string[];
}

async function readStatus(git: Git): Promise<Status> {
  const args = ["status", "--porcelain=v2", "--branch", "--untracked-files=all", "--no-renames", "-z"];
  const lines = fields(await git.run(args));
  const matching = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
  return {
    branch: matching(/^# branch\.head (.+)/)[0],
    head: matching(/^# branch\.oid (.+)/)[0],
    isDirty: lines.some((line) => !line.startsWith("#")),
    unstaged: matching(/^(?:\?|1 .[^.](?: \S+){6}|u(?: \S+){9}) (.+)/s),
    // Only a repository is listed as a folder when all untracked files are asked for.
    nestedRepositories: matching(/^\? (.+)\/$/s),
    editedSubmodules: matching(/^1 \S+ S.(?:M.|.U)(?: \S+){5} (.+)/s),
  };
}

const MAX_NAMED_PATHS = 100;

/** Unless told which files to add, git stores anew every file that is as young as the index: all of a new clone. */
async function stage(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const named = paths.length <= MAX_NAMED_PATHS ? await git.attempt(["add", "--all", "--", ...paths]) : null;
  // Some paths cannot be named, such as one that is not UTF-8.
  if (named?.code !== 0) await git.run(["add", "--all"]);
}

async function dropUnfinishedCommands(folder: string): Promise<void> {
  for (const state of ["rebase-merge", "rebase-apply", "sequencer"]) {
    await rm(join(folder, ".git", state), { force: true, recursive: true });
  }
}

/** Git would save a repository inside the checkout as a pointer to a commit that exists nowhere else. */
async function flatten(root: string, repositories: readonly string[]): Promise<void> {
  for (const path of repositories) {
    const folder = await folderInside(root, path);
    if (folder && folder !== root) await rm(join(folder, ".git"), { force: true, recursive: true });
  }
}

/** Returns from another branch, or from the middle of a rebase, and brings along what was done there. */
async function rejoin(git: Git, branch: Branch, notify: Notify): Promise<void> {
  const stray = await git.run(["rev-parse", "HEAD"]);
  const own = await git.attempt(["rev-parse", "--verify", `refs/heads/${branch.name}`]);
  await git.run(["checkout", "--quiet", "-B", branch.name, own.code === 0 ? own.stdout.trim() : branch.head]);
  await markBase(git, branch);

  const merge = ["merge", "--quiet", "--message", "Bring in work left outside the task's branch"];
  if ((await git.attempt([...merge, stray])).code === 0) {
    return notify(`The checkout was left off ${branch.name}. What was done there is now on that branch.`);
  }
  await git.run(["reset", "--quiet", "--hard"]);
  await git.run([...merge, "--strategy=ours", "--allow-unrelated-histories", stray]);
  return notify(
    `The checkout was left off ${branch.name}, in conflict with it. The branch stands as it was, and the rest is kept in its history as commit ${stray.slice(0, 12)}.`,
  );
}
