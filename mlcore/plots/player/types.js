/**
 * The picture as Python sends it; see ../core/picture.py and live.py for what each field means.
 *
 * @typedef {number} Ref The index of a node.
 * @typedef {{dtype: "f4" | "f8", bdata: string, shape: number[]}} Packed
 * @typedef {{data: ArrayLike<number>, shape: number[]}} Value
 * @typedef {{op: string, args: Ref[], name: string, smooth: boolean, array: Packed}} Node
 * @typedef {"number" | "whole" | "exp" | "factor"} Form
 * @typedef {{value: Ref, digits: Ref, form: Form}} Slot
 * @typedef {Record<string, string | null>} Changes
 * @typedef {[number, number]} Pixel
 *
 * @typedef {object} Mark
 * @property {"path" | "points" | "segments" | "arrow" | "bars" | "text"} kind
 * @property {Ref} x
 * @property {Ref} y
 * @property {Ref} [z]
 * @property {Ref} [x2]
 * @property {Ref} [y2]
 * @property {Ref} [upto]
 * @property {Ref} [when]
 * @property {string} color
 * @property {number} width
 * @property {number} size
 * @property {number} opacity
 * @property {number} fill
 * @property {number[]} dash
 * @property {string} [symbol]
 * @property {string} [label]
 * @property {number} [length]
 * @property {boolean} at_edge
 * @property {boolean} centred
 * @property {Slot[]} slots
 *
 * @typedef {object} Grip
 * @property {string} handle
 * @property {Ref} x
 * @property {Ref} y
 * @property {Ref} [z]
 * @property {number[][]} gain
 * @property {boolean} anywhere
 * @property {[Ref, Ref]} [among]
 * @property {string} label
 * @property {string} [caption]
 * @property {string} testid
 *
 * @typedef {{pointer: string, x?: Ref, y: Ref}} Target
 *
 * @typedef {object} PanelSpec
 * @property {string} area
 * @property {string} title
 * @property {{data: object[], layout: Record<string, any>}} figure
 * @property {Mark[]} marks
 * @property {Grip[]} grips
 * @property {Target} [target]
 * @property {boolean} zoomable
 * @property {string} [window]
 *
 * @typedef {{html: string, slots: Slot[], area?: string, late: boolean, follows_slider: boolean}} CardSpec
 * @typedef {{picture: string, markup: (string | null)[]}} LateCards
 * @typedef {{ticks: number, caption: string, reading: Slot, opens_at?: number}} ClockSpec
 * @typedef {{keys: (string | null)[], value: number[], low: number[], high: number[], live: boolean}} HandleSpec
 *
 * @typedef {object} SliderSpec
 * @property {string} key
 * @property {string} label
 * @property {number[]} values
 * @property {number} index
 * @property {string} color
 * @property {string} [preview]
 * @property {{at: number, label: string, sharp: boolean}} [limit]
 *
 * @typedef {object} Picture
 * @property {string} id The same for equal pictures.
 * @property {Node[]} nodes
 * @property {PanelSpec[]} panels
 * @property {CardSpec[]} cards
 * @property {ClockSpec} [clock]
 * @property {SliderSpec} [slider]
 * @property {Record<string, HandleSpec>} handles
 * @property {string[]} areas
 * @property {string} columns
 * @property {string} rows
 * @property {number} footer_lines
 * @property {string} lang
 * @property {number} scale
 * @property {Record<string, string>} words
 *
 * @typedef {object} Look
 * @property {number} scale
 * @property {string} font
 * @property {string} paper
 * @property {string} lang
 * @property {(text: string) => string} resolve Picks this theme's side of each light-dark(a, b).
 */

export {};
