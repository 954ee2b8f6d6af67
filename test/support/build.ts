import { build } from '../../scripts/bundle.ts';

/** Tests of the command line and of workers run the bundle, so it must be fresh. */
export const setup = build;
