import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pageOf } from "../../src/cli/forges/remote.ts";
import { startGithub } from "../harness/github.ts";
import { cloneRepo, fingerprint, tempFolder } from "../harness/repo.ts";
import { startTeam, untilTask } from "./team.ts";

test.each([
  ["git@github.com:acme/shop.git", "https://github.com/acme/shop"],
  ["ssh://git@ssh.github.com:443/acme/shop", "https://github.com/acme/shop"],
  ["http://me:secret@example.com:3000/git/acme/shop.git/", "http://example.com:3000/git/acme/shop"],
  ["/srv/git/shop.git", undefined],
  ["file:///srv/git/shop.git", undefined],
  ["example.com:shop.git", undefined],
])("the remote %s has the page %s", (remote, page) => {
  expect(pageOf(remote)).toBe(page);
});

test("run --pr connects with the gh login and ends on the pull request, and reeve forge looks after that", async () => {
  const [reeve, github] = await Promise.all([startTeam(), startGithub()]);
  const repo = cloneRepo(github.repo);
  repo.git("remote", "set-url", "origin", `${github.url}.git`);
  const untouched = fingerprint(repo);
  const bin = tempFolder();
  const gh = `#!/bin/sh\n[ "$*" = "auth token --hostname ${new URL(github.url).host}" ] && echo "$LOGIN"`;
  writeFileSync(join(bin, "gh"), gh, { mode: 0o755 });
  const cli = (args: string[], env = {}) =>
    reeve.cli(args, { cwd: repo.path, env: { PATH: `${bin}:${reeve.env.PATH}`, ...env } });
  const run = ["run", "Add a line", "--pr"];

  expect((await cli(run, { GH_TOKEN: github.token, GH_HOST: new URL(github.url).host })).stderr).toContain(
    "run `gh auth login`, or set GH_ENTERPRISE_TOKEN",
  );
  expect((await cli(run, { GITHUB_ENTERPRISE_TOKEN: "wrong" })).stderr).toMatch(
    /GITHUB_ENTERPRISE_TOKEN.*Bad credentials/,
  );
  expect(await reeve.client.call("listForges", {})).toEqual({ forges: [] });

  const { stdout, exitCode } = await cli(run, { LOGIN: github.token });
  const url = `${github.url}/pull/1`;
  expect([exitCode, stdout.split("\n").at(-1)], stdout).toEqual([0, url]);
  expect(stdout).toContain("bot, with your `gh` login");
  const [approval] = (await reeve.client.call("scanApprovals", {})).rows;
  expect((await cli(["inbox", String(approval?.id)])).stdout).toContain(`Pull request: ${url}`);

  writeFileSync(join(bin, "app.pem"), github.app.privateKey);
  await cli(["forge", "connect", "--app-id", github.app.id, "--app-key", join(bin, "app.pem"), "--no-poll"]);
  expect((await cli(["forge", "test"])).stdout).toContain("as reeve[bot]");
  expect((await cli(["forge"])).stdout).toMatch(/REEVE_FORGE_APP_KEY.*by webhook only/s);
  await cli(["inbox", String(approval?.id), "merge"]);
  await untilTask(reeve, { step: "done" });
  expect(github.repo.git("show", "main:T-1.txt")).toBe("work");
  expect(fingerprint(repo)).toEqual(untouched);

  await cli(["forge", "disconnect"]);
  expect((await cli(["forge", "test"])).stderr).toContain("has no forge");
  expect((await reeve.client.call("listSecrets", {})).secrets).toEqual([]);
});
