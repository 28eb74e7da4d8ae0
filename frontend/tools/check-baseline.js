// Fails if the pages use anything that the oldest supported browsers lack.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { scriptFaults, styleFaults } from './baseline.js';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(
  { ...config, include: ['src'] },
  ts.sys,
  process.cwd(),
);
// Node's types would hide the browser's declarations of the globals that both have.
const program = ts.createProgram(fileNames, { ...options, types: [] });

/** @param {string} path @param {string[]} faults */
function report(path, faults) {
  for (const fault of faults) console.error(`${path}: ${fault}`);
  if (faults.length) process.exitCode = 1;
}

for (const file of program.getSourceFiles()) {
  if (fileNames.includes(file.fileName)) report(file.fileName, scriptFaults(program, file));
}
for (const path of ts.sys.readDirectory('public', ['.css'])) {
  report(path, styleFaults(readFileSync(path, 'utf8')));
}
