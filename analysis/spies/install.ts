import { judgeSpiesWith } from '../calls/assertions.ts';
import { fallBackOn } from '../calls/dispatch.ts';
import { spyAssertions } from './failures.ts';
import { spyModel } from './methods.ts';

/** @startup */
export function installSpies(): void {
  fallBackOn(spyModel);
  judgeSpiesWith(spyAssertions);
}
