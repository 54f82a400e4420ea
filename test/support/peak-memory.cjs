// A preload that appends each process's peak memory, in megabytes, to the file PEAK_MEMORY.
const { appendFileSync } = require('node:fs');

process.on('exit', () => appendFileSync(process.env.PEAK_MEMORY, `${Math.round(process.resourceUsage().maxRSS / 1024)}\n`));
