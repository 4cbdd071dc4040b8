// Perfetto's own trace processor. It is built for a web worker, whose place this file takes.
import { execFileSync } from 'node:child_process';
import { webcrypto } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';

// The numbers of trace_processor.proto.
const APPEND = { method: 1, request: 101, reply: 201 };
const FINALIZE = { method: 2 };
const QUERY = { method: 3, request: 103, reply: 203 };
const ERROR = 2;
const [COLUMN_NAMES, BATCHES] = [1, 3];
const [CELL_TYPES, INTEGERS, REALS, TEXTS] = [1, 2, 3, 5];

const varint = value => value < 128 ? [value] : [value & 127 | 128, ...varint(value >>> 7)];
const numberField = (number, value) => Buffer.from([...varint(number << 3), ...varint(value)]);
const bytesField = (number, bytes) =>
  Buffer.concat([Buffer.from([...varint(number << 3 | 2), ...varint(bytes.length)]), bytes]);

function readVarint(bytes, place) {
  let value = 0n;
  for (let shift = 0n; ; shift += 7n) {
    value |= BigInt(bytes[place.at] & 127) << shift;
    if (bytes[place.at++] < 128) return Number(BigInt.asIntN(64, value));
  }
}

// The contents of each field with that number. Replies hold only those and varints.
function fieldsOf(message, number) {
  const found = [];
  for (const place = { at: 0 }; place.at < message.length;) {
    const [tag, value] = [readVarint(message, place), readVarint(message, place)];
    if ((tag & 7) !== 2) continue;
    if (tag >> 3 === number) found.push(message.subarray(place.at, place.at + value));
    place.at += value;
  }
  return found;
}

function cellsOf(batch) {
  const [types, integers, reals, texts] = [CELL_TYPES, INTEGERS, REALS, TEXTS]
    .map(number => Buffer.concat(fieldsOf(batch, number)));
  const [place, strings] = [{ at: 0 }, texts.toString().split('\0').values()];
  let real = 0;
  const readers = {
    1: () => null,
    2: () => readVarint(integers, place),
    3: () => reals.readDoubleLE(8 * real++),
    4: () => strings.next().value,
  };
  return [...types].map(type => readers[type]());
}

async function startWorker() {
  const script = fileURLToPath(new URL('../../../scripts/perfetto', import.meta.url));
  const folder = execFileSync(script, { encoding: 'utf8' }).trim();
  const source = readFileSync(join(folder, 'engine_bundle.js'), 'utf8')
    .replace('locateFile: (s) => s,', '$& wasmBinary: self.binary,')
    .replace('const wasmBridge =', '$& self.bridge =');
  const worker = {
    console: { ...console, log() {}, warn() {} }, // its progress; replies hold the errors
    TextDecoder, TextEncoder, Uint8Array, performance, setTimeout, clearTimeout,
    crypto: webcrypto, importScripts() {}, location: { href: '' },
    binary: readFileSync(join(folder, 'trace_processor.wasm')),
  };
  worker.self = worker;
  runInNewContext(source, worker);
  await worker.bridge.whenInitialized;
  return worker.bridge;
}

export async function startTraceProcessor() {
  const received = [];
  const port = { postMessage: bytes => received.push(Buffer.from(bytes)) };
  (await startWorker()).initialize(port);
  let sequence = 0;

  function call({ method, request, reply }, body) {
    const fields = [numberField(1, sequence++), numberField(2, method)];
    if (request) fields.push(bytesField(request, body));
    port.onmessage({ data: new Uint8Array(bytesField(1, Buffer.concat(fields))) });
    const replies = fieldsOf(Buffer.concat(received.splice(0)), 1)
      .flatMap(message => fieldsOf(message, reply));
    const [error] = replies.flatMap(each => fieldsOf(each, ERROR));
    if (error) throw new Error(error.toString());
    return replies;
  }

  return {
    // It replaces the trace before.
    load(bytes) {
      try {
        call(APPEND, bytes);
      } finally {
        call(FINALIZE);
      }
    },

    // An array of rows, each an array of cells.
    query(sql) {
      const replies = call(QUERY, bytesField(1, Buffer.from(sql)));
      const width = fieldsOf(replies[0], COLUMN_NAMES).length;
      const cells = replies.flatMap(reply => fieldsOf(reply, BATCHES)).flatMap(cellsOf);
      return Array.from({ length: cells.length / width },
        (_, row) => cells.slice(row * width, (row + 1) * width));
    },
  };
}
