import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cloneRepo, lacksGit, makeRepo, tempFolder } from "../../../test/harness/repo.ts";
import { saying, startRig } from "../../../test/harness/worker-rig.ts";
import { checkGit } from "./host.ts";

function program(name: string, script: string): string {
  const folder = tempFolder();
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

test("a missing or old git is one sentence with the fix", async () => {
  await expect(checkGit({ PATH: tempFolder() })).rejects.toThrow(/found none on your PATH: install/);
  await expect(checkGit({ PATH: program("git", "echo git version 2.9.5") })).rejects.toThrow(
    /yours is 2\.9\.5/,
  );
  expect(await checkGit({ PATH: program("git", "echo 'git version 2.39.3 (Apple Git-146)'") })).toBe(
    "2.39.3",
  );
});

test("a remote is reached with the user's own config", async () => {
  const repo = makeRepo();
  const rig = await startRig(repo, { repo: `git@forge.invalid:${repo.path}` });
  const ssh = join(program("ssh", 'for last; do :; done; exec sh -c "$last"'), "ssh");
  rig.setUserConfig(`[core]\n\tsshCommand = ${ssh}\n`);
  expect(await rig.build("true")).toMatchObject({ base: repo.tip() });
});

test("a remote that cannot be read is reported without the password in its URL", async () => {
  const rig = await startRig(makeRepo(), { repo: "nowhere://ada:hunter22@forge.invalid/app.git" });
  expect(await rig.run(rig.turnSpec("true"))).toEqual({
    result: "broken",
    message: saying("cannot read nowhere://ada:[masked]@forge.invalid"),
  });
});

test.skipIf(lacksGit("2.46"))("a partial clone is named as one, with the fix", async () => {
  const origin = makeRepo();
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.commit({ "README.md": "Later.\n" });
  const rig = await startRig(cloneRepo(origin, "--filter=blob:none"));
  expect(await rig.run(rig.turnSpec("true"))).toMatchObject({ message: saying("is a partial clone") });
});
