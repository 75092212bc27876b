export function verdict(figure, holds, target) {
  console.log(`  ${figure}; the target is ${target}${holds ? '' : ': MISSED'}`)
  if (!holds) process.exitCode = 1
}
