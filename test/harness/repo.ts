import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";

/** Contents by path. Null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

/** A real git repository, standing for the user's. */
export interface Repo {
  path: string;
  git(...args: string[]): string;
  write(files: Files): void;
  read(path: string): string;
  /** Writes the files and commits them, and nothing else. Returns the commit. */
  commit(files: Files, message?: string): string;
  tip(branch?: string): string;
}

/** A folder that is removed when the running test ends. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "reeve-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Tester",
  GIT_AUTHOR_EMAIL: "tester@example.com",
  GIT_COMMITTER_NAME: "Tester",
  GIT_COMMITTER_EMAIL: "tester@example.com",
};

/** For a test of what git has only from this version on, such as "2.45". */
export function lacksGit(version: string): boolean {
  const [installed = ""] = /\d+\.\d+/.exec(execFileSync("git", ["version"], { encoding: "utf8" })) ?? [];
  return installed.localeCompare(version, "en", { numeric: true }) < 0;
}

/** The repository at `path`. Its own commands run no hooks, so that a test can tell whether Reeve's do. */
export function repoAt(path: string): Repo {
  const settings = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    "protocol.file.allow=always",
    "maintenance.auto=false",
  ];
  const repo: Repo = {
    path,
    git: (...args) =>
      execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
        cwd: path,
        env: GIT_ENV,
        encoding: "utf8",
        stdio: "pipe",
      }).trimEnd(),
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        const file = join(path, name);
        mkdirSync(dirname(file), { recursive: true });
        if (content === null) rmSync(file);
        else writeFileSync(file, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
      }
    },
    read: (name) => readFileSync(join(path, name), "utf8"),
    commit(files, message = "Change files") {
      repo.write(files);
      const names = Object.keys(files);
      if (names.length > 0) repo.git("add", "--force", "--", ...names);
      repo.git("commit", "--allow-empty", "--message", message);
      return repo.tip();
    },
    tip: (branch = "HEAD") => repo.git("rev-parse", branch),
  };
  return repo;
}

export interface RepoOptions {
  branch?: string;
  /** The name of its folder. */
  name?: string;
  /** More arguments for `git init`. */
  init?: string[];
  /** Where it is made, for one that outlives a test. */
  within?: string;
}

/** A repository with one commit of `files`, or with none for null. It has no remote and no identity. */
export function makeRepo(
  files: Files | null = { "README.md": "# Sample\n" },
  { branch = "main", name = "project", init = [], within = tempFolder() }: RepoOptions = {},
): Repo {
  const repo = repoAt(join(within, name));
  mkdirSync(repo.path);
  repo.git("init", "--initial-branch", branch, ...init);
  if (files) repo.commit(files, "Start");
  return repo;
}

/** A clone, made with such flags as `--bare` or `--depth=1`. */
export function cloneRepo(origin: Repo, ...flags: string[]): Repo {
  const path = join(tempFolder(), "clone");
  origin.git("clone", ...flags, urlOf(origin), path);
  return repoAt(path);
}

export const urlOf = (repo: Repo): string => `file://${repo.path}`;

/** A digest of every file under the repository's folder, `.git` included. */
export function fingerprint({ path }: Repo): Record<string, string> {
  const files = readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    files.map((file) => [
      relative(path, file),
      createHash("sha256").update(readFileSync(file)).digest("hex"),
    ]),
  );
}
