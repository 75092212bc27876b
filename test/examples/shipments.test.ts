import { expect, it } from 'vitest'
import { inProject, node } from '../cli/command.ts'

it('the shipments example ships each order once, and shows both doubts', async () => {
  const tsx = inProject('node_modules/tsx/dist/cli.mjs')
  const { code, stdout, stderr } = await node([tsx, inProject('examples/shipments/main.ts')]).ended
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
  expect(stdout.trim().split('\n')).toEqual([
    'Order A is shipment shp_1.',
    expect.stringContaining('Order B is in doubt.'),
    expect.stringContaining('The carrier has it'),
    'Order B is shipment shp_2.',
    expect.stringContaining('Order C is in doubt.'),
    expect.stringContaining('The carrier does not have it'),
    'Order C is shipment shp_3.',
    'The carrier made 3 shipments.',
  ])
})
