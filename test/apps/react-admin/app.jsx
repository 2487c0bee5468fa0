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

const CATEGORIES = ['Tea', 'Coffee', 'Cocoa'].map((name) => ({ id: name, name }));
const FILTERS = [<SearchInput key="q" source="q" alwaysOn />];

const ProductList = () => (
  <List filters={FILTERS} sort={{ field: 'id', order: 'DESC' }}>
    <DataTable>
      <DataTable.Col source="name" />
      <DataTable.Col source="category" />
      <DataTable.NumberCol source="price" />
      <DataTable.Col source="available" />
    </DataTable>
  </List>
);

const ProductForm = () => (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <SelectInput source="category" choices={CATEGORIES} />
    <NumberInput source="price" />
    <DateInput source="available" />
  </SimpleForm>
);

const ProductCreate = () => (
  <Create>
    <ProductForm />
  </Create>
);

const ProductEdit = () => (
  <Edit>
    <ProductForm />
  </Edit>
);

createRoot(document.querySelector('#root')).render(
  <Admin dataProvider={simpleRestProvider('/api')} disableTelemetry>
    <Resource name="products" list={ProductList} create={ProductCreate} edit={ProductEdit} />
  </Admin>,
);
