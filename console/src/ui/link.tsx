import { Anchor, type AnchorProps } from '@mantine/core'
import { Link } from '@tanstack/react-router'
import type { ComponentProps, ReactNode } from 'react'
import { useTenant } from '../api/session.ts'
import { type Filters, type Place, pathOf } from './location.ts'

export interface Destination {
  to: Place
  search?: Filters
}

/** An unstyled link within the tenant, as in `<Button component={PlainLink} to="runs">`. */
export function PlainLink({
  to,
  search = {},
  ...rest
}: Destination & Omit<ComponentProps<'a'>, 'href'>): ReactNode {
  const path = pathOf(useTenant(), to)
  return <Link to={path} search={search} activeOptions={{ exact: true }} {...rest} />
}

export function TextLink(props: Destination & AnchorProps & { children: ReactNode }): ReactNode {
  return <Anchor component={PlainLink} inherit {...props} />
}
