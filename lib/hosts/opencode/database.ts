import { join, resolve } from 'node:path';
import { findProgram, isExecutable } from '../../base/child.ts';
import { failure } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { userHome } from '../../base/homes.ts';
import { parseJson, recordsOf } from '../../base/json.ts';
import { clip, oneLine } from '../../base/text.ts';
import { MEGABYTE } from '../../base/units.ts';

// OpenCode keeps its sessions in SQLite, which Node 20 cannot read. Its executable holds Bun, which can, and with BUN_BE_BUN it
// is Bun: a query then takes about 15 ms, where "opencode db" takes 700 and starts the client.

export type Row = Record<string, unknown>;

const SCRIPT = `
const [path, sql, values] = await Bun.stdin.json();
try {
  const database = new (require('bun:sqlite').Database)(path, { readonly: true });
  database.run('PRAGMA busy_timeout = 5000');
  await Bun.write(Bun.stdout, JSON.stringify(database.query(sql).all(...values)));
} catch (error) {
  console.error(error.message);
}`;

export function databasePath(): string {
  const data = join(process.env.XDG_DATA_HOME || join(userHome(), '.local/share'), 'opencode');
  return resolve(data, process.env.OPENCODE_DB || 'opencode.db');
}

/** The plugin names the client that it runs in. */
function findClient(): string | undefined {
  const running = process.env.CLAWLIKE_OPENCODE;
  return running && isExecutable(running) ? running : findProgram('opencode');
}

/** No rows where there is no such database, or no client to read it with. */
export function query(database: string | undefined, sql: string, ...values: (string | number)[]): Row[] {
  const client = database && stat(database)?.isFile() && findClient();
  if (!client) return [];
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const { stdout, stderr, error } = spawnSync(client, ['-e', SCRIPT], {
    // Bun would run what a bunfig.toml in the project names.
    cwd: '/',
    env: { ...process.env, BUN_BE_BUN: '1' },
    input: JSON.stringify([database, sql, values]),
    encoding: 'utf8',
    maxBuffer: 256 * MEGABYTE,
    timeout: 20_000,
  });
  const rows = parseJson(stdout ?? '');
  if (Array.isArray(rows)) return recordsOf(rows);
  throw failure(`OpenCode's sessions in ${database} cannot be read: ${clip(oneLine(error?.message ?? stderr), 200)}`);
}
