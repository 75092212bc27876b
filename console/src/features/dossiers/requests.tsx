import { Button, Group, NativeSelect, Text, Textarea } from '@mantine/core'
import { IconBan, IconClock } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Allowed,
  Card,
  Dialog,
  fieldError,
  formatDate,
  type Look,
  TextLink,
} from '../../ui/index.ts'
import { type Names, typeName, useNames } from '../pipelines/names.ts'
import { MET } from './checklist.tsx'
import type { Dossier, Request } from './data.ts'
import { Drop } from './drop.tsx'
import { Line, Lines } from './line.tsx'
import { t } from './texts/index.ts'

const LOOKS: Record<Request['status'], Look> = {
  open: { tone: 'warn', icon: IconClock },
  fulfilled: MET,
  cancelled: { tone: 'neutral', icon: IconBan },
}

export const requestName = ({ type, description }: Request, names: Names): string =>
  type ? names.type(type) : (description ?? '')

export function Requests({ dossier }: { dossier: Dossier }): ReactNode {
  const [asking, setAsking] = useState(false)
  return (
    <Card
      flush
      title={t('requests.title')}
      description={dossier.requests.length === 0 && t('requests.empty')}
      actions={
        <Allowed needs="operator">
          <Button variant="default" size="xs" onClick={() => setAsking(true)}>
            {t('requests.ask')}
          </Button>
        </Allowed>
      }
    >
      <Lines label={t('requests.title')}>
        {dossier.requests.map((request) => (
          <RequestLine key={request.id} {...{ dossier, request }} />
        ))}
      </Lines>
      {asking && <Ask id={dossier.id} onClose={() => setAsking(false)} />}
    </Card>
  )
}

function RequestLine({ dossier, request }: { dossier: Dossier; request: Request }): ReactNode {
  const [doing, setDoing] = useState<'upload' | 'cancel'>()
  const { status, type, description, by, createdAt } = request
  const name = requestName(request, useNames())
  const sent = dossier.pending.find((held) => held.request === request.id)
  const held = dossier.documents.find(({ id }) => id === request.document) ?? sent
  const close = (): void => setDoing(undefined)
  return (
    <Line
      look={LOOKS[status]}
      title={name}
      aside={
        <Text span inherit fw={500} c="var(--tone)">
          {t(`requests.${status}`)}
        </Text>
      }
    >
      {type && description && (
        <Text inherit c="var(--mantine-color-text)" style={{ whiteSpace: 'pre-wrap' }}>
          {description}
        </Text>
      )}
      {t('requests.by', { by, at: formatDate(createdAt) })}
      {held && (
        <div>
          <TextLink to={['documents', held.id]} display="inline-block" py={3}>
            {held.name ?? t('documents.unnamed')}
          </TextLink>
          {held === sent && ` · ${t('requests.notFiled')}`}
        </div>
      )}
      {status === 'open' && (
        <Allowed needs="operator">
          <Group gap="xs" mt={6}>
            <Button variant="default" size="xs" onClick={() => setDoing('upload')}>
              {t('requests.upload')}
            </Button>
            <Button variant="default" size="xs" onClick={() => setDoing('cancel')}>
              {t('requests.cancel')}
            </Button>
          </Group>
        </Allowed>
      )}
      {doing === 'upload' && (
        <Dialog title={t('requests.uploadTitle', { name })} size="lg" onClose={close}>
          <Drop {...{ dossier, request }} onUploaded={close} />
        </Dialog>
      )}
      {doing === 'cancel' && (
        <ActionDialog
          danger
          title={t('requests.cancelTitle', { name })}
          submit={t('requests.cancel')}
          act={(api) =>
            api.post('/dossiers/{id}/requests/{request}/cancel', {
              path: { id: dossier.id, request: request.id },
            })
          }
          onClose={close}
        >
          <Text size="sm">{t('requests.cancelMeans')}</Text>
        </ActionDialog>
      )}
    </Line>
  )
}

function Ask({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [type, setType] = useState('')
  const [description, setDescription] = useState('')
  const types = useNames().types.map((each) => ({ value: each.id, label: typeName(each) }))
  const body = { type: type || undefined, description: description.trim() || undefined }
  return (
    <ActionDialog
      title={t('requests.ask')}
      submit={t('requests.submit')}
      disabled={!body.type && !body.description}
      act={(api) => api.post('/dossiers/{id}/requests', { path: { id }, body })}
      done={t('requests.done')}
      onClose={onClose}
    >
      {(error) => (
        <>
          <Text size="sm">{t('requests.means')}</Text>
          <NativeSelect
            data-autofocus
            label={t('requests.type')}
            description={t(type ? 'requests.typeHelp' : 'requests.otherHelp')}
            data={[{ value: '', label: t('requests.other') }, ...types]}
            value={type}
            onChange={({ target }) => setType(target.value)}
          />
          <Textarea
            label={t('requests.description')}
            placeholder={t('requests.example')}
            required={!type}
            autosize
            minRows={2}
            maxRows={6}
            maxLength={1000}
            value={description}
            error={fieldError(error, 'description')}
            onChange={({ target }) => setDescription(target.value)}
          />
        </>
      )}
    </ActionDialog>
  )
}
