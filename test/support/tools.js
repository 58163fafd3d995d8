// Programs that some tests need. Without one they are skipped, unless REQUIRE_TOOLS is set.
import { spawnSync } from 'node:child_process';

const works = (program, ...args) => spawnSync(program, args).status === 0;

/** For tap's `skip`. */
export const whyNot = (what, isThere) => !isThere && !process.env.REQUIRE_TOOLS && `needs ${what}`;

export const lacks = (...programs) =>
  whyNot(
    programs.join(' and '),
    programs.every((each) => works(each, '--version')),
  );

/** Debian's packages are for its own Python, which may not be the first on the path. */
export const findPython = () => ['python3', '/usr/bin/python3'].find((each) => works(each, '-c', 'import pytest_cov'));
