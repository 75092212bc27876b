import { messages, type PGlite, protocol } from '@electric-sql/pglite'
import { type Fault, NO_ROWS, type Parameter, type Reply, type Table } from './messages.ts'

const { serialize } = protocol

// COPY FROM STDIN would read past the end of the request, which is fatal. Other queries ignore this.
const NO_COPY_DATA = serialize.copyFail('the embedded database takes no COPY data; use INSERT')

/** PostgreSQL itself, spoken to in its wire protocol, so that a query is one call into it. */
export class Backend {
  readonly #pglite: PGlite
  readonly #parser = new protocol.Parser()

  constructor(pglite: PGlite) {
    this.#pglite = pglite
  }

  get inTransaction(): boolean {
    return this.#pglite.isInTransaction()
  }

  async run(text: string, values: Parameter[] = []): Promise<Reply> {
    let table = NO_ROWS
    let reading: Table = { columns: [], rows: [] }
    let fault: Fault | undefined
    const onMessage = (message: messages.BackendMessage): void => {
      if (message instanceof messages.DataRowMessage) reading.rows.push(message.fields)
      else if (message instanceof messages.RowDescriptionMessage) {
        reading.columns = message.fields.map(({ name, dataTypeID }) => [name, dataTypeID])
      } else if (message instanceof messages.CommandCompleteMessage) {
        table = reading
        reading = { columns: [], rows: [] }
      } else if (message instanceof messages.DatabaseError) {
        fault ??= { ...message, message: message.message }
      }
    }
    await this.#pglite.execProtocolRawStream(toWire(text, values), {
      syncToFs: false,
      onRawData: (bytes) => this.#parser.parse(bytes, onMessage),
    })
    return fault ? { fault } : { table }
  }

  close(): Promise<void> {
    return this.#pglite.close()
  }
}

function toWire(text: string, values: Parameter[]): Uint8Array {
  if (values.length === 0) return Buffer.concat([serialize.query(text), NO_COPY_DATA])
  return Buffer.concat([
    serialize.parse({ text }),
    serialize.bind({ values }),
    serialize.describe({ type: 'P' }),
    serialize.execute(),
    serialize.sync(),
  ])
}
