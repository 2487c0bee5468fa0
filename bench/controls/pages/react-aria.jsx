import { parseDate } from '@internationalized/date';
import * as R from 'react-aria-components';
import { CITIES, SIZES } from './form.js';
import { show } from './react.jsx';
import './react-aria.css';

const labelled = (Control, label, children, props) => (value, set) => (
  <Control value={value} onChange={set} {...props}>
    <R.Label>{label}</R.Label>
    {children}
  </Control>
);
const items = CITIES.map((city) => (
  <R.ListBoxItem key={city} id={city}>
    {city}
  </R.ListBoxItem>
));
const list = (
  <R.Popover>
    <R.ListBox>{items}</R.ListBox>
  </R.Popover>
);
const segments = (slot) => (
  <R.DateInput slot={slot}>{(segment) => <R.DateSegment segment={segment} />}</R.DateInput>
);
const calendar = (Calendar) => (
  <R.Popover>
    <R.Dialog>
      <Calendar>
        <R.Button slot="previous">◀</R.Button>
        <R.Heading />
        <R.Button slot="next">▶</R.Button>
        <R.CalendarGrid>{(date) => <R.CalendarCell date={date} />}</R.CalendarGrid>
      </Calendar>
    </R.Dialog>
  </R.Popover>
);
const toggle = (Control, label) => (value, set) => (
  <Control isSelected={value} onChange={set}>
    {label}
  </Control>
);

show({
  text: ['Old', labelled(R.TextField, 'Name', <R.Input />)],
  search: [
    '',
    labelled(
      R.SearchField,
      'Search',
      <>
        <R.Input />
        <R.Button>✕</R.Button>
      </>,
    ),
  ],
  number: [
    5,
    labelled(
      R.NumberField,
      'Price',
      <R.Group>
        <R.Button slot="decrement">-</R.Button>
        <R.Input />
        <R.Button slot="increment">+</R.Button>
      </R.Group>,
      { maxValue: 5000, formatOptions: { style: 'currency', currency: 'USD' } },
    ),
  ],
  select: [
    null,
    labelled(
      R.Select,
      'City',
      <>
        <R.Button>
          <R.SelectValue />
          <span aria-hidden="true">▼</span>
        </R.Button>
        {list}
      </>,
    ),
  ],
  combobox: [
    null,
    labelled(
      R.ComboBox,
      'City',
      <>
        <div>
          <R.Input />
          <R.Button>▼</R.Button>
        </div>
        {list}
      </>,
    ),
  ],
  listbox: [
    new Set(['Bergen']),
    (v, set) => (
      <R.ListBox aria-label="Cities" selectionMode="multiple" selectedKeys={v} onSelectionChange={set}>
        {items}
      </R.ListBox>
    ),
    (keys) => [...keys],
  ],
  checkbox: [false, toggle(R.Checkbox, 'Unsubscribe')],
  switch: [true, toggle(R.Switch, 'Low power mode')],
  'toggle-button': [false, toggle(R.ToggleButton, 'Pin')],
  radio: [
    null,
    labelled(
      R.RadioGroup,
      'Size',
      SIZES.map((size) => (
        <R.Radio key={size} value={size}>
          {size}
        </R.Radio>
      )),
    ),
  ],
  slider: [
    30,
    labelled(
      R.Slider,
      'Opacity',
      <>
        <R.SliderOutput />
        <R.SliderTrack>
          <R.SliderThumb />
        </R.SliderTrack>
      </>,
    ),
  ],
  'date-field': [parseDate('2020-02-29'), labelled(R.DateField, 'Birth date', segments()), String],
  date: [
    null,
    labelled(
      R.DatePicker,
      'Arrival',
      <>
        <R.Group>
          {segments()}
          <R.Button>▼</R.Button>
        </R.Group>
        {calendar(R.Calendar)}
      </>,
    ),
    String,
  ],
  'date-range': [
    null,
    labelled(
      R.DateRangePicker,
      'Stay',
      <>
        <R.Group>
          {segments('start')}
          <span aria-hidden="true">–</span>
          {segments('end')}
          <R.Button>▼</R.Button>
        </R.Group>
        {calendar(R.RangeCalendar)}
      </>,
    ),
    ({ start, end }) => [String(start), String(end)],
  ],
  time: [null, labelled(R.TimeField, 'Start', segments()), String],
  upload: [
    null,
    (_v, set) => (
      <R.FileTrigger onSelect={(files) => set(files[0].name)}>
        <R.Button>Select a file</R.Button>
      </R.FileTrigger>
    ),
  ],
});
