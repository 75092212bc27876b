/** A Content-Disposition that saves a file under any name, by RFC 6266. */
export function attachment(name: string): string {
  const plain = name.replace(/[^\w .,()+-]/gu, '_')
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  )
  return `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`
}
