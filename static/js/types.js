/**
 * The documents that pass between the page and the server. `docs/api.md` describes them.
 *
 * @typedef {"train" | "tune" | "test"} Role
 * @typedef {{x: number, y: number, label: string, role?: Role}} Point
 * @typedef {{name: string, look: number}} Class
 * @typedef {[number, number]} Pair
 * @typedef {{x: Pair | null, y: Pair | null, width?: number, height?: number}} View
 * @typedef {{name: string, size: number, noise: number, seed: number}} Source
 * @typedef {{kind: string, [parameter: string]: any}} Model
 *
 * @typedef {object} Scene
 * @property {number} version
 * @property {Point[]} points
 * @property {Class[]} classes
 * @property {{x: string, y: string, equal: boolean}} axes
 * @property {Model} model
 * @property {View} view
 * @property {number} seed
 * @property {number | null} step
 * @property {Source | null} source
 *
 * @typedef {{kind: "arrow", at: Pair, direction: Pair, length: number, text: string, label: string}} Arrow
 * @typedef {{kind: "spotlight", row: number}} Spotlight
 * @typedef {Arrow | Spotlight} Mark
 * @typedef {{step: number, steps: number, steps_per_epoch: number}} Progress
 * @typedef {{sizes: Uint32Array, vertices: Uint16Array}} Lines
 *
 * @typedef {object} Picture
 * @property {Scene} scene The scene that it answers.
 * @property {number} number
 * @property {boolean} draft
 * @property {[number, number, number, number]} window Left, right, bottom, top.
 * @property {number} columns
 * @property {number} rows
 * @property {number} classes How many have training points.
 * @property {boolean} ties Whether any cell is tied.
 * @property {Mark[]} marks
 * @property {Progress | null} progress
 * @property {string[]} summary
 * @property {string[]} notes
 * @property {Uint16Array} runs
 * @property {Lines} boundary
 * @property {Lines} cells
 *
 * @typedef {object} Score
 * @property {"training" | "test" | "leave-one-out" | "folds"} method
 * @property {number} error
 * @property {number} mistakes
 * @property {number} points
 * @property {number[]} wrong
 * @property {number | null} folds
 *
 * @typedef {object} Report
 * @property {Scene} scene The scene that it answers.
 * @property {number} number
 * @property {{training: Score | null, unseen: Score | null}} errors
 * @property {{name: string, steps: number[], loss: number[]} | null} loss
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} title
 * @property {string} help
 * @property {any} default Null means automatic.
 * @property {string} type
 * @property {number} min
 * @property {number} max
 * @property {boolean} main
 * @property {[number, number | "n" | "span"] | null} slider
 * @property {boolean} log
 * @property {[string, string][]} choices
 * @property {Record<string, any[]> | null} when
 *
 * @typedef {{kind: string, title: string, help: string, parameters: Parameter[]}} ModelInfo
 *
 * @typedef {object} Setup
 * @property {ModelInfo[]} models
 * @property {Record<string, {about: string, size: number, noise: number}>} sets
 * @property {string} opening
 * @property {Record<"points" | "classes" | "grid" | "name" | "coordinate" | "view", number>} limits
 */

export {};
