import { workflow } from 'certeza'

// Export your own workflows and effects from this file.
export const hello = workflow({ name: 'hello' }, async (ctx, input: { name: string }) => {
  await ctx.sleep('pause', '1s')
  return ctx.step('greet', () => `Hello, ${input.name}`)
})
