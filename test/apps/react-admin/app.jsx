// A back office with react-admin's defaults: hash routes, and edits and deletes that wait behind an Undo toast.
import simpleRestProvider from 'ra-data-simple-rest';
import {
  Admin,
  Create,
  DataTable,
  DateInput,
  Edit,
  List,
  NumberInput,
  Resource,
  required,
  SearchInput,
  SelectInput,
  SimpleForm,
  TextInput,
} from 'react-admin';
import { createRoot } from 'react-dom/client';

const STATUSES = ['Draft', 'Sent', 'Paid'].map((name) => ({ id: name, name }));
const FILTERS = [<SearchInput key="q" source="q" alwaysOn />];

const InvoiceList = () => (
  <List filters={FILTERS} sort={{ field: 'id', order: 'DESC' }}>
    <DataTable>
      <DataTable.Col source="customer" />
      <DataTable.Col source="status" />
      <DataTable.NumberCol source="amount" />
      <DataTable.Col source="due" />
    </DataTable>
  </List>
);

const InvoiceForm = () => (
  <SimpleForm>
    <TextInput source="customer" validate={required()} />
    <SelectInput source="status" choices={STATUSES} />
    <NumberInput source="amount" />
    <DateInput source="due" />
  </SimpleForm>
);

const InvoiceCreate = () => (
  <Create>
    <InvoiceForm />
  </Create>
);

const InvoiceEdit = () => (
  <Edit>
    <InvoiceForm />
  </Edit>
);

createRoot(document.querySelector('#root')).render(
  <Admin dataProvider={simpleRestProvider('/api')} disableTelemetry>
    <Resource name="invoices" list={InvoiceList} create={InvoiceCreate} edit={InvoiceEdit} />
  </Admin>,
);
