import { useNavigate } from '@tanstack/react-router'
import { useEffect } from 'react'

/** The router's `Navigate` goes again whenever it is drawn, which going may itself cause. */
export function Redirect({ to, query = '' }: { to: string; query?: string }): null {
  const navigate = useNavigate()
  useEffect(() => {
    void navigate({ to, search: Object.fromEntries(new URLSearchParams(query)), replace: true })
  }, [navigate, to, query])
  return null
}
