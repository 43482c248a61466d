// What `outputs/tour/` tells the page. Lengths are in metres with Y up, and a yaw of 0 looks along -Z.

/** @typedef {number[]} Vector */
/** @typedef {{at: number, rows: number, width: number, steps: number}} Table A table of numbers in a block. */
/** @typedef {{feet: Vector, yaw: number, pitch: number}} Standpoint */
/** @typedef {Standpoint & {name: string, isViewpoint: boolean}} Stop */
/** @typedef {{to: number, spot: Vector, yaw: number}} Link The way to another stop, and the yaw to arrive with. */
/** @typedef {{name: string, area: number, middle: Vector, feet: Vector, yaw: number}} Room */
/** @typedef {{name: string, elevation: number, yaw: number, corners: Vector[], picture: string, rooms: Room[]}} Plan */
/** @typedef {{hinge: Vector, span: Vector, slide: Vector, swing: number, swingsEitherWay: boolean}} Leaf */

/**
 * @typedef {object} Note
 * @property {string} title
 * @property {string} text
 * @property {string} author
 * @property {string} status
 * @property {{author: string, text: string}[]} comments
 * @property {Vector | null} point
 * @property {Vector | null} eye
 */

/**
 * @typedef {object} Material
 * @property {number | null} texture
 * @property {number} gain What the texture is multiplied by.
 * @property {Vector} mean The texture's mean colour.
 * @property {number[]} wrap For each axis: 0 repeats, 1 mirrors and 2 clamps.
 * @property {number[] | null} projection Takes metres along a surface to the texture, where the mesh does not.
 * @property {boolean} isPattern
 * @property {boolean} hasCourses
 * @property {number} metallic
 * @property {number} roughness
 * @property {Vector} emissive
 * @property {number} transmission
 * @property {number | null} cutoff
 * @property {boolean} isBlended
 * @property {boolean} isUnlit
 * @property {boolean} isCadGlass
 */

/**
 * @typedef {Record<"toSun" | "sun" | "zenith" | "horizon" | "cloud" | "inShade" | "openGround" | "ground" | "wallDirection", Vector>
 *   & Record<"cloudCover" | "stars" | "groundLight" | "block", number>
 *   & Record<"texels" | "metadata" | "windowShares" | "reflections" | "probes", Table>
 *   & {isOvercast: boolean, isDusk: boolean, indoors: Vector[]}} LightFacts
 */

/**
 * @typedef {Record<"placements" | "matrices" | "translations" | "floor", Table>
 *   & {block: number, charts: {places: Table, densities: Table}, doors: Leaf[], isPlain: boolean, lights: LightFacts[]}} BuildingFacts
 */

/**
 * @typedef {object} WalkFacts What the alternatives' buildings share.
 * @property {Record<"sizes" | "positions" | "normals" | "uvs" | "colours" | "light" | "corners", Table> & {block: number}} pieces
 * @property {{all: Material[], textures: number[], side: number}} materials
 * @property {"real" | "white" | "lines"} look
 * @property {Vector} grade
 * @property {boolean} adaptsToColour
 */

/**
 * @typedef {object} Tour
 * @property {string} id
 * @property {string} title
 * @property {string | null} logo
 * @property {Vector} origin Where the page's zero is in scene coordinates, which the address has.
 * @property {boolean} isMetric
 * @property {Vector[]} rooms The corners of the box round the rooms.
 * @property {number} shown
 * @property {Stop} start
 * @property {Stop[]} stops
 * @property {Note[]} notes
 * @property {{name: string, plans: Plan[], building: BuildingFacts, panoramas: number[], links: Link[][]}[]} alternatives
 *   Each has its building or else its panoramas.
 * @property {WalkFacts | null} walk
 */

/** @param {string} id */
export function textOf(id) {
  return document.getElementById(id)?.textContent ?? "";
}

/** @type {Tour} */
export const tour = JSON.parse(textOf("facts"));
export const EYE_HEIGHT = 1.65;
