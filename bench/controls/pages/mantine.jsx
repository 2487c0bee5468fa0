import * as M from '@mantine/core';
import '@mantine/core/styles.css';
import * as D from '@mantine/dates';
import '@mantine/dates/styles.css';
import { CITIES, SIZES } from './form.js';
import { show } from './react.jsx';

const bound = (Control, props) => (value, set) => <Control value={value} onChange={set} {...props} />;
const typed = (Control, props) => (value, set) => (
  <Control value={value} onChange={(event) => set(event.currentTarget.value)} {...props} />
);
const toggle = (Control, label) => (value, set) => (
  <Control label={label} checked={value} onChange={(event) => set(event.currentTarget.checked)} />
);
const captioned = (caption, render) => (value, set) => (
  <>
    <M.Text>{caption}</M.Text>
    {render(value, set)}
  </>
);
const each = (Control) => SIZES.map((size) => <Control key={size} value={size} label={size} />);

show(
  {
    text: ['Old', typed(M.TextInput, { label: 'Name', withAsterisk: true })],
    number: [3, bound(M.NumberInput, { label: 'Price', prefix: '$', thousandSeparator: ',', max: 5000 })],
    code: ['', captioned('Code', bound(M.PinInput))],
    'native-select': ['Bergen', typed(M.NativeSelect, { label: 'City', data: CITIES })],
    select: [null, bound(M.Select, { label: 'City', data: CITIES })],
    'same-select': ['London', bound(M.Select, { label: 'City', data: CITIES })],
    'search-select': ['Oslo', bound(M.Select, { label: 'City', data: CITIES, searchable: true })],
    'same-search-select': ['London', bound(M.Select, { label: 'City', data: CITIES, searchable: true })],
    'multi-select': [['Bergen'], bound(M.MultiSelect, { label: 'Cities', data: CITIES })],
    autocomplete: ['', bound(M.Autocomplete, { label: 'City', data: CITIES })],
    tags: [[], bound(M.TagsInput, { label: 'Tags' })],
    checkbox: [false, toggle(M.Checkbox, 'I agree')],
    checkboxes: [['Small'], bound(M.Checkbox.Group, { label: 'Sizes', children: each(M.Checkbox) })],
    switch: [true, toggle(M.Switch, 'Alerts')],
    chip: [
      false,
      (value, set) => (
        <M.Chip checked={value} onChange={set}>
          Vegan
        </M.Chip>
      ),
    ],
    radio: ['Small', bound(M.Radio.Group, { label: 'Size', children: each(M.Radio) })],
    segmented: ['Small', captioned('Size', bound(M.SegmentedControl, { data: SIZES }))],
    slider: [30, captioned('Volume', bound(M.Slider))],
    rating: [2, captioned('Service', bound(M.Rating))],
    colour: ['', bound(M.ColorInput, { label: 'Colour' })],
    date: [null, bound(D.DateInput, { label: 'Arrival' })],
    'date-picker': [null, bound(D.DatePickerInput, { label: 'Arrival', placeholder: 'Pick date' })],
    'date-time': [null, bound(D.DateTimePicker, { label: 'Start', placeholder: 'Pick date and time' })],
    time: ['', bound(D.TimePicker, { label: 'Start' })],
    upload: [
      null,
      bound(M.FileInput, { label: 'Passport', placeholder: 'Pick a file' }),
      (file) => file.name,
    ],
  },
  (control) => <M.MantineProvider>{control}</M.MantineProvider>,
);
