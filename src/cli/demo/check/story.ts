export const ORDERS = 1000

/** The first request for each of these orders gets no reply, after or before the work is done. */
export const LOST_AFTER_SHIPPING = [57, 148, 263, 471, 502, 689, 834, 926]
export const LOST_BEFORE_SHIPPING = [315, 770]
export const LOST = LOST_AFTER_SHIPPING.length + LOST_BEFORE_SHIPPING.length
