import { TextInput } from '@mantine/core'
import { useDebouncedCallback } from '@mantine/hooks'
import { IconSearch } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { useFilters } from './location.ts'

/** Keeps what is typed in the URL's `search`. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const [{ search }, setFilters] = useFilters()
  const box = useRef<HTMLInputElement>(null)
  const find = useDebouncedCallback(
    (typed: string) => setFilters({ search: typed }, { replace: true }),
    250,
  )
  // The box follows a link or the browser's Back, but not while someone types in it.
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = search ?? ''
  }, [search])
  return (
    <TextInput
      ref={box}
      type="search"
      flex="2 1 16rem"
      maw="26rem"
      maxLength={200}
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} aria-hidden />}
      defaultValue={search}
      onChange={({ target }) => find(target.value)}
    />
  )
}
