/** Reads the JSON schema of a game's options. */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} title
 * @property {string} [description]
 * @property {"boolean" | "integer" | "number" | "string" | "choice"} kind
 * @property {any} usual
 * @property {any} [proposed] What the site's forms start from, if that is not the default.
 * @property {any} [live] Only a timer has this: what to propose to friends who play live.
 * @property {any[]} choices
 * @property {Record<string, string>} [labels] The choices in the reader's language.
 * @property {number} [least]
 * @property {number} [most] For a string, these two bound its length.
 * @property {boolean} nullable
 */

const KINDS = ["boolean", "integer", "number", "string"];

/**
 * The options that a form can ask for. Any others keep their defaults.
 * @param {any} schema
 * @returns {Field[]}
 */
export function optionFields(schema) {
  return optionsOf(schema).flatMap(([name, property]) => {
    /** @type {any[]} */
    const branches = property.anyOf ?? [property];
    const real = branches.filter(({ type }) => type !== "null");
    if (real.length !== 1) return [];
    const shape = { ...target(schema, real[0]), ...real[0] };
    const kind = shape.enum ? "choice" : shape.type;
    if (!shape.enum && !KINDS.includes(kind)) return [];
    const nullable = real.length < branches.length;
    const step = kind === "integer" ? 1 : 0;
    const above = "exclusiveMinimum" in shape ? shape.exclusiveMinimum + step : shape.minLength;
    const below = "exclusiveMaximum" in shape ? shape.exclusiveMaximum - step : shape.maxLength;
    return {
      name,
      title: titleOf(property),
      description: property.description ?? real[0].description,
      kind,
      usual: property.default ?? null,
      proposed: property.proposed,
      live: property.live_default,
      choices: [...(shape.enum ?? []), ...(nullable ? [null] : [])],
      labels: shape.labels,
      least: shape.minimum ?? above,
      most: shape.maximum ?? below,
      nullable,
    };
  });
}

/**
 * The options that differ from their defaults, including those that no form can ask for.
 * @param {any} schema
 * @param {Record<string, unknown>} chosen
 */
export function unusualOptions(schema, chosen) {
  return optionsOf(schema).flatMap(([name, property]) => {
    const [value, usual] = [chosen[name], property.default ?? null];
    if (value === undefined || JSON.stringify(value) === JSON.stringify(usual)) return [];
    /** @type {any[]} */
    const shapes = (property.anyOf ?? [property]).flatMap((/** @type {any} */ each) => [
      each,
      target(schema, each),
    ]);
    /** @type {string | undefined} */
    const label = shapes.find(({ labels }) => labels)?.labels[`${value}`];
    return { title: titleOf(property), value, label };
  });
}

/** @param {any} schema @returns {[string, any][]} */
function optionsOf(schema) {
  return Object.entries(schema?.properties ?? {});
}

/** What a node refers to. @param {any} schema @param {any} node */
function target(schema, node) {
  return schema.$defs?.[node?.$ref?.split("/").at(-1)] ?? {};
}

/** @param {any} property @returns {string} */
function titleOf(property) {
  return [property, ...(property.anyOf ?? [])].find((shape) => "title" in shape).title;
}
