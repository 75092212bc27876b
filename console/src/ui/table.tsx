import { Button, Group, VisuallyHidden } from '@mantine/core'
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react'
import type { MouseEvent, ReactNode } from 'react'
import type { Paged } from '../api/reads.ts'
import { PlainLink } from './link.tsx'
import { type Place, useGo } from './location.ts'
import { Loaded } from './problem.tsx'
import classes from './table.module.css'
import { t } from './texts/index.ts'

export interface Column<Row> {
  header: string
  cell: (row: Row) => ReactNode
  /** Names the row: it holds the row's link, and heads its card on a phone. Default: the first. */
  main?: boolean
  /** For buttons or a checkbox: narrow, and the header is only read aloud. */
  control?: boolean
  /** Drawn in place of the header, such as a checkbox that selects all. */
  headerCell?: ReactNode
  align?: 'end'
  /** Left out on a phone. */
  wideOnly?: boolean
}

interface TableProps<Row> {
  /** For screen readers. */
  label: string
  columns: Column<Row>[]
  rowKey: (row: Row) => string
  /** Where a click on the row leads. */
  rowLink?: (row: Row) => Place
}

export function DataTable<Row>(props: TableProps<Row> & { rows: Row[] }): ReactNode {
  const { label, columns, rows, rowKey, rowLink } = props
  const go = useGo()
  const main = columns.find((column) => column.main) ?? columns.find((column) => !column.control)
  const layout = ({ align, control }: Column<Row>): object => ({
    'data-align': align,
    'data-narrow': control || undefined,
  })

  function follow({ target, currentTarget }: MouseEvent, row: Row): void {
    const clicked = target as Element
    // A dialog opened from the row is elsewhere in the page, but React sends its clicks here.
    const plain = currentTarget.contains(clicked) && !clicked.closest('a, button, input, label')
    if (rowLink && plain && !getSelection()?.toString()) go(rowLink(row))
  }

  return (
    <div className={classes.frame}>
      <table className={classes.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" {...layout(column)}>
                {column.headerCell ??
                  (column.control ? (
                    <VisuallyHidden>{column.header}</VisuallyHidden>
                  ) : (
                    column.header
                  ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} data-link={rowLink && ''} onClick={(event) => follow(event, row)}>
              {columns.map((column) => (
                <td
                  key={column.header}
                  {...layout(column)}
                  data-main={column === main || undefined}
                  data-label={column === main || column.control ? undefined : column.header}
                  data-wide-only={column.wideOnly || undefined}
                >
                  {column === main && rowLink ? (
                    <PlainLink to={rowLink(row)} className={classes.main}>
                      {column.cell(row)}
                    </PlainLink>
                  ) : (
                    <div className={column === main ? classes.main : undefined}>
                      {column.cell(row)}
                    </div>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

/** Nothing, for a list of one page. */
export function Pager({ list }: { list: Paged<unknown> }): ReactNode {
  const { toFirst, toPrevious, toNext } = list
  const back = toFirst ?? toPrevious
  if (!back && !toNext) return null
  return (
    <Group justify="flex-end" gap="xs" px="md" py="xs" className={classes.pager}>
      <Button
        variant="default"
        size="xs"
        disabled={!back}
        onClick={back}
        leftSection={<IconChevronLeft size={14} aria-hidden />}
      >
        {t(toFirst ? 'firstPage' : 'previousPage')}
      </Button>
      <Button
        variant="default"
        size="xs"
        disabled={!toNext}
        onClick={toNext}
        rightSection={<IconChevronRight size={14} aria-hidden />}
      >
        {t('nextPage')}
      </Button>
    </Group>
  )
}

/** A list from `usePaged`, in all its states. It goes inside a `<Card flush>`. */
export function PagedTable<Row>({
  list,
  empty,
  ...table
}: TableProps<Row> & { list: Paged<Row>; empty: ReactNode }): ReactNode {
  return (
    <>
      <Loaded query={list.query}>
        {({ items }) => (items.length === 0 ? empty : <DataTable {...table} rows={items} />)}
      </Loaded>
      <Pager list={list} />
    </>
  )
}
