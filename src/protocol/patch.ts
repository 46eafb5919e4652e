import type { Diff, FileDiff } from "./outcome.ts";

export const PLAIN_MODE = "100644";

const KINDS: Record<string, string> = {
  [PLAIN_MODE]: "plain file",
  100755: "executable",
  120000: "link",
  160000: "submodule",
};

/** What a file has become, if that is news: a change of mode shows in no hunk. */
export function newKindOf({ modes }: Pick<FileDiff, "modes">): string | undefined {
  return modes && modes.from !== modes.to ? KINDS[modes.to] : undefined;
}

/** Between a file, a link and a submodule. Git prints that as a deletion and an addition. */
export const changesType = ({ status, modes }: Pick<FileDiff, "status" | "modes">): boolean =>
  status === "modified" && modes?.from.slice(0, 2) !== modes?.to.slice(0, 2);

/** A diff in the form that git prints. */
export function renderDiff({ files, truncated }: Diff): string {
  return (
    files.flatMap(sectionsOf).map(renderFile).join("") +
    (truncated ? "[The diff is too large to show whole.]\n" : "")
  );
}

function sectionsOf(file: FileDiff): FileDiff[] {
  if (file.patch === null || !changesType(file)) return [file];
  // The addition is one hunk, or none for an empty file.
  const [deleted = "", added = ""] = `\n${file.patch}`.split(/(?<=\n)(?=@@ -0,0 )/);
  return [
    { ...file, status: "deleted", patch: deleted.slice(1) },
    { ...file, status: "added", patch: added },
  ];
}

/** As git quotes. A line end in a file's name would otherwise start a line of the name's own choosing. */
function quoted(path: string): string {
  const escaped = path.replace(/[\p{Cc}"\\]/gu, (sign) =>
    /[\t\n\r"\\]/.test(sign) ? JSON.stringify(sign).slice(1, -1) : inOctal(sign),
  );
  return escaped === path ? path : `"${escaped}"`;
}

const inOctal = (sign: string): string =>
  [...new TextEncoder().encode(sign)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

function renderFile({ path, oldPath = path, status, modes, patch }: FileDiff): string {
  const header = `diff --git ${quoted(`a/${oldPath}`)} ${quoted(`b/${path}`)}\n${modeLines(status, modes)}`;
  const renamed = status === "renamed" ? `rename from ${quoted(oldPath)}\nrename to ${quoted(path)}\n` : "";
  if (patch === null) return `${header}${renamed}[${status}; binary, or too large to show]\n`;
  if (patch === "") return `${header}${renamed}`;
  const from = status === "added" ? "/dev/null" : quoted(`a/${oldPath}`);
  const to = status === "deleted" ? "/dev/null" : quoted(`b/${path}`);
  return `${header}${renamed}--- ${from}\n+++ ${to}\n${patch}${patch.endsWith("\n") ? "" : "\n"}`;
}

function modeLines(status: FileDiff["status"], { from, to } = { from: PLAIN_MODE, to: PLAIN_MODE }): string {
  if (status === "added") return `new file mode ${to}\n`;
  if (status === "deleted") return `deleted file mode ${from}\n`;
  return from === to ? "" : `old mode ${from}\nnew mode ${to}\n`;
}
