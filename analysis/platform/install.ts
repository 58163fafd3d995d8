// Which of Node's modules and web classes has which models.
import asyncHooks from 'node:async_hooks';
import buffer from 'node:buffer';
import type Crypto from 'node:crypto';
import events from 'node:events';
import stream from 'node:stream';
import stringDecoder from 'node:string_decoder';
import url from 'node:url';
import util from 'node:util';
import { getPrototypeOf, getterOf, isArray, peekOwn, split } from '../intrinsics.ts';
import { pure, reads, shallow } from '../models/common.ts';
import { modelClasses, modelMethods, prototypeIn, whenLoaded } from '../models/registry.ts';
import { modelAborts } from './abort.ts';
import { on, once } from './awaited-events.ts';
import { blobMethods, newBlob } from './blobs.ts';
import {
  callbackify,
  promisedTimers,
  promisify,
  resourceMethods,
  storageFunctions,
  storageMethods,
} from './callbacks.ts';
import {
  computing,
  digesterMethods,
  newCompressor,
  newDigester,
  newLogger,
  parseArgs,
  randomising,
} from './computations.ts';
import { emitTap, emitterMethods } from './emitters.ts';
import { dispatchTap, eventMethods, newEvent, targetMethods } from './event-targets.ts';
import { modelNodeStreams } from './node-streams.ts';
import { fromAsync, operatorMethods } from './operators.ts';
import { compose, composeWith, finished, pipeline, promisedFinished, promisedPipeline } from './pipelines.ts';
import type { Platform } from './platform.ts';
import { queryFunctions } from './queries.ts';
import { createInterface, explainLines, interfaceMethods } from './readline.ts';
import { consumers, decoding } from './text-streams.ts';
import { modelWebUrls, newUrl } from './urls.ts';
import { modelWebStreams } from './web-streams.ts';

function modelEvents({ global, tap }: Platform): void {
  tap(events.prototype, 'emit', emitTap);
  modelMethods(events.prototype, emitterMethods);
  modelMethods(events, { once, on, 'setMaxListeners getMaxListeners': shallow });
  const { CustomEvent, DOMException, Event, EventTarget } = global;
  tap(EventTarget.prototype, 'dispatchEvent', dispatchTap(getterOf(Event.prototype, 'type')));
  modelMethods({ CustomEvent, Event }, { 'CustomEvent Event': newEvent });
  modelMethods({ DOMException, EventTarget }, { DOMException: pure, EventTarget: shallow });
  modelMethods(Event.prototype, eventMethods);
  modelMethods(EventTarget.prototype, targetMethods);
  // A port has the methods of an emitter too.
  modelMethods(getPrototypeOf(global.MessagePort.prototype), targetMethods);
  modelAborts(global);
}

function modelStreams(platform: Platform): void {
  modelNodeStreams(platform, stream);
  modelMethods(stream, { pipeline, finished, compose });
  modelMethods(stream.promises, { pipeline: promisedPipeline, finished: promisedFinished });
  modelMethods(stream.Readable.prototype, { ...operatorMethods, compose: composeWith });
  modelMethods(Array, { fromAsync });
  modelMethods(stream.Duplex, { from: compose });
  modelMethods(buffer, { 'Blob File': newBlob, 'isUtf8 isAscii transcode': pure });
  modelClasses(buffer, 'Blob', blobMethods);
  modelMethods(stringDecoder, { StringDecoder: shallow });
  modelClasses(stringDecoder, 'StringDecoder', { 'write end': decoding });
  modelMethods(util, { TextDecoder: pure, TextEncoder: shallow });
  modelClasses(util, 'TextDecoder', { decode: decoding });
  whenLoaded('stream/consumers', (module) => modelMethods(module, consumers));
  // The program can reach these classes without the module that exports them, as globals.
  for (const name of ['readablestream', 'writablestream'])
    whenLoaded(`internal/webstreams/${name}`, () => modelWebStreams(platform.load('stream/web') as never));
  for (const name of ['readline', 'readline/promises']) whenLoaded(name, modelReadline);
  explainLines();
}

function modelReadline(module: unknown): void {
  const prototype = prototypeIn(module, 'Interface');
  modelMethods(module, { createInterface });
  modelMethods(prototype, interfaceMethods);
  modelMethods(getPrototypeOf(prototype), interfaceMethods);
}

function modelUrls(): void {
  modelWebUrls();
  modelMethods(url, { pathToFileURL: newUrl });
  modelMethods(url, { 'parse format resolve Url domainToASCII domainToUnicode urlToHttpOptions': pure });
  modelClasses(url, 'Url', { 'format resolve': reads });
  whenLoaded('querystring', (module) => modelMethods(module, queryFunctions));
}

function modelCallbacks(): void {
  modelMethods(util, { promisify, callbackify });
  // Newer versions of Node keep the first of these behind a getter.
  const { AsyncLocalStorage, AsyncResource } = asyncHooks;
  modelMethods({ AsyncLocalStorage, AsyncResource }, { 'AsyncLocalStorage AsyncResource': pure });
  modelMethods(asyncHooks, { 'executionAsyncId triggerAsyncId': shallow });
  modelMethods(AsyncLocalStorage, storageFunctions);
  modelMethods(AsyncLocalStorage.prototype, storageMethods);
  modelMethods(AsyncResource, storageFunctions);
  // The adapter for the runner tap wraps one of these later, and the model must go on that wrapper.
  whenLoaded('async_hooks', (module) => modelClasses(module, 'AsyncResource', resourceMethods));
  whenLoaded('timers/promises', (module) => {
    modelMethods(module, promisedTimers);
    modelMethods(getPrototypeOf(peekOwn(module, 'scheduler') as object), { 'wait yield': shallow });
  });
}

function modelCrypto(module: unknown): void {
  modelMethods(module, {
    'createHash createHmac createCipheriv createDecipheriv createSign createVerify': newDigester,
    'pbkdf2 scrypt hkdf randomBytes randomInt sign verify': computing,
    randomFillSync: randomising,
    'hash pbkdf2Sync scryptSync hkdfSync randomUUID timingSafeEqual getHashes getCiphers': pure,
    'createSecretKey createPublicKey createPrivateKey generateKeyPairSync publicEncrypt privateDecrypt': pure,
  });
  modelClasses(module, 'Hash Hmac Cipheriv Decipheriv Sign Verify', digesterMethods);
}

function modelWebCrypto({ webcrypto, subtle }: typeof Crypto): void {
  modelMethods(getPrototypeOf(webcrypto), { randomUUID: shallow, getRandomValues: randomising });
  modelMethods(getPrototypeOf(subtle), {
    'digest sign verify encrypt decrypt importKey exportKey generateKey deriveKey deriveBits': pure,
  });
}

function modelZlib(module: unknown): void {
  const names = split('Gzip Gunzip Deflate Inflate DeflateRaw InflateRaw Unzip BrotliCompress BrotliDecompress', ' ');
  const functions = split(
    'gzip gunzip deflate inflate deflateRaw inflateRaw unzip brotliCompress brotliDecompress',
    ' ',
  );
  for (let i = 0; i < names.length; i++)
    modelMethods(module, { [`create${names[i]}`]: newCompressor, [`${functions[i]} ${functions[i]}Sync`]: computing });
  modelMethods(module, { crc32: pure });
}

function modelComputations({ global, load }: Platform): void {
  modelMethods(util, {
    'formatWithOptions stripVTControlCharacters styleText toUSVString getSystemErrorName parseEnv': pure,
    parseArgs,
    debuglog: newLogger,
  });
  // In Node 20 this is `Array.isArray` itself, and a second model would hide the shortcut of that.
  if (peekOwn(util, 'isArray') !== isArray) modelMethods(util, { isArray: shallow });
  modelMethods(getPrototypeOf(global.performance), { 'mark measure clearMarks clearMeasures': shallow });
  whenLoaded('crypto', modelCrypto);
  whenLoaded('internal/crypto/webcrypto', () => modelWebCrypto(load('crypto') as typeof Crypto));
  whenLoaded('zlib', modelZlib);
  whenLoaded('net', (module) => modelMethods(module, { 'isIP isIPv4 isIPv6': pure }));
  whenLoaded('tty', (module) => modelMethods(module, { isatty: pure }));
  whenLoaded('v8', (module) => modelMethods(module, { 'serialize deserialize': pure }));
}

/**
 * The modules that this file imports are among those that the tracer has loaded anyway.
 * @startup
 */
export function installPlatform(platform: Platform): void {
  modelEvents(platform);
  modelStreams(platform);
  modelUrls();
  modelCallbacks();
  modelComputations(platform);
}
