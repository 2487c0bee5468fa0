import type { ModelSettings } from '../core/settings.js';
import { Endpoint } from './endpoint.js';
import { TaskModel, type TaskOptions } from './task-model.js';

/** A run's model. What one task finds out about the provider, the others need not. */
export class Model {
  private readonly text: Endpoint;
  private readonly vision: Endpoint;

  constructor(private readonly settings: ModelSettings) {
    const { name, visionName = name } = settings;
    this.text = new Endpoint(name, settings);
    this.vision = visionName === name ? this.text : new Endpoint(visionName, settings);
  }

  /** A bad key or a spent balance, which no later question can get past. */
  get hasOutage(): boolean {
    return Boolean(this.text.outage ?? this.vision.outage);
  }

  forTask(options: TaskOptions): TaskModel {
    return new TaskModel(this.settings, { text: this.text, vision: this.vision }, options);
  }
}
