import * as A from 'antd';
import { createRoot } from 'react-dom/client';
import { CITIES, controlName, keep, optionsOf, REGIONS, ROOMS, root, SIZES } from './form.js';

const as = (format) => (date) => date.format(format);
const checked = { valuePropName: 'checked' };

const CONTROLS = {
  text: { label: 'Name', control: <A.Input allowClear />, initialValue: 'Old' },
  // Backwards, because taskrun masks a password in its results.
  password: {
    label: 'Passphrase',
    control: <A.Input.Password />,
    plain: (text) => [...text].reverse().join(''),
  },
  number: { label: 'Guests', control: <A.InputNumber min={1} max={10} />, initialValue: 3 },
  code: { label: 'Code', control: <A.Input.OTP /> },
  select: { label: 'City', control: <A.Select options={optionsOf(CITIES)} /> },
  'long-select': { label: 'Room', control: <A.Select options={optionsOf(ROOMS)} /> },
  'multi-select': {
    label: 'Cities',
    control: <A.Select mode="multiple" options={optionsOf(CITIES)} />,
    initialValue: ['bergen'],
  },
  autocomplete: { label: 'City', control: <A.AutoComplete options={CITIES.map((value) => ({ value }))} /> },
  cascader: { label: 'Region', control: <A.Cascader options={REGIONS} /> },
  'tree-select': { label: 'Region', control: <A.TreeSelect treeDefaultExpandAll treeData={REGIONS} /> },
  checkbox: { control: <A.Checkbox>Remember me</A.Checkbox>, ...checked },
  switch: { label: 'Alerts', control: <A.Switch />, ...checked },
  radio: { label: 'Size', control: <A.Radio.Group optionType="button" options={optionsOf(SIZES)} /> },
  segmented: { label: 'Size', control: <A.Segmented options={SIZES} /> },
  slider: { label: 'Volume', control: <A.Slider />, initialValue: 30 },
  rating: { label: 'Service', control: <A.Rate /> },
  date: { label: 'Arrival', control: <A.DatePicker />, plain: as('YYYY-MM-DD') },
  'date-range': {
    label: 'Stay',
    control: <A.DatePicker.RangePicker />,
    plain: (dates) => dates.map(as('YYYY-MM-DD')),
  },
  time: { label: 'Start', control: <A.TimePicker />, plain: as('HH:mm:ss') },
  upload: {
    label: 'Passport',
    control: (
      <A.Upload beforeUpload={() => false}>
        <A.Button>Click to Upload</A.Button>
      </A.Upload>
    ),
    valuePropName: 'data',
    plain: ({ file }) => file.name,
  },
};

const { control, plain = (value) => value, ...item } = CONTROLS[controlName];
keep(item.initialValue);
createRoot(root).render(
  <A.Form name="form" onValuesChange={({ field }) => keep(field == null ? null : plain(field))}>
    <A.Form.Item name="field" {...item}>
      {control}
    </A.Form.Item>
  </A.Form>,
);
