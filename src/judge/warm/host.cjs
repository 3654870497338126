// Runs one CommonJS program again and again in this process. `host.rs` describes the requests and the replies.
//
// Node.js cannot point a descriptor at another file, so the usual ways to the standard streams are replaced instead.
// A run has ended when the event loop is empty.
'use strict';

const fs = require('fs');
const Module = require('module');
const { Console } = require('console');
const { Readable, Writable } = require('stream');

const [INPUT, OUTPUT, ERRORS, SOURCE] = process.argv.slice(2);
const { readFileSync, readSync, writeSync, writeFileSync } = fs;
const FILES = [fs.openSync(INPUT, 'r'), fs.openSync(OUTPUT, 'a'), fs.openSync(ERRORS, 'a')];
const NAMES = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];
const EXIT = Symbol('exit');
const GLOBALS = new Set(Reflect.ownKeys(globalThis));
const request = Buffer.alloc(4096);

let input = Buffer.alloc(0);
let hasExited = true;

const numberOf = (file) => (typeof file === 'number' ? file : NAMES.indexOf(file));
const isOutput = (file) => [1, 2].includes(numberOf(file));

function take(count) {
  const taken = input.subarray(0, count);
  input = input.subarray(taken.length);
  return taken;
}

function print(number, ...rest) {
  return hasExited ? 0 : writeSync(FILES[number], ...rest);
}

fs.readFileSync = (file, options) => {
  if (numberOf(file) !== 0) return readFileSync(file, options);
  const encoding = typeof options === 'string' ? options : options?.encoding;
  return encoding ? take().toString(encoding) : take();
};
fs.readSync = (file, buffer, ...rest) => {
  if (file !== 0) return readSync(file, buffer, ...rest);
  const [offset = 0, length = buffer.length - offset] = rest;
  return take(length).copy(buffer, offset);
};
fs.writeSync = (file, ...rest) => (isOutput(file) ? print(file, ...rest) : writeSync(file, ...rest));
fs.writeFileSync = (file, ...rest) => (isOutput(file) ? print(numberOf(file), rest[0]) : writeFileSync(file, ...rest));

function end(status) {
  if (hasExited) return;
  process.exitCode = status ?? process.exitCode;
  const listeners = process.listeners('exit');
  process.removeAllListeners('exit');
  listeners.forEach((listener) => listener(process.exitCode ?? 0));
  hasExited = true;
}

process.exit = (status) => {
  end(status);
  throw EXIT;
};
process.on('uncaughtException', (error) => {
  if (error === EXIT) return;
  print(2, `${error?.stack ?? error}\n`);
  end(1);
});

/** Most programs use only some of the streams, and making one takes time. */
function defineLazily(owner, name, make) {
  let made;
  Object.defineProperty(owner, name, { configurable: true, get: () => (made ??= make()) });
}

function redirect() {
  input = readFileSync(INPUT);
  const read = function () {
    this.push(input.length ? take() : null);
  };
  defineLazily(process, 'stdin', () => Object.assign(new Readable({ read }), { fd: 0 }));
  for (const [fd, name] of [[1, 'stdout'], [2, 'stderr']]) {
    const write = (chunk, _, done) => {
      print(fd, chunk);
      done();
    };
    defineLazily(process, name, () => Object.assign(new Writable({ write }), { fd }));
  }
  defineLazily(globalThis, 'console', () => new Console(process.stdout, process.stderr));
}

function serve(reply) {
  writeSync(1, reply);
  let line = '';
  while (!line.endsWith('\n')) {
    const count = readSync(0, request);
    if (count === 0) process.reallyExit(0);
    line += request.toString('utf8', 0, count);
  }
  const words = line.split('\0').slice(0, -1);
  process.argv = [process.execPath, SOURCE, ...words.slice(words.indexOf('') + 1)];
  Reflect.ownKeys(globalThis).filter((name) => !GLOBALS.has(name)).forEach((name) => delete globalThis[name]);
  Object.keys(require.cache).forEach((path) => delete require.cache[path]);
  process.exitCode = undefined;
  hasExited = false;
  redirect();
  setImmediate(() => Module._load(SOURCE, null, true));
}

process.on('beforeExit', () => {
  end();
  serve(`${process.exitCode ?? 0} ready\n`);
});
// An ES module cannot be loaded twice. This throws for one, and the program then runs fresh.
try {
  new Function(readFileSync(SOURCE, 'utf8').replace(/^#!.*/, ''));
} catch {
  process.reallyExit(1);
}
serve('ready\n');
