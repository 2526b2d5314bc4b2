import type { Config } from '../config/schema.ts';
import type { OpenHome } from '../create-operator.ts';
import type { Means } from '../means.ts';
import type { Toolbox } from '../toolbox.ts';
import type { Lanes } from './lanes.ts';
import type { Supervisor } from './supervisor.ts';

/** What all the calls of a runtime share. */
export interface Services {
  home: OpenHome;
  config: Config;
  toolbox: Toolbox;
  means: Means;
  supervisor: Supervisor;
  lanes: Lanes;
}
