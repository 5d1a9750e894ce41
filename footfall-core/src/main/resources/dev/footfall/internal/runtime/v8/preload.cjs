// node runs this before a program that footfall starts. It takes V8's dumps out of the program's
// way, and hides the options that asked for them. See NodeOptions.java.
'use strict';
const childProcess = require('child_process');
const fs = require('fs');
const vm = require('vm');

const DUMPS = `${__dirname}/dumps`;
const PRELOAD = `--require=${__filename}`;
const OUR_OPTIONS = [
  '--perf-prof',
  '--perf-prof-delete-file',
  '--perf-basic-prof',
  '--interpreted-frames-native-stack',
  '--no-logfile-per-isolate',
  '--logfile=+',
];
const CONFLICT = /--(perf.(basic.)?prof|prof\b|logfile|snapshot.blob|build.snapshot|experimental.sea|(experimental.)?permission)/;

// Where the header of cached code has the hash of V8's flags.
const FLAG_HASH = 12;

// A worker refuses V8's options, and test runners hand it their own.
function hideOptions() {
  const options = process.execArgv;
  const ours = OUR_OPTIONS.filter((option) => options.includes(option));
  for (const option of ours) options.splice(options.indexOf(option), 1);
  while (options.includes(PRELOAD)) options.splice(options.indexOf(PRELOAD), 1);
  return ours;
}

function targetOf(descriptor) {
  try {
    return fs.readlinkSync(`/proc/self/fd/${descriptor}`);
  } catch {
    return '';
  }
}

// Puts a private file behind the descriptor that V8 writes to. node has no dup2, but a new
// descriptor is always the lowest one that is free.
function redirect(name) {
  const old = fs
    .readdirSync('/proc/self/fd')
    .map(Number)
    .find((each) => targetOf(each).replace(/ \(deleted\)$/, '').endsWith(`/${name}`));
  if (old === undefined) return;
  const spare = [fs.openSync(`/proc/self/fd/${old}`, 'r')];
  if (fs.fstatSync(old).nlink > 0) fs.unlinkSync(targetOf(old));
  const file = `${DUMPS}/${name}`;
  spare.push(fs.openSync(file, 'wx', 0o600));
  // A function's first call writes to the dump, so none may come between the copy and the swap.
  fs.closeSync(fs.openSync(file, 'a'));
  const buffer = Buffer.allocUnsafe(1 << 18);
  for (let count; (count = fs.readSync(spare[0], buffer)) > 0; ) {
    fs.writeSync(spare[1], buffer, 0, count);
  }
  fs.closeSync(old);
  do spare.push(fs.openSync(file, 'a'));
  while (spare[spare.length - 1] < old);
  for (const each of spare) if (each !== old) fs.closeSync(each);
}

function isRecording() {
  try {
    fs.accessSync(DUMPS, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

// The children of fork and cluster would have got the options through execArgv.
function passOnToChildren(ours) {
  const prototype = childProcess.ChildProcess.prototype;
  const original = prototype.spawn;
  prototype.spawn = function spawn(options) {
    const isOurs =
      options &&
      options.file === process.execPath &&
      Array.isArray(options.args) &&
      options.uid == null &&
      !CONFLICT.test([options.args, options.envPairs].join()) &&
      isRecording();
    if (!isOurs) return original.call(this, options);
    const [name, ...rest] = options.args;
    const result = original.call(this, { ...options, args: [name, ...ours, PRELOAD, ...rest] });
    this.spawnargs = options.args;
    return result;
  };
}

// V8 rejects cached code that was made under other flags, although ours do not change that code.
// So it is relabelled on its way in and out, with the hash that a plain node has.
function shareCachedCode() {
  const { Script, compileFunction } = vm;
  const { createCachedData } = Script.prototype;
  const currentHash = () => createCachedData.call(new Script('')).readUInt32LE(FLAG_HASH);
  const ourHash = currentHash();
  let plainHash;

  function askPlainNode() {
    const question = `new vm.Script('').createCachedData().readUInt32LE(${FLAG_HASH})`;
    const answer = childProcess.spawnSync(process.execPath, ['-p', question], { env: {} });
    return answer.status === 0 ? Number(answer.stdout) : ourHash;
  }

  function relabel(data, inward) {
    if (!ArrayBuffer.isView(data) || data.byteLength < FLAG_HASH + 4 || currentHash() !== ourHash) {
      return data;
    }
    if (plainHash === undefined) plainHash = askPlainNode();
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    if (bytes.readUInt32LE(FLAG_HASH) !== (inward ? plainHash : ourHash)) return data;
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(inward ? ourHash : plainHash, FLAG_HASH);
    return copy;
  }

  function compile(args, optionsAt, action) {
    const options = args[optionsAt];
    if (options && options.cachedData) {
      args[optionsAt] = { ...options, cachedData: relabel(options.cachedData, true) };
    }
    const compiled = action(args);
    if (compiled.cachedData) compiled.cachedData = relabel(compiled.cachedData, false);
    return compiled;
  }

  vm.Script = Script.prototype.constructor = new Proxy(Script, {
    construct: (_, args, type) => compile(args, 1, (all) => Reflect.construct(Script, all, type)),
  });
  vm.compileFunction = new Proxy(compileFunction, {
    apply: (_, self, args) => compile(args, 2, (all) => compileFunction.apply(self, all)),
  });
  Script.prototype.createCachedData = new Proxy(createCachedData, {
    apply: (_, script) => relabel(createCachedData.call(script), false),
  });
}

// With flags of the user's own, a plain node's hash is not the one that this would have alone.
function mayHaveV8Flags() {
  const options = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS || ''}`;
  return /(^| )--(?!(require|import|eval|print|no-warnings|enable-source-maps)\b)/.test(options);
}

delete require.cache[__filename];
const ours = hideOptions();
if (ours.length > 0) {
  if (require('worker_threads').isMainThread) {
    for (const name of [`jit-${process.pid}.dump`, `perf-${process.pid}.map`]) {
      try {
        redirect(name);
      } catch {
        // The recording is over, or the disk is full. The program must run all the same.
      }
    }
  }
  passOnToChildren(ours);
  if (!mayHaveV8Flags()) shareCachedCode();
}
