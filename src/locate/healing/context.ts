// What the healing strategies share.

import type { PageElement } from '../../browser/page/element.js';
import type { ElementSnapshot } from '../../core/fingerprint.js';
import type { Spec } from '../../core/spec.js';
import type { Target } from '../../core/target.js';
import type { Scope } from '../../core/values/scope.js';
import type { Template } from '../../core/values/template.js';
import type { LockDraft } from '../../lock/index.js';
import type { TaskModel } from '../../model/index.js';

/** The step that a Healer finds an element for. */
export interface HealingContext {
  key: string;
  label: Template;
  verb: string;
  /** With no values filled in. */
  written: Target;
  isOptional: boolean;
  isPlanned: boolean;
  typesSecret: boolean;
  scope: Scope;
  spec: Pick<Spec, 'never' | 'hosts' | 'allow' | 'limits'>;
  frozen: boolean;
  lock: LockDraft;
  model?: TaskModel;
  redact(text: string): string;
}

/** What a strategy found. */
export interface Chosen {
  element: PageElement;
  snapshot: ElementSnapshot;
  by: 'fingerprint' | 'model';
  /** False where the same words may mean another element tomorrow. */
  isLockable: boolean;
}

/** Why a strategy found nothing, as lines of the step's failure. */
export interface NoMatch {
  why: string[];
  /** No later strategy may try either. */
  isFinal?: boolean;
}
