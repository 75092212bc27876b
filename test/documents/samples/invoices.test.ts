import { expect, test } from 'vitest'
import { describeMiss } from '../../../bench/invoices/report.js'
import { judge, score, tally } from '../../../bench/invoices/score.js'
import { tuningInvoices } from '../../../bench/invoices/tuning.js'

test('98% of fields are read right from text invoices, and under 1% confidently wrong', async () => {
  const results = await score(tuningInvoices(), 'text')
  const misses = results
    .filter(({ outcome }) => outcome !== 'right')
    .map(describeMiss)
    .join('\n')
  const counts = tally(results)
  expect(counts.invoices).toBe(90)
  expect(counts.right / counts.fields, misses).toBeGreaterThanOrEqual(0.98)
  expect(counts.confidentlyWrong / counts.fields, misses).toBeLessThan(0.01)
})

test('the scorer credits only a sure reading of the true value and currency', () => {
  const truth = { value: 1234.5, currency: 'MXN' }
  const reading = { value: '1234.50', currency: 'MXN', confidence: 0.95 }
  expect(judge(truth, reading)).toBe('right')
  expect(judge(truth, { ...reading, confidence: 0.5 })).toBe('flagged')
  expect(judge(truth, { ...reading, currency: 'USD' })).toBe('wrong')
  expect(judge(truth, { ...reading, value: '123450' })).toBe('wrong')
  expect(judge(undefined, reading)).toBe('wrong')
  expect(judge(truth, undefined)).toBe('missing')
})
