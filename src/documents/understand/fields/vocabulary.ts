function words(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/))
}

/** They change no label's meaning. */
export const SMALL_WORDS = words(
  `a al the of in on at is to for by de del el la los las en es y and su your`,
)

/** Beside a label of this type they say the same thing at more length: "Total a pagar". */
export const AGREEING = {
  money: words(`grand gran general amount importe monto due payable pay pagar invoice factura final
    comprobante valor value trasladado trasladados total cuota plus`),
  date: words(`invoice factura issue issued emision expedicion document documento hora time`),
  text: words(`name names nombre nombres datos details`),
  other: words(`interbancaria clave cuenta`),
}

/** Beside a label they make it the label of something else: "Due date", "Total IVA". */
export const DIFFERING = words(`
  sub tax taxes vat gst iva impuesto impuestos isr ieps retenido retenidos retencion withheld
  discount descuento descuentos shipping freight envio flete paid pagado pagos abonos cargos
  previous prior last next anterior ultimo proximo proxima before excl excluding without sin antes
  items item articulos qty quantity cantidad units unidades piezas weight peso hours horas pages
  line linea partida unit unitario savings ahorro letra letras words rate tasa base
  due vencimiento vence limite pago payment delivery entrega ship shipped order pedido orden
  purchase compra po service servicio start end inicio fin corte birth nacimiento expiry expiration
  vigencia print printed impresion certificacion timbrado quote cotizacion period periodo
  phone tel telefono fax account cuenta customer client cliente contract contrato tracking guia
  page pagina reg registration id serie serial certificado fiscal`)

/** Words that labels are made of, which tell a neighbouring label from a value. */
export const CAPTION_WORDS = new Set([
  ...DIFFERING,
  ...AGREEING.money,
  ...AGREEING.date,
  ...words(`no date dated fecha total subtotal balance saldo name nombre address direccion domicilio
    terms condiciones terminos currency moneda reference referencia ref folio description descripcion
    concepto price precio method metodo forma bill billed sold from vendor supplier seller buyer
    proveedor emisor receptor vendedor salesperson rep email correo rfc curp clabe status estado
    code codigo project proyecto notes notas details datos type tipo lugar uso cfdi regimen contact
    contacto bank banco sucursal branch titular sexo razon social facturar via number numero`),
])

/** They head the columns of a table of line items. */
export const ITEM_WORDS = words(
  `description descripcion concepto producto product price precio unitario sku detalle`,
)

/** So do these, but a row of totals may have them too: "Total items", "Tax rate". */
export const COUNT_WORDS = words(
  `item items articulo qty quantity cantidad cant unit rate hours horas`,
)

/** A label with one of these is that of a code, which has a digit and no sentence. */
export const CODE_WORDS = words(`no folio id ref reference referencia code codigo invoice factura`)

export const NAME_WORDS = words(`name names nombre nombres`)

export const ADDRESS_WORDS = words(`address direccion domicilio`)
