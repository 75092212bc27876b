import type { Sharp } from 'sharp'
import { loadSharp } from '../child/libraries.ts'

export interface Size {
  width: number
  height: number
}

export interface Raster extends Size {
  data: Uint8Array
  channels: 1 | 2 | 3 | 4
}

export const longerSide = ({ width, height }: Size): number => Math.max(width, height)

/** The same shape, with a longer side of `pixels`. */
export function fitted(size: Size, pixels: number): Size {
  const scale = (side: number): number => Math.round((side * pixels) / longerSide(size)) || 1
  return { width: scale(size.width), height: scale(size.height) }
}

export async function edit({ data, width, height, channels }: Raster): Promise<Sharp> {
  const sharp = await loadSharp()
  return sharp(data, { raw: { width, height, channels } })
}

export async function toRaster(image: Sharp, grey: boolean): Promise<Raster> {
  const { data, info } = await image
    .toColourspace(grey ? 'b-w' : 'srgb')
    .raw({ depth: 'uchar' })
    .toBuffer({ resolveWithObject: true })
  // One kind of array keeps the loops over pixels fast.
  const pixels = new Uint8Array(data.buffer, data.byteOffset, data.length)
  return { data: pixels, width: info.width, height: info.height, channels: info.channels }
}

/** Clockwise, on a sheet that grows to hold the corners. OCR and drawing share it, so boxes fit. */
export async function turn(raster: Raster, angle: number): Promise<Raster> {
  if (angle % 360 === 0) return raster
  const image = await edit(raster)
  return toRaster(image.rotate(angle, { background: 'white' }), raster.channels === 1)
}

export async function resize(raster: Raster, pixels: number): Promise<Raster> {
  if (longerSide(raster) === pixels) return raster
  const image = await edit(raster)
  return toRaster(image.resize({ ...fitted(raster, pixels), fit: 'fill' }), raster.channels === 1)
}

export async function toJpeg(raster: Raster, pixels: number): Promise<Buffer> {
  const image = await edit(await resize(raster, pixels))
  return image.jpeg({ quality: 80 }).toBuffer()
}
