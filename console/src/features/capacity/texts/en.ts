export const en = {
  title: 'Capacity',
  about:
    'Providers that take only so much at once, and the work in line for each. All tenants share them, so a gap in the positions is another tenant’s work.',
  state: { held: 'On hold', full: 'Full', free: 'Has room' },
  rate: 'At most {{count}} every {{span}}',
  inUse_one: '{{inUse}} of {{count}} slot in use',
  inUse_other: '{{inUse}} of {{count}} slots in use',
  noSlots: 'No limit on how many at once',
  waiting: '{{count}} in line',
  noLine: 'No line',
  held: 'The provider said that it had no room. The line moves again {{when}}, and nobody loses their place.',
  lineOf: 'The line for {{name}}',
  position: 'Position',
  step: 'Step',
  run: 'Run',
  onlyOthers: 'None of this tenant’s work is in this part of the line.',
  empty: {
    title: 'No capacity has been used yet',
    next: 'Give a step or an effect a capacity, to keep it within a provider’s limits. It appears here when first used.',
  },
}
