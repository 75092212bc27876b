import { Burger, Button, Drawer, Text } from '@mantine/core'
import { IconPlugConnectedX } from '@tabler/icons-react'
import { Outlet, useLocation } from '@tanstack/react-router'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useConnectionLost } from '../api/connection.ts'
import { useLiveUpdates } from '../api/live.ts'
import { useTenant } from '../api/session.ts'
import { useLanguage } from '../i18n/language.ts'
import { Notice } from '../ui/notice.tsx'
import classes from './layout.module.css'
import logo from './logo.svg'
import { Sidebar } from './sidebar.tsx'
import { t } from './texts/index.ts'

export function Layout(): ReactNode {
  useLanguage()
  const tenant = useTenant()
  useLiveUpdates(tenant)
  const lost = useConnectionLost()
  const [menu, setMenu] = useState(false)
  const main = useRef<HTMLElement>(null)
  const { pathname } = useLocation()
  const shown = useRef(pathname)

  // A new view is where the keyboard and a screen reader go on from.
  useEffect(() => {
    if (shown.current === pathname) return
    shown.current = pathname
    setMenu(false)
    if (!document.activeElement?.closest('main, [role=dialog]')) {
      main.current?.focus({ preventScroll: true })
    }
  }, [pathname])

  return (
    <div className={classes.frame}>
      <Button className={classes.skip} onClick={() => main.current?.focus()}>
        {t('skip')}
      </Button>
      <header className={classes.bar}>
        <Burger size="sm" opened={menu} onClick={() => setMenu(true)} aria-label={t('menu')} />
        <img src={logo} alt="Certeza" width={22} height={22} />
        <Text fw={600} truncate>
          {tenant}
        </Text>
      </header>
      <aside className={classes.side}>
        <Sidebar />
      </aside>
      <Drawer.Root opened={menu} onClose={() => setMenu(false)} size={280}>
        <Drawer.Overlay />
        <Drawer.Content aria-label={t('menu')}>
          <Sidebar onLeave={() => setMenu(false)} />
        </Drawer.Content>
      </Drawer.Root>
      <main ref={main} tabIndex={-1} className={classes.main}>
        <div role="status" className={classes.lost}>
          {lost && (
            <Notice tone="warn" icon={IconPlugConnectedX} title={t('connection.lost')}>
              {t('connection.next')}
            </Notice>
          )}
        </div>
        <Outlet />
      </main>
    </div>
  )
}
