import { Option } from "@commander-js/extra-typings";
import { dataFolderOf, logFileIn } from "../../protocol/data-folder.ts";
import { Problem } from "../../protocol/errors.ts";
import type { Serving } from "../../server/index.ts";
import { keepCompiledCode } from "../compile-cache.ts";
import { openGuide } from "../first-start/guide.ts";
import { print, printJson, printNote, quitWhenUnread, styled } from "../output.ts";
import { type Program, wholeNumber } from "../program.ts";

const DEFAULT_PORT = 7338;

export function up(program: Program): void {
  program
    .command("up")
    .description("start the hub, its console and one worker")
    .option("--repo <path>", "a repository to work in, set up as on a first `reeve run`")
    .option("--model <model>", "make the first agents built-in ones, on a model such as ollama/qwen3")
    .option(
      "--port <number>",
      `the port to listen on; 0 picks a free one (default: ${DEFAULT_PORT})`,
      wholeNumber(0, 65_535),
    )
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--public-url <url>", "where people open the hub, behind a proxy")
    .option("--trust-proxy", "take each caller's address from the end of X-Forwarded-For")
    .addOption(
      new Option("--database <url>", "a PostgreSQL database, instead of SQLite").env("REEVE_DATABASE"),
    )
    .option("--also-host <name...>", "further host names that it answers to, as for workers on its network")
    .option(
      "--lease-seconds <seconds>",
      "how long a worker may be silent before its work goes to another (default: 60)",
      wholeNumber(5, 3600),
    )
    .option("--new-key", "go on under another key than the data's, whose secrets must then be set again")
    .option("--no-sign-in-link", "print none, where others can read the output")
    .option("--no-worker", "start only the hub")
    .option("--no-sandbox", "run agents and checks unconfined")
    .option("--detach", `keep running in the background, with the log in ${logFileIn("<data>")}`)
    .addOption(new Option("--background").hideHelp())
    .action(async ({ repo, model, port, database, detach, background, signInLink, ...options }) => {
      const { data, json } = program.opts();
      const dataDir = dataFolderOf(data);
      // A process's arguments are there for anyone on the machine to read, until its title replaces them.
      if (database) process.title = "reeve up";
      if (options.host === "") throw new Problem("The host is empty: give an address, such as 127.0.0.1.");
      // Looked at before anything starts, so that a wrong path leaves nothing behind.
      const register =
        repo === undefined && model === undefined
          ? undefined
          : await (await import("../first-start/for-up.ts")).registrar({ repo, model }, dataDir, json);

      if (detach) {
        const { startDetached, stopStarted } = await import("../start-hub.ts");
        const args = [
          `--host=${options.host}`,
          ...(port === undefined ? [] : [`--port=${port}`]),
          ...(options.publicUrl === undefined ? [] : [`--public-url=${options.publicUrl}`]),
          ...(options.trustProxy ? ["--trust-proxy"] : []),
          ...(options.newKey ? ["--new-key"] : []),
          ...(options.alsoHost ?? []).map((name) => `--also-host=${name}`),
          ...(options.leaseSeconds === undefined ? [] : [`--lease-seconds=${options.leaseSeconds}`]),
          ...(options.worker ? [] : ["--no-worker"]),
          ...(options.sandbox ? [] : ["--no-sandbox"]),
        ];
        const started = await startDetached(dataDir, args, { ...process.env, REEVE_DATABASE: database });
        await register?.(started).catch(async (error: unknown) => {
          await stopStarted(dataDir);
          throw error;
        });
        return announce(started, json, signInLink);
      }

      keepCompiledCode();
      const { serve } = await import("../../server/index.ts");
      const guide = openGuide(dataDir);
      const serving = await serve({
        ...options,
        dataDir,
        port: port ?? DEFAULT_PORT,
        orAnyPort: background && port === undefined,
        databaseUrl: database,
        logToFile: background,
        env: process.env,
        guide,
      });
      stayUp(serving);
      await register?.(serving).catch(async (error: unknown) => {
        await serving.stop();
        throw error;
      });
      announce(serving, json, signInLink);
      const problem = (await serving.sandbox)?.problem;
      if (problem && !json) printNote(styled("yellow", problem));
      await serving.stopped.finally(guide.close);
    });
}

function announce(
  { url, signInUrl, token }: Pick<Serving, "url" | "signInUrl" | "token">,
  json: boolean | undefined,
  withLink: boolean,
): void {
  if (json) printJson(withLink ? { url, signInUrl, token } : { url });
  else {
    print("Reeve is up at ", styled("bold", url));
    if (withLink) print("Sign in, once: ", styled("cyan", signInUrl));
    else print("`reeve call createSignInLink` prints a link to sign in with.");
    print(styled("dim", "Stop it with `reeve down`."));
  }
}

/** Until a signal asks for a clean stop. A later Ctrl-C does not wait for that. */
function stayUp({ stop, log }: Serving): void {
  process.stdout.off("error", quitWhenUnread).on("error", () => {});
  process.on("uncaughtExceptionMonitor", (error) => log.fatal({ err: error }, "The hub crashed"));
  let askedAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      askedAt ??= Date.now();
      // Under `npm start` one Ctrl-C arrives twice, from the terminal and from npm.
      if (signal === "SIGINT" && Date.now() - askedAt > 500) process.exit(130);
      stop().catch(() => {});
    });
  }
}
