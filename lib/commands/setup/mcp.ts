import { Command } from 'commander';
import { usageError } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';

export const command = (): Command =>
  new Command('mcp')
    .summary('serve the memory to an MCP client')
    .description(
      `Serve the memory over the Model Context Protocol, on standard input and output. The client starts this command.
Its tools are search, show, recall, lessons, check, remember, accept and reject.

  claude mcp add clawlike -- clawlike mcp
  codex mcp add clawlike -- clawlike mcp`,
    )
    .option('--project <folder>', 'serve the memory of this folder, for a client that starts its servers elsewhere')
    .option('--read-only', 'leave out the tools that write')
    .action(({ project, readOnly = false }: { project?: string; readOnly?: boolean }) => {
      if (project !== undefined) {
        if (!stat(project)?.isDirectory()) throw usageError(`${project} is no folder. Give --project your project's path.`);
        process.chdir(project);
      }
      const { serve }: typeof import('../../mcp/server.ts') = require('../../mcp/server.ts');
      serve({ readOnly });
    });
