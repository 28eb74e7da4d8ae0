// Finds what the oldest supported browsers lack, according to MDN's compatibility data. esbuild
// lowers syntax, so this looks at what it cannot lower: script APIs and CSS features.

/** @import { Identifier, SimpleSupportStatement } from '@mdn/browser-compat-data' */
import { createRequire } from 'node:module';
import { parse, walk } from 'css-tree';
import ts from 'typescript';
import { OLDEST } from './browsers.js';

const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

/** Features that a page loses nothing important without. */
const OPTIONAL = new Set([
  'css.properties.-webkit-tap-highlight-color',
  'css.properties.accent-color',
  // Safari 15.4 lacks these two only in flex containers, and the pages use them in grids.
  'css.properties.align-content.end',
  'css.properties.align-content.start',
  'css.properties.cursor',
  'css.properties.scrollbar-width',
]);

/** @param {string} version */
const ordinal = (version) => {
  const [major = NaN, minor = 0] = version.replace('≤', '').split('.').map(Number);
  return 100 * major + minor;
};

/** @param {SimpleSupportStatement} support @param {string} version */
const covers = ({ version_added, version_removed, flags, prefix, alternative_name }, version) =>
  !(flags || prefix || alternative_name) &&
  ordinal(`${version_added}`) <= ordinal(version) &&
  (!version_removed || ordinal(version_removed) > ordinal(version));

/** @param {string} path such as `api.URL.canParse_static` @returns {Identifier | undefined} */
const feature = (path) => path.split('.').reduce((node, name) => node?.[name], data);

/** Says which browsers lack the first of these features that MDN knows. @param {string[]} paths */
function complaint(paths) {
  const path = paths.find((each) => feature(each)?.__compat);
  if (!path || OPTIONAL.has(path)) return [];
  /** @type {Record<string, SimpleSupportStatement | SimpleSupportStatement[]>} */
  const support = feature(path)?.__compat?.support ?? {};
  const lacking = Object.entries(OLDEST).filter(
    ([browser, version]) => ![support[browser] ?? []].flat().some((it) => covers(it, version)),
  );
  const names = lacking.map((browser) => browser.join(' ')).join(', ');
  return names ? [`${path} is missing from ${names}`] : [];
}

/** A type's name, and then those of the types that it extends. @param {ts.Type} type @returns {string[]} */
function lineage(type) {
  if (type.isUnionOrIntersection()) return type.types.flatMap(lineage);
  const declared = /** @type {ts.TypeReference} */ (type).target ?? type;
  return [type.symbol?.name ?? '', ...(declared.getBaseTypes() ?? []).flatMap(lineage)];
}

/** The places where MDN may list a member. @param {ts.Type} owner @param {string} name @param {ts.Declaration} declaration */
function memberPaths(owner, name, { parent }) {
  // `declare var URL: { canParse(): boolean }` holds the static members of a web API.
  if (ts.isVariableDeclaration(parent.parent)) {
    return [`api.${parent.parent.name.getText()}.${name}_static`];
  }
  const declaredIn = ts.isInterfaceDeclaration(parent) ? parent.name.text : '';
  return [declaredIn, ...lineage(owner)]
    .map((type) => type.replace(/^Readonly|Constructor$/, '').replace('IteratorObject', 'Iterator'))
    .flatMap((type) =>
      ['api', 'javascript.builtins', 'javascript.builtins.Intl'].map(
        (area) => `${area}.${type}.${name}`,
      ),
    );
}

/** Types tell which API a name stands for, so methods are found too. @param {ts.Program} program @param {ts.SourceFile} file */
export function scriptFaults(program, file) {
  const checker = program.getTypeChecker();
  /** @param {ts.Symbol | undefined} symbol */
  const builtIn = (symbol) =>
    symbol?.declarations?.find((it) => program.isSourceFileDefaultLibrary(it.getSourceFile()));

  /** @param {ts.Identifier} node */
  function paths(node) {
    const { parent, text: name } = node;
    const holder =
      (ts.isPropertyAccessExpression(parent) && parent.name === node && parent.expression) ||
      (ts.isBindingElement(parent) &&
        (parent.propertyName ?? parent.name) === node &&
        parent.parent);
    if (!holder) {
      const globals = ['api', 'api.Window', 'javascript.builtins'];
      return builtIn(checker.getSymbolAtLocation(node)) ? globals.map((it) => `${it}.${name}`) : [];
    }
    const owner = checker.getApparentType(checker.getTypeAtLocation(holder).getNonNullableType());
    const declaration = builtIn(owner.getProperty(name));
    return declaration ? memberPaths(owner, name, declaration) : [];
  }

  /** @type {string[]} */
  const faults = [];
  /** @param {ts.Node} node */
  function visit(node) {
    for (const fault of ts.isIdentifier(node) ? complaint(paths(node)) : []) {
      faults.push(`line ${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${fault}`);
    }
    ts.forEachChild(node, visit);
  }
  visit(file);
  return faults;
}

/** @param {string} css after esbuild has lowered it */
export function styleFaults(css) {
  /** @type {Set<string>} */
  const faults = new Set();
  walk(parse(css, { parseCustomProperty: true }), function (node) {
    const property = `css.properties.${this.declaration?.property}`;
    if (OPTIONAL.has(property)) return;
    /** @param {string[]} paths */
    const need = (...paths) => complaint(paths).map((fault) => faults.add(fault));
    switch (node.type) {
      case 'Declaration':
        return need(property);
      case 'Identifier':
        return need(`${property}.${node.name}`);
      case 'Operator':
        return node.value === '/' && need(`${property}.alt_text`);
      case 'Function':
        return need(...['', 'color.', 'image.'].map((kind) => `css.types.${kind}${node.name}`));
      case 'Dimension':
        return need(
          `css.types.length.${node.unit.startsWith('cq') ? 'container_query_length_units' : node.unit}`,
        );
      case 'PseudoClassSelector':
      case 'PseudoElementSelector':
        return need(`css.selectors.${node.name}`);
      case 'Atrule':
        return need(`css.at-rules.${node.name}`);
      default:
        return undefined;
    }
  });
  return [...faults];
}
