import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksSandbox, setUpHost } from "../../../test/harness/agent-clis.ts";
import { testFolder } from "../../../test/harness/turn-bench.ts";
import { openSandbox, runConfined } from "./index.ts";

/** A person's machine in a temporary folder. Paths are relative to it. */
async function setUp() {
  const root = await testFolder();
  const hostEnv = await setUpHost(root, { clis: [] });
  const at = (path: string): string => join(root, path);
  async function put(path: string, text = "secret\n"): Promise<string> {
    await mkdir(dirname(at(path)), { recursive: true });
    await writeFile(at(path), text, { mode: 0o755 });
    return at(path);
  }
  await put("data/checkout/file", "mine\n");
  const cwd = at("data/checkout");
  const confinement = { cwd, home: at("data/home"), writable: [cwd], readable: [] as string[], env: {} };
  const open = () => openSandbox({ hostEnv, hidden: [at("data")], stateDir: at("data/sandbox") });
  const run = async (...command: string[]) => (await runConfined(await open(), confinement, command)).output;
  return { at, put, hostEnv, confinement, open, run, sh: (script: string) => run("sh", "-c", script) };
}

describe.skipIf(lacksSandbox)("a confined program", () => {
  test("writes to its checkout, home and temp folder, and nowhere else", async () => {
    const { at, put, confinement, sh } = await setUp();
    confinement.readable.push(
      dirname(await put("repo/file")),
      dirname(await put("data/cache/object", "cached\n")),
    );

    const places = ". ~ $TMPDIR .. ../cache ../../repo ../../bin";
    const output = await sh(
      `cat ../cache/object; for p in ${places}; do touch $p/new 2>/dev/null && echo $p; done`,
    );
    expect(output).toMatch(new RegExp(`^cached\n\\.\n${at("data/home")}\n\\S*tmp\n$`));
    expect(existsSync(at("data/checkout/new"))).toBe(true);
  });

  test("reads no data, other checkout or credential, even where its script lies above them", async () => {
    const { put, hostEnv, run } = await setUp();
    const credentials = [
      ".ssh/id",
      ".aws/credentials",
      ".config/gh/hosts.yml",
      ".netrc",
      ".npmrc",
      ".codex/auth.json",
    ];
    const paths = [
      "data/reeve.db",
      "data/other/file",
      "moved/config",
      "profiles/credentials/default.json",
      "login/.credentials.json",
      ...credentials.map((each) => `home/${each}`),
    ];
    const files = await Promise.all(paths.map((path) => put(path)));
    hostEnv.KUBECONFIG = String(files[2]);
    hostEnv.ANTHROPIC_CONFIG_DIR = join(String(files[3]), "../..");
    hostEnv.CLAUDE_SECURESTORAGE_CONFIG_DIR = join(String(files[4]), "..");
    const script = await put("agent.sh", 'cat "$@" 2>/dev/null');

    expect(await run("sh", script, await put("home/notes", "harmless\n"), ...files)).toBe("harmless\n");
  });

  test("gets an environment built from the allowlist", async () => {
    const { hostEnv, confinement, sh } = await setUp();
    const passed = { LC_ALL: "C", JAVA_HOME: "/opt/java", HTTPS_PROXY: "http://proxy.example:3128" };
    const secrets = [
      "DATABASE_URL",
      "AWS_SECRET_ACCESS_KEY",
      "REEVE_TOKEN",
      "ANTHROPIC_API_KEY",
      "OPENAI_API_KEY",
    ];
    Object.assign(hostEnv, passed, Object.fromEntries(secrets.map((name) => [name, "secret"])));
    Object.assign(hostEnv, { NO_PROXY: "corp", PIP_INDEX_URL: "https://me:secret@mirror.example" });
    confinement.env = { OWN: "yes" };

    const output = await sh("env");
    expect(output).not.toContain("secret");
    expect(Object.fromEntries(output.split("\n").map((line) => line.split("=")))).toMatchObject({
      ...passed,
      OWN: "yes",
      HOME: confinement.home,
      NO_PROXY: "corp,localhost,127.0.0.1,::1",
    });
  });

  test("reaches loopback by name, but no other process and no socket in a shared folder", async () => {
    const { at, run } = await setUp();
    const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(at("daemon.sock"))];
    onTestFinished(() => servers.forEach((server) => void server.close()));
    await Promise.all(servers.map((server) => once(server, "listening")));

    const script = `
      const [tcp, path] = ${JSON.stringify(servers.map((server) => server.address()))};
      const reach = (to) => new Promise((tell) =>
        require("net").connect(to).on("connect", () => tell(true)).on("error", () => tell(false)));
      const signal = () => { try { return process.kill(${process.pid}, 0) } catch { return false } };
      Promise.all([reach({ host: "localhost", port: tcp.port }), reach({ path }), signal()])
        .then((reached) => { console.log(reached.join()); process.exit() })`;
    expect(await run("node", "-e", script)).toBe("true,false,false\n");
  });

  test("keeps the person's toolchains and mirrors, without their tokens", async () => {
    const { at, put, hostEnv, sh } = await setUp();
    await put("home/.rustup/toolchains/rustc", "echo rustc ran");
    await put("home/.cargo/bin/rustc", '#!/bin/sh\nsh "$RUSTUP_HOME/toolchains/rustc"');
    await put("home/.npmrc", "registry=https://mirror.example/\n//mirror.example/:_authToken=secret\n");
    hostEnv.PATH = `${at("home/.cargo/bin")}:${hostEnv.PATH}`;

    expect(await sh('rustc; cat "$NPM_CONFIG_USERCONFIG"')).toBe(
      "rustc ran\nregistry=https://mirror.example/\n",
    );
  });

  test("can be a script or an npm package in a temporary folder, also behind a link", async () => {
    const { at, put, hostEnv, run, sh } = await setUp();
    await put("prefix/lib/node_modules/dependency/index.js", "module.exports = 'dependency'");
    const cli = await put(
      "prefix/lib/node_modules/cli/cli.js",
      "#!/usr/bin/env node\nconsole.log(require('dependency'))",
    );
    await symlink(cli, join(hostEnv.PATH, "cli"));
    await put("my scripts/sibling.js", "console.log('sibling')");
    await put("my scripts/main.js", "require('./sibling.js')");
    await symlink(at("my scripts"), at("link"));

    expect(await sh("cli")).toBe("dependency\n");
    expect(await run("node", at("link/main.js"))).toBe("sibling\n");
    expect(await sh(`true && node "${at("my scripts/main.js")}"`)).toBe("sibling\n");
  });

  test("opens nothing by leaving a link in its checkout", async () => {
    const { at, put, run } = await setUp();
    await symlink(await put("elsewhere/file"), at("data/checkout/link"));

    expect(await run("cat", at("data/checkout/link"))).not.toContain("secret");
  });

  test("works when the data folder is reached through a link", async () => {
    const { at, put, hostEnv } = await setUp();
    await put("data/reeve.db");
    await symlink(at("data"), at("alias"));
    const sandbox = await openSandbox({ hostEnv, hidden: [at("alias")], stateDir: at("alias/sandbox") });
    const cwd = at("alias/checkout");
    const confinement = { cwd, home: at("alias/home"), writable: [cwd], readable: [], env: {} };

    await runConfined(sandbox, confinement, ["sh", "-c", "cat file ../reeve.db > ~/seen"]);
    expect(await readFile(at("data/home/seen"), "utf8")).toBe("mine\n");
  });
});

describe.runIf(process.platform === "linux")("the probe", () => {
  test("says how to mend a bubblewrap that may not make namespaces", async () => {
    const { at, put, hostEnv, open } = await setUp();
    await put("fake/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    hostEnv.PATH = `${at("fake")}:${hostEnv.PATH}`;

    const problem = expect.stringMatching(/uid map: Permission denied.*your credentials.*Ubuntu 24\.04/);
    expect((await open()).state).toEqual({ kind: "none", problem });
  });

  test("sees through a sandbox that confines nothing", async () => {
    const { at, put, hostEnv, open } = await setUp();
    await put("fake/bwrap", '#!/bin/sh\nuntil [ "$1" = -- ]; do shift; done; shift; cd; exec "$@"');
    hostEnv.PATH = `${at("fake")}:${hostEnv.PATH}`;

    expect((await open()).state).toEqual({
      kind: "none",
      problem: expect.stringContaining("hidden file was readable"),
    });
  });
});
