// Which of the classes that `fetch` works with has which models.
import type { Model } from '../calls/invocation.ts';
import type { Models } from '../models/common.ts';
import { modelFunction, modelMethods } from '../models/registry.ts';
import { findClass, type WebClass } from './web-classes.ts';
import { fieldMethods, newFormData, newHeaders } from './web-fields.ts';
import { messageMethods, newResponse, newWebRequest, responseFunctions } from './web-messages.ts';

const CLASSES: Record<WebClass, { create: Model; methods: Models; functions?: Models }> = {
  Headers: { create: newHeaders, methods: fieldMethods },
  FormData: { create: newFormData, methods: fieldMethods },
  Request: { create: newWebRequest, methods: messageMethods },
  Response: { create: newResponse, methods: messageMethods, functions: responseFunctions },
};

/** The class is that of `instance`, or else the global one. */
export function modelWebClass(name: WebClass, instance?: object): void {
  const type = findClass(name, instance);
  if (type === undefined) return;
  modelFunction(type, CLASSES[name].create);
  modelMethods(type.prototype, CLASSES[name].methods);
  modelMethods(type, CLASSES[name].functions ?? {});
}

export function modelWebClasses(): void {
  modelWebClass('Headers');
  modelWebClass('FormData');
  modelWebClass('Request');
  modelWebClass('Response');
}
