const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Gemini CLI and Qwen Code run these unasked, even in their asking modes, if they find the arguments harmless. */
const READERS = words(
  `awk base64 basename cat cd column cut df dirname du echo expr false find grep head id less ls more nl numfmt
  paste printenv printf ps pwd rev rg ripgrep sed seq sort stat tac tail tr tree true uname uniq wc where which whoami`,
);
const GIT_READERS = words(
  "blame branch cat-file describe diff grep log ls-files remote rev-parse show status",
);

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const SUBSTITUTION = /\$\(|`/;
const HARMLESS_REDIRECT = /[\d&]?>(&\d| *\/dev\/null\b)/g;

/**
 * Whether an agent that asks might still have run this unasked. It goes by the programs' names, which is
 * enough to tell such an agent from one that never asks, and too little to allow a command by.
 */
export function looksLikeReading(command: string): boolean {
  const bare = command
    .replace(QUOTED, (quoted) => (quoted.startsWith('"') && SUBSTITUTION.test(quoted) ? "`" : "_"))
    .replace(HARMLESS_REDIRECT, " ");
  const steps = bare.split(/[;&|\n()]/).filter((step) => step.trim());
  return steps.length > 0 && !/[>`]/.test(bare) && steps.every(startsReader);
}

function startsReader(step: string): boolean {
  const [program = "", ...args] = step.trim().split(/\s+/);
  if (program === "env") return args.length === 0;
  if (program !== "git") return READERS.has(program);
  const subcommand = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-C");
  return GIT_READERS.has(subcommand ?? "");
}
