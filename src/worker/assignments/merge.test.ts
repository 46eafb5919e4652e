import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  cloneRepo,
  fingerprint,
  lacksGit,
  makeRepo,
  type Repo,
  repoAt,
  tempFolder,
  urlOf,
} from "../../../test/harness/repo.ts";
import { required, saying, startRig } from "../../../test/harness/worker-rig.ts";

/** The files that differ from `before`, apart from new objects. */
function changedSince(before: Record<string, string>, repo: Repo): string[] {
  const after = fingerprint(repo);
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path] && !/objects\/[0-9a-f]{2}\/[0-9a-f]+$/.test(path))
    .sort();
}

/** Returns the folder in which any hook that runs leaves its name. */
function plantHooks(repo: Repo, folder: string): string {
  const ran = tempFolder();
  const hooks =
    "reference-transaction post-merge post-checkout post-index-change pre-auto-gc pre-push update fsmonitor";
  repo.write(
    Object.fromEntries(
      hooks.split(" ").map((name) => [`${folder}/${name}`, `#!/bin/sh\ntouch ${ran}/${name}\n`]),
    ),
  );
  repo.git("config", "core.fsmonitor", join(repo.path, folder, "fsmonitor"));
  // From git 2.54, config can define them too.
  repo.git("config", "hook.a=b.command", `touch ${ran}/configured; :`);
  for (const event of hooks.split(" ")) repo.git("config", "--add", "hook.a=b.event", event);
  return ran;
}

describe("landing", () => {
  test("updates a checked-out target, runs no hook and leaves nothing else behind", async () => {
    const repo = makeRepo({ "mine.txt": "mine\n", ".gitignore": "*.log\n" }, { name: "mön dépôt" });
    repo.git("config", "merge.autoStash", "true");
    repo.git("config", "branch.main.mergeOptions", "--no-ff --squash");
    repo.write({ "mine.txt": "edited\n", "untracked.txt": "u\n", "debug.log": "ignored\n" });
    const ran = plantHooks(repo, ".git/hooks");
    const rig = await startRig(repo);
    const { change } = await rig.build("echo 1 >a; git add a; git commit -qm One; echo 2 >>a");
    const before = fingerprint(repo);

    const message = `🚀 "Quotes" / $(slashes)\n\n# Not a comment`;
    expect(await rig.merge([{ ...change, message }])).toEqual({ result: "landed", commit: repo.tip() });
    expect(repo.git("log", "--format=%an|%cn|%B", `${change.base}..`)).toBe(`Reeve|Reeve|${message}`);
    expect(changedSince(before, repo)).toEqual([
      ".git/index",
      ".git/logs/HEAD",
      ".git/logs/refs/heads/main",
      ".git/refs/heads/main",
      "a",
    ]);
    expect(readdirSync(ran)).toEqual([]);
  });

  test("commits as the user, one commit for each change, and keeps their ORIG_HEAD", async () => {
    const repo = makeRepo();
    repo.git("config", "user.name", "Test Üser");
    repo.git("config", "user.email", "user@example.com");
    const undone = repo.commit({ undone: "x\n" });
    repo.git("reset", "--hard", "HEAD~");
    const rig = await startRig(repo);
    const first = await rig.build("echo a >a");
    const second = await rig.build("echo b >>a", { taskId: "T-2", stack: [first.change] });
    await rig.merge([first.change, second.change]);
    expect(repo.git("log", "-2", "--format=%s, %an, %ce")).toBe(
      "Do T-2, Test Üser, user@example.com\nDo T-1, Test Üser, user@example.com",
    );
    expect(repo.tip("ORIG_HEAD")).toBe(undone);
  });

  test.skipIf(lacksGit("2.45"))("with reftable, waits for a revert too, and keeps ORIG_HEAD", async () => {
    const repo = makeRepo(undefined, { init: ["--ref-format=reftable"] });
    const undone = repo.commit({ undone: "x\n" });
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    repo.git("revert", "--no-commit", "HEAD");
    expect(await rig.merge([change])).toMatchObject({ message: saying("revert is in progress") });

    repo.git("reset", "--hard", "HEAD~");
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: repo.tip() });
    expect(repo.tip("ORIG_HEAD")).toBe(undone);
  });

  test("moves only the branch in a bare repository", async () => {
    const repo = cloneRepo(makeRepo(), "--bare");
    const ran = plantHooks(repo, "hooks");
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    const before = fingerprint(repo);
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: repo.tip("main") });
    expect(changedSince(before, repo)).toEqual(["refs/heads/main"]);
    expect(readdirSync(ran)).toEqual([]);
  });

  test("leaves the user on their own branch, and finds the target in a linked worktree", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const [first, second] = await Promise.all([
      rig.build("echo a >a"),
      rig.build("echo b >b", { taskId: "T-2" }),
    ]);
    repo.git("checkout", "-b", "feature");
    expect(await rig.merge([first.change])).toEqual({ result: "landed", commit: repo.tip("main") });

    const linked = repoAt(join(tempFolder(), "linked tree"));
    repo.git("worktree", "add", linked.path, "main");
    expect(await rig.merge([second.change])).toEqual({ result: "landed", commit: linked.tip() });
    expect([linked.read("b"), linked.git("status", "--short")]).toEqual(["b\n", ""]);
    expect(readdirSync(repo.path).sort()).toEqual([".git", "README.md"]);
  });

  test("pushes to a URL without the user's hooks, and is held by a remote that refuses", async () => {
    const remote = cloneRepo(makeRepo(), "--bare");
    const rig = await startRig(remote, { repo: urlOf(remote) });
    const home = makeRepo();
    const ran = plantHooks(home, "hooks");
    const configured = `[hook "mine"]\n\tevent = pre-push\n\tcommand = touch ${ran}/configured && :\n`;
    rig.setUserConfig(
      `${configured}[core]\n\thooksPath = ${home.path}/hooks\n[user]\n\tname = Test Üser\n\temail = z@example.com\n`,
    );
    remote.git("config", "core.hooksPath", "hooks");
    remote.write({ "hooks/pre-receive": "#!/bin/sh\necho main is protected; exit 1\n" });
    const { change } = await rig.build("echo a >a");

    expect(await rig.merge([change])).toEqual({
      result: "landing_held",
      message: saying("main is protected"),
    });
    remote.write({ "hooks/pre-receive": null });
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: remote.tip("main") });
    expect(remote.git("log", "-1", "--format=%an")).toBe("Test Üser");
    expect(readdirSync(ran)).toEqual([]);
  });
});

describe("landing waits", () => {
  test("for edited, untracked and ignored files in its way, and names them", async () => {
    const repo = makeRepo({ edited: "old\n", ".gitignore": "ignored\n" });
    const rig = await startRig(repo);
    const { change } = await rig.build(
      "for f in edited ignored untracked free; do echo new >$f; done; git add -f .",
    );
    repo.write({ edited: "mine\n", ignored: "mine\n", untracked: "mine\n" });
    const before = fingerprint(repo);
    expect(await rig.merge([change])).toEqual({
      result: "landing_held",
      message: saying(": edited, ignored, untracked."),
    });
    expect(fingerprint(repo)).toEqual(before);

    repo.write({ edited: "old\n", ignored: null, untracked: null });
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: repo.tip() });
  });

  test("for an ignored file where it needs a folder", async () => {
    const repo = makeRepo({ ".gitignore": "out\n" });
    const rig = await startRig(repo);
    const { change } = await rig.build("mkdir out; echo a >out/a; git add -f out");
    repo.write({ out: "mine\n" });
    expect(await rig.merge([change])).toEqual({ result: "landing_held", message: saying(": out.") });
    expect(repo.read("out")).toBe("mine\n");
  });

  test.each(["rebase", "merge"])("for a %s in progress", async (command) => {
    const repo = makeRepo();
    repo.git("checkout", "-b", "other");
    repo.commit({ clash: "theirs\n" });
    repo.git("checkout", "main");
    const tip = repo.commit({ clash: "ours\n" });
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    expect(() => repo.git(command, "other")).toThrow();
    expect(await rig.merge([change])).toEqual({
      result: "landing_held",
      message: saying(`${command} is in progress`),
    });
    expect(repo.tip("main")).toBe(tip);
  });
});

describe("nothing lands", () => {
  test("that conflicts, while other work does", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const first = await rig.build("echo one >a");
    const clashing = await rig.build("echo two >a", { taskId: "T-2" });
    const third = await rig.build("echo b >b", { taskId: "T-3" });
    await rig.merge([first.change]);
    expect(await rig.merge([clashing.change])).toEqual({ result: "conflict", taskId: "T-2", files: ["a"] });
    expect(await rig.merge([third.change])).toEqual({ result: "landed", commit: repo.tip() });
    expect([repo.read("a"), repo.read("b")]).toEqual(["one\n", "b\n"]);
  });

  test("that passes alone and fails together with what landed before it", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo, { checks: required("test ! -f a -o ! -f b") });
    const first = await rig.build("echo a >a");
    const second = await rig.build("echo b >b", { taskId: "T-2" });
    expect(await rig.check(second.change)).toMatchObject([{ status: "passed" }]);
    await rig.merge([first.change]);
    expect(await rig.merge([second.change])).toMatchObject({
      result: "checked",
      checks: [{ status: "failed", redOnBase: false }],
    });
    expect(existsSync(join(repo.path, "b"))).toBe(false);
    expect(rig.hub.proposals).toHaveLength(1);
  });

  test("without the hub's word, or when it is only collected", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    const before = fingerprint(repo);
    const checked = { result: "checked", tree: rig.store.tip(`${change.head}^{tree}`), checks: [] };
    expect(await rig.merge([change], { goal: "collect" })).toEqual(checked);
    expect(rig.store.tip("refs/integration/main^{tree}")).toBe(checked.tree);
    rig.hub.answers.proposeLanding = () => ({ land: false });
    expect(await rig.merge([change])).toEqual(checked);
    expect(fingerprint(repo)).toEqual(before);
  });

  test("once the lease is lost, even with the hub's word on its way", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    const offer = rig.hub.offer(rig.mergeSpec([change]));
    rig.hub.answers.proposeLanding = async (_, signal) => {
      rig.hub.set(offer, "lost");
      await expect.poll(() => signal?.aborted).toBe(true);
      return { land: true };
    };
    expect(await offer.outcome).toEqual({ result: "interrupted" });
    expect(repo.tip()).toBe(change.base);
  });

  test("a second time, or as an empty commit", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    const unknown = "1".repeat(40);
    expect(await rig.merge([change], { goal: "verify", candidates: [unknown] })).toEqual({
      result: "not_landed",
    });
    await rig.merge([change]);
    const candidate = repo.tip();
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: candidate });

    const tip = repo.commit({ a: null });
    expect(await rig.merge([change], { candidates: [unknown, candidate] })).toEqual({
      result: "landed",
      commit: candidate,
    });
    expect(repo.tip()).toBe(tip);
  });
});

describe("a target that moves", () => {
  test.each(["checked out", "bare", "remote"])("back during the checks stays back: %s", async (place) => {
    const repo = place === "checked out" ? makeRepo() : cloneRepo(makeRepo(), "--bare");
    const start = repo.tip();
    repo.git(
      "update-ref",
      "refs/heads/main",
      repo.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Regretted"),
    );
    const rig = await startRig(repo, { repo: place === "remote" ? urlOf(repo) : repo.path });
    const { change } = await rig.build("echo a >a");
    rig.hub.answers.proposeLanding = () => {
      repo.git("update-ref", "refs/heads/main", start);
      return { land: true };
    };
    expect(await rig.merge([change])).toEqual({ result: "landed", commit: repo.tip() });
    expect(repo.git("log", "--format=%s")).toBe("Do T-1\nStart");
  });

  test("by an amend gets the task's work and not what was taken out", async () => {
    const repo = makeRepo({ kept: "kept\n", leaked: "secret\n" });
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    repo.git("rm", "leaked");
    repo.git("commit", "--amend", "--message", "Clean start");
    await rig.merge([change]);
    expect(repo.git("log", "--format=%s")).toBe("Do T-1\nClean start");
    expect(repo.git("ls-files")).toBe("a\nkept");
  });

  test("all the time holds the merge in the end", async () => {
    const repo = makeRepo();
    const rig = await startRig(repo);
    const { change } = await rig.build("echo a >a");
    rig.hub.answers.proposeLanding = () => {
      repo.commit({});
      return { land: true };
    };
    expect(await rig.merge([change])).toEqual({
      result: "landing_held",
      message: saying("moved during each"),
    });
  });
});
