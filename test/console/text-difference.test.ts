import { expect, it } from 'vitest'
import { textDifference } from '../../console/src/features/journeys/group/text-difference.ts'

const shown = (ours, theirs) =>
  textDifference(ours, theirs)
    .map(({ text, side }) => (side ? `<${side}:${text}>` : text))
    .join('')

it('marks a changed phrase as one, and never splits a variable', () => {
  expect(
    shown('Breakfast is in the main hall today', 'Breakfast is in our garden café today'),
  ).toBe('Breakfast is in <ours:the main hall><theirs:our garden café> today')
  expect(
    shown(
      'Good morning to you, {{ guest.firstName }}',
      'Good morning to you, {{ guest.lastName }}',
    ),
  ).toBe('Good morning to you, <ours:{{ guest.firstName }}><theirs:{{ guest.lastName }}>')
})

it('shows a rewritten text whole, beside the other', () => {
  expect(shown('Welcome, and enjoy the stay.', 'Dinner, then music at nine.')).toBe(
    '<ours:Welcome, and enjoy the stay.>\n\n<theirs:Dinner, then music at nine.>',
  )
})

it('cuts short what a long text shares, and keeps all that was added', () => {
  const long = 'The same words again. '.repeat(50)
  expect(shown(long, `${long}Our spa opens at ten.`)).toMatch(
    /^\[…\].{1,70}<theirs:Our spa opens at ten\.>$/,
  )
})
