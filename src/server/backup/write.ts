import { constants, createWriteStream, existsSync } from "node:fs";
import { cp, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import type { Database } from "../../hub/db/database.ts";
import { type DumpedRow, dumpRows } from "../../hub/db/dump.ts";
import { saveWhole } from "../../protocol/data-folder.ts";
import { jsonLine } from "../../protocol/text.ts";
import { BRANCHES, backupsIn, KEY, MANIFEST, type Manifest, ROWS, withStaging } from "./archive.ts";

/** Files that git or the worker is in the middle of writing. */
const UNFINISHED = /^tmp_|^\.tmp-|\.(lock|new|tmp)$|^landing-.*\.log$/;

export function saveBackup(db: Database, dataDir: string, file: string): Promise<void> {
  return saveWhole(file, (output) => writeBackup(db, dataDir, output));
}

/** The database at one moment, the key to its secrets, and the tasks' branches. */
export function writeBackup(db: Database, dataDir: string, output: Writable): Promise<void> {
  return withStaging(backupsIn(dataDir), async (staging) => {
    let rows = 0;
    async function* asLines(dumped: AsyncIterable<DumpedRow>): AsyncGenerator<string> {
      for await (const row of dumped) {
        rows++;
        yield jsonLine(row);
      }
    }
    const format = await dumpRows(db, (dumped) =>
      pipeline(asLines(dumped), createWriteStream(join(staging, ROWS))),
    );
    const manifest: Manifest = { reeve: "backup", format, createdAt: Date.now(), rows };
    await writeFile(join(staging, MANIFEST), JSON.stringify(manifest));
    if (existsSync(join(dataDir, KEY))) await cp(join(dataDir, KEY), join(staging, KEY));
    await copyBranches(join(dataDir, BRANCHES), join(staging, BRANCHES));
    await pipeline(
      create({ cwd: staging, gzip: true, portable: true, strict: true }, await readdir(staging)),
      output,
    );
  });
}

/** Git only ever adds objects here, so whatever was copied before them finds all that it points to. */
async function copyBranches(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  const copy = (part: string, skipped = ""): Promise<void> =>
    cp(join(from, part), join(to, part), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (path) => !UNFINISHED.test(basename(path)) && !(skipped && path.endsWith(skipped)),
    });
  for (const project of await readdir(from)) {
    await copy(project, join(".git", "objects"));
    for (const repository of ["store.git", "cache.git"]) await copy(join(project, repository, "objects"));
  }
}
