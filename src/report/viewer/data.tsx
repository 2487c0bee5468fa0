import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { FileLinks, Text, usePages } from './parts.js';

/** Any value: a record as a table of fields, a list of records as a table of rows. */
export function Value({ value }: { value: Json | undefined }) {
  if (value === undefined) return null;
  if (value === null) return <i>null</i>;
  if (typeof value !== 'object') return value === '' ? <i>empty</i> : <Text text={String(value)} />;
  if (Object.keys(value).length === 0) return <i>none</i>;
  return Array.isArray(value) ? <List items={value} /> : <Fields record={value} />;
}

/** `paths` are the files that have all of the data. */
export function PartialNotice({ paths }: { paths: string[] }) {
  return (
    <div class="notice partial">
      This data is large, so the report holds only its start. All of it is in: <FileLinks paths={paths} />
    </div>
  );
}

function Fields({ record }: { record: JsonObject }) {
  return (
    <table class="fields">
      <tbody>
        {Object.entries(record).map(([name, value]) => (
          <tr>
            <th scope="row">{name}</th>
            <td>
              <div class="cell">
                <Value value={value} />
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function List({ items }: { items: Json[] }) {
  const [page, more] = usePages(items);
  return (
    <>
      {page.every(isRecord) ? (
        <Records records={page} />
      ) : (
        <ol class="values">
          {page.map((item) => (
            <li>
              <Value value={item} />
            </li>
          ))}
        </ol>
      )}
      {more}
    </>
  );
}

function Records({ records }: { records: JsonObject[] }) {
  const columns = [...new Set(records.flatMap(Object.keys))];
  return (
    <table class="records">
      <thead>
        <tr>
          <th scope="col">#</th>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {records.map((record, index) => (
          <tr>
            <th scope="row">{index + 1}</th>
            {columns.map((column) => (
              <td>{Object.hasOwn(record, column) && <Value value={record[column]} />}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
