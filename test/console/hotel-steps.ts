import { journeys as journeysModule } from 'certeza/journeys'
import { en as channelsEn } from '../../console/src/features/channels/texts/en.ts'
import { es as channelsEs } from '../../console/src/features/channels/texts/es.ts'
import { en as guestsEn } from '../../console/src/features/guests/texts/en.ts'
import { es as guestsEs } from '../../console/src/features/guests/texts/es.ts'
import { en as journeysEn } from '../../console/src/features/journeys/texts/en.ts'
import { es as journeysEs } from '../../console/src/features/journeys/texts/es.ts'
import { en as hotelsEn } from '../../console/src/features/properties/texts/en.ts'
import { es as hotelsEs } from '../../console/src/features/properties/texts/es.ts'
import { expectAccessible, expectFitsPhone, screenshot } from '../support/browser.ts'
import { serve } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'

const WORDS = {
  en: { hotels: hotelsEn, channels: channelsEn, journeys: journeysEn, guests: guestsEn },
  es: { hotels: hotelsEs, channels: channelsEs, journeys: journeysEs, guests: guestsEs },
}

export const MARKUP = '<img src=x onerror=alert(1)> {{count}}'

/** A server with a worker and nothing in it, and a mail server that it does not know of yet. */
export async function emptyAccount(stage, mailOptions?) {
  const mail = await mailServer(mailOptions)
  const engine = await stage.open()
  const served = await serve(engine, { modules: [journeysModule()] })
  await engine.work()
  return { ...served, mail }
}

/** The same, with its mail server connected and these hotels, given as `{ id: name }`. */
export async function hotelGroup(stage, hotels, mailOptions?) {
  const account = await emptyAccount(stage, mailOptions)
  const { api, mail } = account
  await api.ok('PUT', '/channels/mail', {
    type: 'smtp',
    host: '127.0.0.1',
    port: mail.port,
    default: true,
  })
  for (const [id, name] of Object.entries(hotels)) {
    const settings = { name, timeZone: 'Europe/Madrid', language: 'es', from: `hola@${id}.example` }
    await api.ok('PUT', `/properties/${id}`, settings)
  }
  return account
}

/** The check-in of a guest whose id, address and reservation are made from their first name. */
export function checkIn(property, firstName, { guest = {}, reservation = {}, ...event } = {}) {
  const id = firstName.toLowerCase()
  return {
    ...{ id: `in-${id}`, type: 'guest.checked_in', property, ...event },
    guest: { id, firstName, email: `${id}@example.com`, ...guest },
    reservation: {
      id: `r-${id}`,
      status: 'checked_in',
      arrival: '2027-03-01',
      departure: '2027-03-04',
      ...reservation,
    },
  }
}

/** The view passes axe in both themes, fits a phone, and has made no element of anyone's text. */
export async function expectWellMade(page, name) {
  await expectAccessible(page)
  await expectFitsPhone(page)
  await page.locator('img[src=x]').waitFor({ state: 'detached' })
  await screenshot(page, name)
}

/** What a manager does in the console, by its own words and links, in the page's language. */
export function hotelSteps(page, language = 'en') {
  const words = WORDS[language]
  const { hotels, channels, journeys, guests } = words
  const main = page.getByRole('main')
  const dialog = page.getByRole('dialog')
  const named = (name) => ({ name, exact: true })
  const press = (name, within = page) => within.getByRole('button', named(name)).click()
  const fill = (label, value, within = dialog) =>
    within.getByLabel(new RegExp(`^${label}( \\*)?$`)).fill(value)
  const open = (name) => page.getByRole('link', named(name)).first().click()
  const tab = (name) =>
    main.getByRole('navigation').getByRole('link', named(journeys.tab[name])).click()

  async function submit() {
    await dialog.locator('[type=submit]').click()
    await dialog.waitFor({ state: 'detached' })
  }

  /** Picks from a list: the option named, or the first that a search finds. */
  async function pick(label, option, { search = false, within = page } = {}) {
    const box = within.getByRole('combobox', named(label))
    await (search ? box.fill(option) : box.click())
    await page
      .getByRole('option', search ? {} : named(option))
      .first()
      .click()
  }

  /** Leaves just these hotels ticked in the dialog, or with no names, all of them. */
  async function tick(names?) {
    const boxes = dialog.getByRole('group').getByRole('checkbox')
    await boxes.first().check()
    if (!names) return
    await boxes.first().uncheck()
    for (const name of names) await dialog.getByRole('checkbox', named(name)).check()
  }

  async function together(button, names?) {
    await press(button)
    await tick(names)
    await submit()
    // The dialog closes before the list is read again, and the next step chooses from that list.
    await page.reload()
    await main.getByRole('table').waitFor()
  }

  return {
    ...{ words, main, dialog, press, fill, open, tab, pick, tick, submit },

    /** Each is `{ name, from, city }`. With no city, it is where the one before is. */
    async addHotels(list) {
      await open(hotels.title)
      await press(hotels.new)
      for (const hotel of list) {
        await fill(hotels.name, hotel.name)
        await fill(hotels.from, hotel.from)
        if (hotel.city) await pick(hotels.timeZone, hotel.city, { search: true })
        await dialog.getByLabel(hotels.another).setChecked(hotel !== list.at(-1))
        await press(hotels.create)
        await main.getByRole('link', named(hotel.name)).waitFor()
      }
      await dialog.waitFor({ state: 'detached' })
    },

    /** From the notice that asks for one. */
    async connectMail({ name = 'Mail', port, login }) {
      await open(journeys.next.mail.go)
      await fill(channels.name, name)
      await fill(channels.smtp.host, '127.0.0.1')
      await fill(channels.smtp.port, String(port))
      if (login) {
        await pick(channels.smtp.security, channels.security.none)
        await fill(channels.smtp.user, login.user)
        await fill(channels.smtp.password, login.pass)
      }
      await submit()
    },

    /** `start` is a starter's name, or none for a blank journey. It ends in the builder. */
    async newJourney({ hotel, start = journeys.new.blank, name }) {
      await open(journeys.title)
      await press(journeys.new.open)
      await pick(journeys.hotel, hotel, { search: true, within: dialog })
      await dialog.getByRole('radio', { name: new RegExp(`^${start}`) }).check()
      if (name) await fill(journeys.new.name, name)
      await submit()
    },

    /** In the builder, or at one of its other tabs. */
    async openJourney(hotel, name, at?) {
      await open(journeys.title)
      await main.getByRole('table', named(hotel)).getByRole('link', named(name)).click()
      if (at) await tab(at)
    },

    /** `deed` is pause, resume, archive, remove or restore, from the journey's menu. */
    async fromMenu(hotel, name, deed) {
      const menu = journeys.menu.replace('{{name}}', name).replace('{{hotel}}', hotel)
      await main.getByRole('button', named(menu)).last().click()
      await page.getByRole('menuitem', named(journeys[deed].open)).click()
      await submit()
    },

    // These four start at the group tab. With no names, they take every hotel that is offered.
    clone: (names?) => together(journeys.clone.open, names),
    publish: (names?) => together(journeys.together.publish.open, names),
    pause: (names?) => together(journeys.together.pause.open, names),
    resume: (names?) => together(journeys.together.resume.open, names),

    /** Opens the dialog that copies a step of the journey whose group tab is shown. */
    startCopying: (step) =>
      press(
        journeys.copy.open,
        main
          .getByRole('listitem')
          .filter({ has: page.getByText(step, { exact: true }) })
          .first(),
      ),

    async openGuest(search, name) {
      await open(guests.title)
      await main.getByRole('searchbox').fill(search)
      await page.waitForURL(/search=/)
      await main.getByRole('link', named(name)).click()
    },
  }
}
