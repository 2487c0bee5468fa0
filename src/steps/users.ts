import type { TaskError } from '../core/errors.js';
import type { Session } from '../core/session.js';
import type { StepContext } from './definition.js';

/** The users whom a task acts as. */
export interface Users {
  /** The page may be a login page on the way in, which is none of the task's business. */
  readonly isAtDoor: boolean;
  /** Makes this session's user the one who acts. */
  become(session: Session, context: StepContext): Promise<void>;
  /** Runs `load`, which opens `url`, with the user logged in. It runs again if the login had to be renewed. */
  arrive(url: string, context: StepContext, load: () => Promise<void>): Promise<void>;
  /** How the steps ended, once it is known whether the login lasted through them. */
  reconsider(error?: TaskError): Promise<TaskError | undefined>;
}
