import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeRepo, tempFolder } from "../../../test/harness/repo.ts";
import { startRig } from "../../../test/harness/worker-rig.ts";
import { newKindOf, renderDiff } from "../../protocol/patch.ts";
import { fields } from "./command.ts";
import { diffOf } from "./diff.ts";
import { ownGit } from "./host.ts";

test("a diff shows a change of mode, and git applies it to the very tree that was saved", async () => {
  const repo = makeRepo({
    "check.sh": "true\n",
    "old.txt": "old\n",
    "gone.txt": "gone\n",
    "kept.txt": "a\n",
  });
  const rig = await startRig(repo);
  const { diff, head } = await rig.build(
    "chmod +x check.sh; ln -s kept.txt link; mv old.txt new.txt; rm gone.txt; : >empty; echo b >>kept.txt",
  );
  expect(diff.files.filter(newKindOf).map((file) => [file.path, newKindOf(file)])).toEqual([
    ["check.sh", "executable"],
    ["link", "link"],
  ]);

  const patch = join(tempFolder(), "change.patch");
  writeFileSync(patch, renderDiff(diff));
  repo.git("apply", "--index", patch);
  expect(repo.git("write-tree")).toBe(rig.store.git("rev-parse", `${head}^{tree}`));
});

/** Each is awkward in a heading, or in a list with `-z`. None is a folder of another. */
const NAMES = [
  ...["x", "z", "x b/y", "y b/z", " both ends ", "-dash", ":colon", "1\t2\t", 'quo"te', "back\\slash"],
  ...["line\nend", "\r", "bell\x07", "\x7f\x85", "né", "語 😀", "dev/null", "a/b", "w\ndiff --git a/x b/x"],
];
const LINES = [
  ...["diff --git a/x b/x", "@@ -0,0 +1 @@", "Binary files a/x and b/x differ", "-- a/x", "++ b/x"],
  ...["\\ No newline at end of file", "a\rdiff --git a/x b/x", "\u2028diff --git ", "crlf\r", "", "語"],
];

type Entry = { mode: string; text: string };
type Tree = Record<string, Entry>;

const text = fc.array(fc.constantFrom(...LINES), { maxLength: 6 }).map((lines) => lines.join("\n"));
const entry = fc.oneof(
  { weight: 4, arbitrary: fc.record({ mode: fc.constantFrom("100644", "100755"), text }) },
  fc.constantFrom({ mode: "100644", text: "\0" }, { mode: "120000", text: "x" }),
);
const name = fc.constantFrom(...NAMES);

/** Some files are renamed, some of those edited too, and others are replaced or deleted. */
const trees = fc
  .tuple(
    fc.dictionary(name, entry),
    fc.array(fc.tuple(name, name, fc.constantFrom("", "\nmore"))),
    fc.dictionary(name, fc.option(entry)),
  )
  .map(([before, renames, changes]): [Tree, Tree] => {
    const after = new Map(Object.entries(before));
    for (const [from, to, more] of renames) {
      const moved = after.get(from);
      after.delete(from);
      if (moved) after.set(to, { ...moved, text: moved.text + more });
    }
    for (const [path, change] of Object.entries(changes))
      change ? after.set(path, change) : after.delete(path);
    return [before, Object.fromEntries(after)];
  });

function commitOf(branch: string, tree: Tree): string {
  const octal = (path: string): string =>
    [...Buffer.from(path)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const files = Object.entries(tree).map(
    ([path, { mode, text }]) =>
      `M ${mode} inline "${octal(path)}"\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  return `commit refs/heads/${branch}\ncommitter A <a@example.com> 0 +0000\ndata 0\n${files.join("")}\n`;
}

test("whatever files are called and hold, git applies their diff, and only the binary ones are left out", async () => {
  const repo = makeRepo(null);
  const git = ownGit(process.env, repo.path);
  const plain = (text: string): Entry => ({ mode: "100644", text });
  const holds = fc.asyncProperty(trees, async ([before, after]) => {
    const input = commitOf("before", before) + commitOf("after", after);
    execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: repo.path, input });
    const { files, truncated } = await diffOf(git, "before", "after", []);
    const binary = files.filter(({ path, oldPath = path }) => {
      const sides = [before[oldPath], after[path]];
      return sides[0]?.text !== sides[1]?.text && sides.some((side) => side?.text.includes("\0"));
    });
    expect([truncated, files.filter(({ patch }) => patch === null)]).toEqual([false, binary]);

    const shown = files.filter((file) => !binary.includes(file));
    repo.git("read-tree", "before");
    if (shown.length > 0)
      await git.run(["apply", "--cached"], { input: renderDiff({ files: shown, truncated }) });
    const left = fields(await git.run(["diff-index", "--cached", "-z", "--name-only", "after"]));
    expect(new Set(left)).toEqual(new Set(binary.flatMap(({ path, oldPath = path }) => [path, oldPath])));
  });
  // Both renames have the heading `diff --git a/x b/y b/z`.
  const twins: [Tree, Tree] = [
    { x: plain("1\n"), "x b/y": plain("2\n"), zz: plain("3\n") },
    { "y b/z": plain("1\n"), z: plain("2\n"), zz: plain("4\n") },
  ];
  await fc.assert(holds, { seed: 1, numRuns: 30, examples: [[twins]] });
});
