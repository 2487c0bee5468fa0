import * as M from '@mui/material';
import * as X from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import dayjs from 'dayjs';
import { CITIES, ROOMS, SIZES } from './form.js';
import { show } from './react.jsx';

const field = (value, set) => ({ value, onChange: (event) => set(event.target.value) });
const second = (value, set) => ({ value, onChange: (_event, next) => set(next) });
const items = (labels) =>
  labels.map((label) => (
    <M.MenuItem key={label} value={label}>
      {label}
    </M.MenuItem>
  ));
const select = (label, props, children) => (
  <M.FormControl fullWidth>
    <M.InputLabel id="label">{label}</M.InputLabel>
    <M.Select labelId="label" id="select" label={label} {...props}>
      {children}
    </M.Select>
  </M.FormControl>
);
const autocomplete = (label, props) => (
  <M.Autocomplete
    options={CITIES}
    renderInput={(params) => <M.TextField {...params} label={label} />}
    {...props}
  />
);
const toggle = (Control, label) => (value, set) => (
  <M.FormControlLabel
    label={label}
    control={<Control checked={value} onChange={(_event, on) => set(on)} />}
  />
);
const picker = (Picker, label, props) => (value, set) => (
  <Picker label={label} value={value} onChange={set} {...props} />
);
const as = (format) => (date) => date.format(format);

show(
  {
    text: ['Old', (v, set) => <M.TextField required label="Name" {...field(v, set)} />],
    multiline: ['', (v, set) => <M.TextField multiline label="Notes" {...field(v, set)} />],
    select: ['', (v, set) => select('City', field(v, set), items(CITIES))],
    'long-select': ['Room 1', (v, set) => select('Room', field(v, set), items(ROOMS))],
    'multi-select': [
      ['Bergen'],
      (v, set) => select('Cities', { multiple: true, ...field(v, set) }, items(CITIES)),
    ],
    autocomplete: [null, (v, set) => autocomplete('City', second(v, set))],
    tags: [['Bergen'], (v, set) => autocomplete('Cities', { multiple: true, ...second(v, set) })],
    checkbox: [false, toggle(M.Checkbox, 'Send a receipt')],
    switch: [true, toggle(M.Switch, 'Alerts')],
    radio: [
      'Small',
      (v, set) => (
        <M.FormControl>
          <M.FormLabel id="size">Size</M.FormLabel>
          <M.RadioGroup aria-labelledby="size" {...field(v, set)}>
            {SIZES.map((size) => (
              <M.FormControlLabel key={size} value={size} control={<M.Radio />} label={size} />
            ))}
          </M.RadioGroup>
        </M.FormControl>
      ),
    ],
    'toggle-button': [
      'Small',
      (v, set) => (
        <M.ToggleButtonGroup exclusive aria-label="Size" {...second(v, set)}>
          {SIZES.map((size) => (
            <M.ToggleButton key={size} value={size}>
              {size}
            </M.ToggleButton>
          ))}
        </M.ToggleButtonGroup>
      ),
    ],
    slider: [
      30,
      (v, set) => (
        <>
          <M.Typography id="volume">Volume</M.Typography>
          <M.Slider aria-labelledby="volume" {...second(v, set)} />
        </>
      ),
    ],
    rating: [
      2,
      (v, set) => (
        <>
          <M.Typography component="legend">Service</M.Typography>
          <M.Rating name="service" {...second(v, set)} />
        </>
      ),
    ],
    date: [null, picker(X.DatePicker, 'Arrival', { maxDate: dayjs('2035-01-01') }), as('YYYY-MM-DD')],
    'date-field': [
      dayjs('2022-01-31'),
      picker(X.DateField, 'Arrival', { format: 'DD MMMM YYYY' }),
      as('YYYY-MM-DD'),
    ],
    time: [null, picker(X.TimePicker, 'Start'), as('HH:mm')],
    'date-time': [null, picker(X.DateTimePicker, 'Start'), as('YYYY-MM-DD HH:mm')],
    upload: [
      null,
      (_v, set) => (
        <M.Button component="label" variant="contained" tabIndex={-1}>
          Upload files
          <input
            type="file"
            style={{ clipPath: 'inset(50%)', height: 1, width: 1, position: 'absolute' }}
            onChange={(event) => set(event.target.files[0].name)}
          />
        </M.Button>
      ),
    ],
  },
  (control) => <X.LocalizationProvider dateAdapter={AdapterDayjs}>{control}</X.LocalizationProvider>,
);
