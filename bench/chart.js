import { writeFileSync } from 'node:fs'
import { whole } from './figures.js'

const [WIDTH, LEFT, LONGEST, TOP, ROW] = [720, 200, 440, 52, 32]

const STYLE = `text { font: 14px system-ui, sans-serif; fill: #1f2328 } .ours { fill: #0b7285 } .other { fill: #868e96 }
  .ground { fill: #fff } .limit { fill: none; stroke: #868e96; stroke-dasharray: 4 3 }
  @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .ours { fill: #3bc9db } .ground { fill: #0d1117 } }`

/** The README's bar chart. */
export function drawChart(results, file) {
  const sorted = results.toSorted((a, b) => b.figure - a.figure)
  const bars = sorted.map(({ label, figure, settings: { engine } }, at) => {
    const [y, length] = [TOP + at * ROW, Math.round((LONGEST * figure) / sorted[0].figure)]
    const kind = { certeza: 'ours', limit: 'limit' }[engine] ?? 'other'
    return `<text x="${LEFT - 10}" y="${y + 16}" text-anchor="end">${label}</text>
<rect class="${kind}" x="${LEFT}" y="${y}" width="${length}" height="22" rx="3"/>
<text x="${LEFT + length + 8}" y="${y + 16}">${whole(figure)}</text>`
  })
  const [height, title] = [TOP + sorted.length * ROW + 8, 'Three-step runs a second, with fsync on']
  writeFileSync(
    file,
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>${title}</title>
<style>${STYLE}</style>
<rect class="ground" width="100%" height="100%" rx="6"/>
<text x="${LEFT}" y="30" style="font-weight: 600">${title}</text>
${bars.join('\n')}
</svg>
`,
  )
}
