import { Text } from '@mantine/core'
import { type ReactNode, useMemo } from 'react'
import { Facts, type Schema, ValueView } from '../../../../ui/index.ts'
import classes from '../builder.module.css'
import { t } from '../texts/index.ts'

/** The console loads nothing from other sites, so images become their captions, and links stay put. */
function selfContained(html: string, imageLabel: string): string {
  const page = new DOMParser().parseFromString(html, 'text/html')
  for (const image of page.querySelectorAll('img')) {
    const caption = page.createElement('span')
    caption.style.cssText = 'display:block;padding:24px;background:#f3f4f6;text-align:center'
    caption.textContent = `${imageLabel} ${image.alt}`
    image.replaceWith(caption)
  }
  for (const link of page.querySelectorAll('a')) {
    link.title = link.getAttribute('href') ?? ''
    link.style.textDecoration = 'underline'
    link.removeAttribute('href')
  }
  return `<!doctype html>${page.documentElement.outerHTML}`
}

function Page({ html }: { html: string }): ReactNode {
  const imageLabel = t('preview.image')
  const source = useMemo(() => selfContained(html, imageLabel), [html, imageLabel])
  // A new frame each time: a frame that navigates adds to what the Back button goes through.
  return <iframe key={source} title={t('preview.frame')} sandbox="" srcDoc={source} />
}

/** A message as the server rendered it. */
export function Letter({ message }: { message: Schema<'RenderedMessage'> }): ReactNode {
  const { subject, html, text, template, variables = {}, url, body } = message
  if (html !== undefined) {
    return (
      <div className={classes.letter}>
        <Text size="sm" fw={600} px="sm" py={8}>
          {subject || t('preview.noSubject')}
        </Text>
        <Page html={html} />
      </div>
    )
  }
  return (
    <div className={classes.box}>
      {template === undefined ? (
        <Text size="sm" className={classes.plain}>
          {text ?? url}
        </Text>
      ) : (
        <Facts
          facts={[
            { label: t('message.template'), value: template },
            ...Object.entries(variables).map(([name, value]) => ({
              label: t('message.blank', { name }),
              value,
            })),
          ]}
        />
      )}
      {text !== undefined && (
        <Text size="xs" c="dimmed" mt={4}>
          {t('preview.characters', { count: text.length })}
        </Text>
      )}
      {body !== undefined && <ValueView value={JSON.parse(body)} />}
    </div>
  )
}
