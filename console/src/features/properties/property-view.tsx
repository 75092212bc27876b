import { Button, Group, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core'
import { getCountries } from 'libphonenumber-js'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Allowed,
  apiUrl,
  Card,
  CopyableId,
  fieldError,
  Loaded,
  Notice,
  PageHeader,
  ProblemNotice,
  plain,
  remember,
  SearchSelect,
  toast,
  useAction,
  useCan,
  useGo,
  useParam,
  useTenant,
} from '../../ui/index.ts'
import { channelName, useChannels } from '../channels/data.ts'
import { NameField, PlaceFields, SenderField } from './basics.tsx'
import { type Property, saveProperty, useHotels, useProperty } from './data.ts'
import { type Form, type FormProps, formOf, settingsOf, variableFault } from './form.ts'
import { FrequencyCap, QuietHours } from './limits.tsx'
import { countryChoices } from './places.ts'
import classes from './properties.module.css'
import { t } from './texts/index.ts'
import { Variables } from './variables.tsx'

export default function PropertyView(): ReactNode {
  return <Loaded query={useProperty(useParam('id'))}>{(hotel) => <Editor hotel={hotel} />}</Loaded>
}

function Editor({ hotel }: { hotel: Property }): ReactNode {
  // Only what was typed is kept, so that the rest follows what a colleague saves meanwhile.
  const [typed, setTyped] = useState<Partial<Form>>({})
  const form = { ...formOf(hotel), ...typed }
  const url = apiUrl(useTenant(), '/properties/{id}', { path: { id: hotel.id } })
  const { run, running, error } = useAction(
    (api) => saveProperty(api, hotel.id, settingsOf(form)),
    {
      onDone(saved) {
        remember(url, saved)
        // Unless more was typed while it was being saved.
        setTyped((now) => (now === typed ? {} : now))
        toast(t('saved'))
      },
    },
  )
  const props: FormProps = { form, error, change: (changes) => setTyped({ ...typed, ...changes }) }
  const taken = useHotels().some(
    ({ id, name }) =>
      id !== hotel.id && form.name !== hotel.name && plain(name) === plain(form.name),
  )
  const faulty = taken || form.variables.some((row) => variableFault(row, form.variables))
  return (
    <>
      <PageHeader
        title={hotel.name}
        back={{ to: 'properties', label: t('title') }}
        description={
          <Group gap={6} fz="sm">
            {t('code')} <CopyableId id={hotel.id} />
          </Group>
        }
        actions={<Remove hotel={hotel} />}
      />
      <form
        onSubmit={(event) => {
          event.preventDefault()
          run()
        }}
      >
        <fieldset disabled={!useCan('admin')} className={classes.fields}>
          <Card title={t('hotel')}>
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              <NameField {...props} taken={taken} />
              <SearchSelect
                clearable
                label={t('country')}
                description={t('countryHelp')}
                data={countryChoices(getCountries())}
                value={form.country ?? null}
                onChange={(country) => props.change({ country: country ?? undefined })}
              />
              <PlaceFields {...props} />
            </SimpleGrid>
          </Card>
          <Mail {...props} />
          <Variables {...props} />
          <Card title={t('limits')}>
            <Stack gap="lg">
              <QuietHours {...props} />
              <FrequencyCap {...props} />
            </Stack>
          </Card>
          <Allowed needs="admin" explain>
            <Text size="sm" c="dimmed">
              {t('appliesAtOnce')}
            </Text>
            <Stack className={classes.save} gap="xs">
              <ProblemNotice error={error} />
              <Button type="submit" w="fit-content" loading={running} disabled={faulty}>
                {t('save')}
              </Button>
            </Stack>
          </Allowed>
        </fieldset>
      </form>
    </>
  )
}

function Mail(props: FormProps): ReactNode {
  const { form, change, error } = props
  const servers = (useChannels().data?.items ?? []).filter(({ type }) => type === 'smtp')
  return (
    <Card title={t('mail')}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <SenderField {...props} />
        <TextInput
          label={t('senderName')}
          description={t('senderNameHelp')}
          placeholder={form.name}
          value={form.senderName}
          onChange={({ target }) => change({ senderName: target.value.replace(/[<>]/g, '') })}
        />
        <TextInput
          inputMode="email"
          label={t('replyTo')}
          description={t('replyToHelp')}
          value={form.replyTo ?? ''}
          onChange={({ target }) => change({ replyTo: target.value })}
          error={fieldError(error, 'replyTo') && t('notAnAddress')}
        />
        <Select
          label={t('channel')}
          description={t('channelHelp')}
          data={[
            { value: '', label: t('defaultChannel') },
            ...servers.map((server) => ({ value: server.id, label: channelName(server) })),
          ]}
          value={form.channel ?? ''}
          onChange={(channel) => change({ channel: channel || undefined })}
          error={fieldError(error, 'channel')}
        />
      </SimpleGrid>
    </Card>
  )
}

function Remove({ hotel: { id, name } }: { hotel: Property }): ReactNode {
  const [open, setOpen] = useState(false)
  const go = useGo()
  return (
    <Allowed needs="admin">
      <Button variant="default" onClick={() => setOpen(true)}>
        {t('remove.open')}
      </Button>
      {open && (
        <ActionDialog
          danger
          title={t('remove.title', { name })}
          submit={t('remove.submit')}
          act={(api) => api.delete('/properties/{id}', { path: { id } })}
          explain={({ code }) =>
            code === 'conflict' && (
              <Notice tone="warn" role="alert">
                {t('remove.inUse')}
              </Notice>
            )
          }
          onDone={() => go('properties')}
          onClose={() => setOpen(false)}
        >
          <Text size="sm">{t('remove.means')}</Text>
        </ActionDialog>
      )}
    </Allowed>
  )
}
