/** What the person chose last, and on which side. The other side goes to it. */
export interface Choice {
  on: 'fields' | 'pages'
  page: number
  section?: string
  /** A row's key. */
  row?: string
}

export interface Choosing {
  choice: Choice | undefined
  choose: (choice: Choice) => void
}
