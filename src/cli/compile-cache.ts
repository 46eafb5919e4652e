import modules from "node:module";
import envPaths from "env-paths";

/**
 * Has Node, from 22.8, keep what it compiles from here on for the next start. Its own place for that is in the temp
 * folder, where another user could leave code for the hub to run.
 */
export function keepCompiledCode(): void {
  const enable = "enableCompileCache" in modules && modules.enableCompileCache;
  if (typeof enable === "function") enable(envPaths("reeve", { suffix: "" }).cache);
}
