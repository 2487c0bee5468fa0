// Reads a slider, native or not.

export interface SliderState {
  value: number;
  /** What it shows a person, where it says so. */
  text: string;
  min: number;
  max: number;
}

export function sliderState(slider: Element): SliderState {
  const text = slider.ariaValueText ?? '';
  if (slider instanceof HTMLInputElement)
    return {
      text,
      value: slider.valueAsNumber,
      min: Number(slider.min || 0),
      max: Number(slider.max || 100),
    };
  const { ariaValueNow, ariaValueMin, ariaValueMax } = slider;
  return {
    text,
    value: Number(ariaValueNow ?? Number.NaN),
    min: Number(ariaValueMin ?? -Number.MAX_VALUE),
    max: Number(ariaValueMax ?? Number.MAX_VALUE),
  };
}

/** Takes a native slider to one step short of the value. A key must do the rest: many pages commit only on a key. */
export function slideNear(slider: Element, wanted: number): void {
  if (!(slider instanceof HTMLInputElement) || slider.matches(':disabled')) return;
  const [distance, step] = [
    wanted - slider.valueAsNumber,
    slider.step === 'any' ? 0 : Number(slider.step || 1),
  ];
  if (Math.abs(distance) > step) setAsPicked(slider, String(wanted - Math.sign(distance) * step));
}

/** Sets a native field as its own picker would. */
export function setAsPicked(field: Element, value: string): void {
  // React replaces the element's own setter, and takes a value that is set through it for no change.
  Reflect.set(HTMLInputElement.prototype, 'value', value, field);
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
