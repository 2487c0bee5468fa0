// Moves a page's date by a fixed offset. Playwright's own clock also fakes timers and frames, which settling needs.

/** Runs in the page, so it may use nothing from outside. */
function shiftClock(offset: number): void {
  const realNow = Date.now;
  Date.now = () => realNow() + offset;
  window.Date = new Proxy(Date, {
    construct: (original, args, subclass) =>
      Reflect.construct(original, args.length > 0 ? args : [original.now()], subclass),
    apply: (original) => new original(original.now()).toString(),
  });
  Date.prototype.constructor = Date;
  Object.defineProperty(performance, 'timeOrigin', {
    value: performance.timeOrigin + offset,
    configurable: true,
  });

  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const formatOf = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  formats.formatToParts = function (date = Date.now()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formats, 'format', {
    get() {
      const format = formatOf?.call(this);
      return (date = Date.now()) => format(date);
    },
  });

  const temporal = Reflect.get(window, 'Temporal');
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(Date.now());
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
  });
}

/** It must follow the injected script, which keeps the real clock for itself. */
export function clockScript(offset: number): string {
  return `if (window.__taskrun) (${shiftClock})(${offset});`;
}
