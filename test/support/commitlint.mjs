// Usage: node commitlint.mjs MESSAGE...    Prints what commitlint's conventional rules find in each, as JSON.
import conventional from '@commitlint/config-conventional';
import lint from '@commitlint/lint';
import preset from 'conventional-changelog-conventionalcommits';

const { parserOpts } = await preset();
const reports = await Promise.all(process.argv.slice(2).map((message) => lint(message, conventional.rules, { parserOpts })));
console.log(JSON.stringify(reports.map(({ errors, warnings }) => [...errors, ...warnings].map(({ name }) => name))));
