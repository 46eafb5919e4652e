import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cloneRepo, fingerprint, makeRepo, tempFolder } from "../../../test/harness/repo.ts";
import { required, saying, startRig } from "../../../test/harness/worker-rig.ts";

const commit = (file: string, text = file): string =>
  `echo ${text} >${file}; git add .; git commit -qm ${file};`;

describe("work is recovered when the agent", () => {
  test.each([
    ["deletes .git", "rm -rf .git"],
    ["starts a new repository", "rm -rf .git; git init -q"],
    ["garbles the index", "echo junk >.git/index"],
    ["leaves locks behind", "touch .git/index.lock .git/HEAD.lock .git/refs/heads/reeve/T-1-sample.lock"],
    ["switches to a new branch", "git checkout -qb other"],
    ["goes back to the target branch", "git checkout -q main"],
    ["deletes its branch", "git checkout -q --detach; git branch -qD reeve/T-1-sample"],
    ["rewrites the base commit", "git reset -q --soft main; git commit -q --amend -m Rewritten"],
  ])("%s", async (_, mischief) => {
    const rig = await startRig(makeRepo());
    const saved = await rig.build(`${commit("a")} ${mischief}; echo b >b`);
    expect(saved.paths).toEqual(["a", "b"]);
    expect(rig.store.git("merge-base", saved.base, saved.head)).toBe(saved.base);
    const next = await rig.build(`${commit("c")} git branch --show-current`, { saved });
    expect(next).toMatchObject({ paths: ["a", "b", "c"], reply: "reeve/T-1-sample" });
  });

  test("leaves a rebase half done", async () => {
    const rig = await startRig(makeRepo());
    const work = await rig.build(
      `git checkout -qb other; ${commit("a", "theirs")} git checkout -q -; ${commit("a", "mine")} ${commit("b")}
       git rebase other || echo stray >stray`,
    );
    expect(work.paths).toEqual(["a", "b"]);
    expect(rig.store.git("show", `${work.head}:a`)).toBe("mine");
    expect(rig.store.git("show", `${work.head}^2:stray`)).toBe("stray");
    expect(work.transcript).toContain("kept in its history");
    expect((await rig.build("git status")).reply).not.toContain("rebase");
  });

  test("puts a link in a folder's place", async () => {
    const rig = await startRig(makeRepo({ "docs/a": "a\n" }));
    expect((await rig.build("rm -r docs; ln -s . docs; echo b >b")).paths).toEqual(["b", "docs", "docs/a"]);
  });

  test("runs Python in a repository that ignores nothing", async () => {
    const rig = await startRig(makeRepo());
    expect((await rig.build("mkdir -p app/__pycache__; touch app/a.py app/__pycache__/a.pyc")).paths).toEqual(
      ["app/a.py"],
    );
  });

  test("makes a repository inside its checkout", async () => {
    const rig = await startRig(makeRepo());
    expect((await rig.build("git init -q app; echo a >app/a")).paths).toEqual(["app/a"]);
  });
});

describe("a checkout keeps to itself", () => {
  test.each([
    ["is deleted", () => "rm -rf .git; ! git status"],
    ["becomes a link", (gitDir: string) => `rm -rf .git; ln -s '${gitDir}' .git`],
  ])("when its .git %s, even with no sandbox and inside another repository", async (_, mischief) => {
    const outer = makeRepo();
    const before = fingerprint({ ...outer, path: join(outer.path, ".git") });
    const rig = await startRig(makeRepo(), {}, { dataDir: join(outer.path, "data"), sandbox: "off" });
    expect((await rig.build(`echo a >a; ${mischief(join(outer.path, ".git"))}`)).paths).toEqual(["a"]);
    expect(fingerprint({ ...outer, path: join(outer.path, ".git") })).toEqual(before);
  });

  test("when hooks and filters are planted in it", async ({ skip }) => {
    const outside = tempFolder();
    const rig = await startRig(makeRepo());
    skip(rig.sandbox.kind === "none" && !process.env.CI, "needs a sandbox");
    const touch = `touch ${join(outside, "ran")}`;
    const work = await rig.build(
      `mkdir .git/hooks; printf '#!/bin/sh\\nexit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/*
       git config hook.lint.event pre-commit; git config hook.lint.command false
       git config filter.x.clean '${touch}; cat'; echo '* filter=x' >.git/info/attributes; echo a >a`,
    );
    expect(work.paths).toEqual(["a"]);
    expect(readdirSync(outside)).toEqual([]);
  });

  test("and sees neither the store nor another task's work, nor can it write to the cache", async ({
    skip,
  }) => {
    const rig = await startRig(makeRepo());
    skip(rig.sandbox.kind === "none" && !process.env.CI, "needs a sandbox");
    const other = await rig.build("echo a >a", { taskId: "T-2" });
    const { store, cache } = rig.layout.project("p");
    const tries = [
      `ls ${store}`,
      `ls ${rig.checkoutOf("T-2").path}`,
      `git cat-file -e ${other.head}`,
      `touch ${cache}/x`,
    ];
    const { reply } = await rig.build(tries.map((each) => `${each} 2>/dev/null || echo no`).join("\n"));
    expect(reply).toBe("no\nno\nno\nno");
  });

  test("whatever git variables the worker was started with", async () => {
    const other = makeRepo();
    const before = fingerprint(other);
    const repo = makeRepo({ "mine.txt": "mine\n" });
    const gitDir = join(other.path, ".git");
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: other.path, GIT_INDEX_FILE: join(gitDir, "index") };
    const rig = await startRig(repo, {}, { env });
    expect(await rig.merge([(await rig.build("cp mine.txt a")).change])).toEqual({
      result: "landed",
      commit: repo.tip(),
    });
    expect(fingerprint(other)).toEqual(before);
  });

  test("and outlives the locks of a killed worker", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const saved = await rig.build("echo a >a");
    const { store, cache } = rig.layout.project("p");
    rig.checkoutOf().write({ ".git/index.lock": "", unsaved: "unsaved\n" });
    for (const lock of [`${store}/refs/heads/reeve/T-1-sample.lock`, `${cache}/refs/heads/main.lock`])
      writeFileSync(lock, "");
    repo.commit({ theirs: "new\n" });
    await rig.restart();
    await rig.build(commit("b"), { saved });
    expect((await rig.build("true", { saved, sync: true })).paths).toEqual(["a", "b", "unsaved"]);
  });
});

describe("copied files", () => {
  test("reach the checkout and the checks, and no commit, even when they are added by force", async () => {
    const repo = makeRepo({ ".gitignore": ".env\n", "config/app.json": "{}\n" });
    repo.write({ ".env": "PORT=1\n", "config/local [1].json": "{}\n", "config/app.json": "uncommitted\n" });
    const rig = await startRig(repo, {
      copyFiles: [".env", "config", "absent"],
      checks: required("grep PORT .env"),
    });
    const work = await rig.build(
      "cat .env config/app.json; git status --short; git add -f .env config; git commit -qm Oops; echo 1 >>config/app.json",
    );
    expect(work).toMatchObject({ reply: "PORT=1\n{}", paths: ["config/app.json"] });
    expect(rig.store.git("rev-list", "--objects", work.head)).not.toMatch(/\.env|local/);
    expect(rig.checkoutOf().read(".env")).toBe("PORT=1\n");
    expect(await rig.check(work.change)).toMatchObject([{ status: "passed" }]);
  });

  test("are not written through a link that the branch put in their way", async () => {
    const outside = tempFolder();
    const repo = makeRepo();
    repo.write({ "config/key": "private\n" });
    const rig = await startRig(repo, { checks: required("true") });
    const { change } = await rig.build(`ln -s ${outside} config`);
    rig.project.copyFiles = ["config/key"];
    await rig.check(change);
    expect(readdirSync(outside)).toEqual([]);
  });

  test("have to be inside the repository", async () => {
    const rig = await startRig(makeRepo(), { copyFiles: ["../elsewhere"] });
    expect(await rig.run(rig.turnSpec("true"))).toEqual({
      result: "broken",
      message: saying("../elsewhere"),
    });
  });
});

describe("work builds and lands in a repository with", () => {
  test("nested submodules", async () => {
    const library = makeRepo({ "lib.txt": "library\n" });
    library.git("submodule", "add", makeRepo({ "deep.txt": "deep\n" }).path, "deep");
    library.commit({});
    const repo = makeRepo();
    repo.git("submodule", "add", library.path, "vendor/lib");
    repo.git("submodule", "update", "--init", "--recursive");
    repo.commit({});
    const read = "cat vendor/lib/lib.txt vendor/lib/deep/deep.txt";
    const rig = await startRig(repo, { setup: ["git submodule update --init"], checks: required(read) });

    const saved = await rig.build(`${read}; echo a >a`);
    expect(saved).toMatchObject({ reply: "library\ndeep", paths: ["a"] });

    library.commit({ "lib.txt": "newer\n" });
    repo.git("-C", "vendor/lib", "pull", "--quiet");
    repo.git("commit", "--all", "--message", "Update the library");
    expect(await rig.merge([saved.change])).toEqual({ result: "landed", commit: repo.tip() });
    const synced = await rig.build(`${read}; echo edit >>vendor/lib/lib.txt`, { saved, sync: true });
    expect(synced).toMatchObject({ reply: "newer\ndeep", transcript: saying("not saved: vendor/lib") });
  });

  test("Git LFS pointers, with or without Git LFS", async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"ab".repeat(32)}\nsize 12345\n`;
    const repo = makeRepo({
      ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n",
      "model.bin": pointer,
    });
    const rig = await startRig(repo, { checks: required("grep -q oid model.bin") });
    rig.setUserConfig('[filter "lfs"]\n\trequired = true\n\tsmudge = false\n\tclean = cat\n');
    const work = await rig.build("git status --short; echo a >a");
    expect(work).toMatchObject({ reply: "", paths: ["a"] });
    expect(await rig.merge([work.change])).toEqual({ result: "landed", commit: repo.tip() });
    expect(repo.read("model.bin")).toBe(pointer);
  });

  test("a shallow history", async () => {
    const origin = makeRepo();
    origin.commit({ second: "2\n" });
    const repo = cloneRepo(origin, "--depth=1");
    const rig = await startRig(repo, { checks: required("git log") });
    const work = await rig.build("git log --format=%s; echo a >a");
    repo.commit({ third: "3\n" });
    expect(work.reply).toBe("Change files");
    expect(await rig.merge([work.change])).toEqual({ result: "landed", commit: repo.tip() });
    expect(existsSync(join(repo.path, "a"))).toBe(true);
    expect(repo.git("fsck", "--no-dangling")).toBe("");
  });

  test("SHA-256 object ids", async () => {
    const repo = makeRepo(undefined, { init: ["--object-format=sha256"] });
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: saying(/^\w{64}$/) });
  });
});
