import { Select, type SelectProps } from '@mantine/core'
import type { ReactNode } from 'react'
import { plain } from './names.ts'
import { t } from './texts/index.ts'

/** A long list, searched by any words of a label or value, with or without accents. */
export function SearchSelect(
  props: SelectProps & { data: { value: string; label: string }[] },
): ReactNode {
  return (
    <Select
      searchable
      autoSelectOnBlur
      // Hundreds of hidden options would be drawn again at each key press in the form.
      comboboxProps={{ keepMounted: false }}
      selectFirstOptionOnChange
      nothingFoundMessage={t('nothingFound')}
      onFocus={({ target }) => target.select()}
      filter={({ search }) => {
        const words = plain(search).split(/\s+/)
        return props.data.filter(({ label, value }) =>
          words.every((word) => plain(`${label} ${value}`).includes(word)),
        )
      }}
      {...props}
    />
  )
}
