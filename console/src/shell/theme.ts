import { type CSSVariablesResolver, createTheme } from '@mantine/core'

const field = { defaultProps: { inputWrapperOrder: ['label', 'description', 'input', 'error'] } }

export const theme = createTheme({
  fontFamily: 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif',
  primaryColor: 'brand',
  primaryShade: 7,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  black: '#1a1c23',
  colors: {
    // biome-ignore format: a scale reads best on few lines
    brand: ['#eff0fd', '#dfe1fa', '#c2c6f5', '#a9aff2', '#9aa1f0', '#727be0', '#5a63d6', '#4650c8', '#3a43ad', '#2f378f'],
    // biome-ignore format: a scale reads best on few lines
    dark: ['#e4e5ea', '#c3c5ce', '#a0a3af', '#737785', '#363944', '#2a2c35', '#202229', '#17181d', '#111216', '#0b0c0f'],
    // Darker than Mantine's from the seventh on, so that white text on them can be read.
    // biome-ignore format: a scale reads best on few lines
    red: ['#fff5f5', '#ffe3e3', '#ffc9c9', '#ffa8a8', '#ff8787', '#ff6b6b', '#e03131', '#c22727', '#a82020', '#8c1a1a'],
  },
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.375rem', lineHeight: '1.3' },
      h2: { fontSize: '0.9375rem', lineHeight: '1.4' },
      h3: { fontSize: '0.875rem', lineHeight: '1.4' },
    },
  },
  components: {
    InputWrapper: { ...field, styles: { label: { fontWeight: 500, marginBottom: 2 } } },
    Button: { styles: { root: { fontWeight: 500 } } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: 'right' } },
    Tooltip: {
      defaultProps: {
        openDelay: 300,
        multiline: true,
        maw: 320,
        events: { hover: true, focus: true, touch: true },
      },
    },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
  },
})

/** Mantine's own greys and reds fall short of the AA contrast. */
export const variables: CSSVariablesResolver = () => {
  const both = {
    '--mantine-color-dimmed': 'var(--muted)',
    '--mantine-color-placeholder': 'var(--muted)',
    '--mantine-color-error': 'var(--bad)',
    '--mantine-color-anchor': 'var(--accent)',
  }
  return { variables: {}, light: both, dark: both }
}
